"""Finds one solution of a board, or shows that it has none."""
