"""The commands that judge a file: check, grade and referee."""
