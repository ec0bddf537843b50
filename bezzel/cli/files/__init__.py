"""Reads the files that people give to the command line, however they were saved."""
