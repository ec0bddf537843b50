"""The routes that answer at once, with no job: checks, grades and traces."""
