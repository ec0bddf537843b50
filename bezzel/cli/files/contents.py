"""Tells whether a file holds a queens board, a tiling or a list of solutions."""

import re
from itertools import islice
from typing import Literal

from bezzel.cli.files.solution_lists import NPY, PARQUET, load_array
from bezzel.cli.files.text import SAMPLE_BYTES, Source
from services.reading.boards import read_boards
from services.reading.choosing import HEAD_CHARACTERS
from services.reading.placement import Question
from services.reading.tilings import looks_tiled, starts_like_tiling

Content = Literal["queens", "tiling", "list"]

EXPORT = re.compile(r'\b(?:row|queen)_[01](?:_row|_col_\d)?"?(?:[,;\t]|$)|\A\W*(?:index|total)"\s*:', re.I | re.M)
"""The heading of a CSV export, a record of one in JSON, or a page of the API."""
HUGE_LIST = re.compile(r"\W?(?:\d++[,;\t]? ?){1001}")
MOST_TYPED_QUEENS = 1000
SAMPLE_ROWS = 256


def guess_content(source: Source, question: Question) -> Content:
    """Say what a file holds. A text that is no tiling, and that no form of queens reads, raises Unreadable."""
    if source.head().startswith(PARQUET) or source.path.suffix.lower() in (".ndjson", ".jsonl"):
        return "list"
    if source.head().startswith(NPY):
        return _of_array(source)
    with source.open_text() as file:
        if EXPORT.search(sample := file.read(SAMPLE_BYTES)):
            return "list"
    if starts_like_tiling(sample[:HEAD_CHARACTERS]):
        return "tiling"
    if HUGE_LIST.match(sample) and re.search("[2-9]", sample):  # it may be too large to send
        return "list"
    boards = list(islice(read_boards(source.lines, question).boards(), 2))
    return "list" if len(boards) == 2 else "queens"


def _of_array(source: Source) -> Content:
    array = load_array(source)
    if array.dtype.names or array.ndim > 2 or not array.size or array.shape[:-1] == (1,):
        return "list"
    if array.ndim < 2:
        return "queens" if array.size <= MOST_TYPED_QUEENS else "list"
    if array.dtype.kind in "iuf" and looks_tiled(array[:SAMPLE_ROWS, : 2 * MOST_TYPED_QUEENS].tolist()):
        return "tiling"
    return "queens" if array.shape[1] == 2 or 2 * (array[:SAMPLE_ROWS] == 0).mean() >= 1 else "list"
