"""Tells the lines of a board from the titles above it and the notes below."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from services.queens.checking.cells import filled, is_drawn, is_filler, is_name, is_number

TOKEN = re.compile(r"[^\s,;|/:]+")
DELIMITER = re.compile(r"[,;|\t]")
WORDS = re.compile(r"[^\W\d_]{2}|^\W*+(?:a\W+b\b|x\W+y\b|n\s*+=)", re.IGNORECASE)
"""A word, the letters of the files, or the start of `x,y` or `n = 8`."""
SIZE = re.compile(r"\s*+([2-9]|[1-9]\d{1,7}) ?[x×] ?\1\s*")
LABEL = re.compile(r"^\s*+(?:[^\W\d_][\w #]{0,40}[:=]|\d++\.(?= \D))")

MOST_TITLES = 5000
CELLS_JUDGED = 200
"""Enough of a line to tell a title from a row."""


def without_titles(lines: Sequence[str]) -> tuple[str, Sequence[str]]:
    """The title nearest above the board, and the board. A mistyped row stays, to be refused rather than dropped."""
    if _last_row(lines) is None:
        lines = [LABEL.sub("", line) for line in lines]
    if (last := _last_row(lines)) is None:
        return "", lines[-1:] if len(lines) == 2 and _is_title(lines[0], lines[1]) else lines
    is_row = _is_row if _is_names(lines[last]) else _is_numbers_or_signs  # to which `col1,col2` is a heading
    first = next((at for at, line in enumerate(lines[:MOST_TITLES]) if is_row(line)), 0)
    start = next((at + 1 for at in reversed(range(first)) if _is_title(lines[at], lines[first])), 0)
    stop = next((at for at in range(last + 1, len(lines)) if _is_title(lines[at], lines[last])), len(lines))
    return lines[start - 1] if start else "", lines[start:stop]


def _last_row(lines: Sequence[str]) -> int | None:
    return next((at for at in range(len(lines))[::-1][:MOST_TITLES] if _is_row(lines[at])), None)


def _is_title(line: str, row: str) -> bool:
    if _is_names(line) or SIZE.fullmatch(line):
        return True
    return WORDS.search(line) is not None and (line.startswith("#") or not _is_mistyped(line, row))


def _is_mistyped(line: str, row: str) -> bool:
    """`3,two` and `0 1 0 oops` are rows with a slip, while `Size,4` and `4 queens` are titles."""
    is_delimited = DELIMITER.search(line) and DELIMITER.search(row)
    cells = filled(map(str.strip, DELIMITER.split(line))) if is_delimited else line.split()
    fits = [is_number(cell) or is_drawn(cell) for cell in cells[:CELLS_JUDGED]]
    if is_delimited:
        return 2 * sum(fits) + fits[0] > len(fits)
    return len(cells) == len(row.split()) and 2 * sum(fits) > len(fits)


def _is_row(line: str) -> bool:
    return _is_numbers_or_signs(line) or _is_names(line)


def _is_numbers_or_signs(line: str) -> bool:
    if is_filler(line) or SIZE.fullmatch(line):
        return False
    return all(is_number(cell) or is_drawn(cell) for cell in _first_cells(line))


def _is_names(line: str) -> bool:
    return not is_filler(line) and all(map(is_name, _first_cells(line)))


def _first_cells(line: str) -> Iterator[str]:
    return (token[0] for token in islice(TOKEN.finditer(line), CELLS_JUDGED))
