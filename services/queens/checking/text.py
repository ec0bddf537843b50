"""Finds the board in a text, and cuts it into cells."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from services.limits import Limits
from services.queens.checking.cells import QUEENS, Table, is_drawn, is_filler, is_name, is_number

TOKEN = re.compile(r"[^\s,;|/:]+")
RULE = re.compile(r"(?=.*(?:[-=]\+|==|-\||\| ?:?---|[\u2500-\u257f]))[-+=:|\s\u2500-\u257f]*")
WORD = re.compile(r"[^\W\d_]{2}|^\W*+(?:a\W+b\b|n\s*+=)|\d ?[x×] ?\d", re.IGNORECASE)
"""Marks a title: a word, the letters of the files, or the size."""
LABEL = re.compile(r"^\s*+(?:[^\W\d_][\w #]{0,40}[:=]|\d++\.(?= \D))")
COLUMN_FIRST = re.compile(r"\W*+(?:col\w*+\W++row|x\W++y)\W*", re.IGNORECASE)
TIGHT_PAIRS = re.compile(r"\d++,\d++(?: ++\d++,\d++)++")
MOST_TITLES = 5000
CELLS_JUDGED = 200
"""Enough of a line to tell a title from a row."""


def table_of(text: str, limits: Limits) -> Table:
    limit_rows(text.rstrip().count("\n") + 1, limits)
    lines = [line for line in text.split("\n") if line.strip(" ") and not RULE.fullmatch(line)]
    if _last_readable(lines) is None:
        lines = [LABEL.sub("", line) for line in lines]
    start, stop = _between_titles(lines)
    rows = _one_row_a_line(lines[start:stop])
    limit_rows(len(rows), limits)
    is_reversed = start > 0 and COLUMN_FIRST.fullmatch(lines[start - 1])
    return [row[::-1] for row in cut(rows)] if is_reversed else cut(rows)


def limit_rows(rows: int, limits: Limits) -> None:
    """A row costs many times the memory of its text, so the size of the body is no bound."""
    limits.enforce("max_page_numbers", rows, "The number of lines", "/board")


def cut(lines: Sequence[str]) -> Table:
    """Blank cells are kept, for a spreadsheet leaves its empty squares blank. So do rows of queens and spaces."""
    whole = "\n".join(lines)
    separator = next((mark for mark in "|;\t," if mark in whole), None)
    if not whole.strip(QUEENS + " \n") and all(len(line) == len(lines) for line in lines):
        return [[square.strip() for square in line] for line in lines]
    spaced = whole.translate({ord(mark): " " for mark in ",;|/:" if mark != separator}).split("\n")
    if separator is None:
        return [line.split() for line in spaced]
    return [[cell for part in line.split(separator) for cell in part.split() or [""]] for line in spaced]


def _between_titles(lines: Sequence[str]) -> tuple[int, int]:
    """A line with no word is never a title, so that a mistyped row is refused rather than dropped."""
    if (last := _last_readable(lines)) is None:
        return 0, len(lines)
    is_row = _is_readable if _is_names(lines[last]) else _is_numbers_or_signs  # to which `col1,col2` is a heading
    first = next((at for at, line in enumerate(lines[:MOST_TITLES]) if is_row(line)), 0)
    start = next((at + 1 for at in reversed(range(first)) if _is_title(lines[at])), 0)
    stop = next((at for at in range(last + 1, len(lines)) if _is_title(lines[at])), len(lines))
    return start, stop


def _last_readable(lines: Sequence[str]) -> int | None:
    return next((at for at in range(len(lines))[::-1][:MOST_TITLES] if _is_readable(lines[at])), None)


def _is_title(line: str) -> bool:
    return bool(WORD.search(line) or COLUMN_FIRST.fullmatch(line)) or _is_names(line)


def _is_readable(line: str) -> bool:
    return _is_numbers_or_signs(line) or _is_names(line)


def _is_numbers_or_signs(line: str) -> bool:
    return not is_filler(line) and all(is_number(cell) or is_drawn(cell) for cell in _first_cells(line))


def _is_names(line: str) -> bool:
    return not is_filler(line) and all(map(is_name, _first_cells(line)))


def _first_cells(line: str) -> Iterator[str]:
    return (token[0] for token in islice(TOKEN.finditer(line), CELLS_JUDGED))


def _one_row_a_line(lines: Sequence[str]) -> Sequence[str]:
    """Rows may share a line, as in `0 1 0; 0 0 0; 1 0 0` and `0,1 1,3`."""
    if len(lines) == 1:
        if TIGHT_PAIRS.fullmatch(line := lines[0].strip()):
            return line.split()
        for separator in ";/|":
            if separator in line and len(TOKEN.findall(line.partition(separator)[0])) > 1:
                return line.split(separator)
    return lines
