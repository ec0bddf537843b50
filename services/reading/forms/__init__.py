"""The forms in which boards are written. Each is a `parse` and an `assemble` function, paired in a table of forms."""
