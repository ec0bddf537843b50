"""Finds the board in a text, and cuts it into cells."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from services.queens.checking.cells import QUEENS, Table, is_drawn, is_filler, is_name, is_number

TOKEN = re.compile(r"[^\s,;|/:]+")
RULE = re.compile(r"(?=.*(?:[-=]\+|==|-\||\| ?:?---|[\u2500-\u257f]))[-+=:|\s\u2500-\u257f]*")
WORD = re.compile(r"[^\W\d_]{2}|^\W*+(?:a\W+b\b|n\s*+=)|\d ?[x×] ?\d", re.IGNORECASE)
"""Marks a title: a word, the letters of the files, or the size."""
LABEL = re.compile(r"^\s*+(?:[^\W\d_][\w #]{0,40}[:=]|\d++\.(?= \D))")
COLUMN_FIRST = re.compile(r"\W*+(?:col\w*+\W++row|x\W++y)\W*", re.IGNORECASE)
TIGHT_PAIRS = re.compile(r"\d++,\d++(?: ++\d++,\d++)++")
CELLS_JUDGED = 200
"""Enough of a line to tell a title from a row."""


def table_of(text: str) -> Table:
    lines = [line for line in text.splitlines() if line.strip(" ") and not RULE.fullmatch(line)]
    if not any(map(_is_readable, lines)):
        lines = [LABEL.sub("", line) for line in lines]
    start, stop = _between_titles(lines)
    table = cut(_one_row_a_line(lines[start:stop]))
    is_reversed = start > 0 and COLUMN_FIRST.fullmatch(lines[start - 1])
    return [row[::-1] for row in table] if is_reversed else table


def cut(lines: Sequence[str]) -> Table:
    """Blank cells are kept, for a spreadsheet leaves its empty squares blank. So do rows of queens and spaces."""
    whole = "\n".join(lines)
    separator = next((mark for mark in "|;\t," if mark in whole), None)
    if not whole.strip(QUEENS + " \n") and all(len(line) == len(lines) for line in lines):
        return [[square.strip() for square in line] for line in lines]
    if separator is None:
        return [TOKEN.findall(line) for line in lines]
    return [[cell for part in line.split(separator) for cell in TOKEN.findall(part) or [""]] for line in lines]


def _between_titles(lines: Sequence[str]) -> tuple[int, int]:
    """A line with no word is never a title, so that a mistyped row is refused rather than dropped."""
    last = next((at for at in reversed(range(len(lines))) if _is_readable(lines[at])), None)
    if last is None:
        return 0, len(lines)
    is_row = _is_readable if _is_names(lines[last]) else _is_numbers_or_signs  # to which `col1,col2` is a heading
    first = next(at for at, line in enumerate(lines) if is_row(line))
    start = next((at + 1 for at in reversed(range(first)) if _is_title(lines[at])), 0)
    stop = next((at for at in range(last + 1, len(lines)) if _is_title(lines[at])), len(lines))
    return start, stop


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
