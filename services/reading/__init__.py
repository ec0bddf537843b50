"""Reads boards as people and programs write them, for the service and the command line alike.

A *form* is one way to write a board, such as FEN. `boards.FORMS` and `tilings.FORMS` are the tables of forms, and
`forms/` has their code. A text is read in three steps:

1. `lines` cuts it into lines, and finds each line's label and rows of cells. `headings` applies a table's heading.
2. `choosing` has every form try the lines, and compares what they read.
3. `faults` judges the queens.

`replies` finds the answer in a language model's reply, and `records` reads JSON and CSV files with named fields.
docs/reading-boards.md shows how to add a form. Nothing here loads Numba, SQLAlchemy or Flask.
"""
