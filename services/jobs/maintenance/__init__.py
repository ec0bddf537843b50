"""The chores that every worker does in the background."""
