"""Finds the line that names a table's columns, and keeps from each row below it only the board's cells, in order."""

import re
from collections.abc import Iterable, Iterator, Sequence
from math import isqrt
from string import ascii_lowercase
from typing import NamedTuple

from services.reading.cells import SEPARATORS, counts_up, filled, is_digits, is_drawn
from services.reading.errors import CUT_SHORT, shown
from services.reading.lines import LONGEST_TITLE, Line
from services.reading.rows import Row, cut, nested

NUMBERED = re.compile(r"(?![a-h]\d)([a-z_]*?)(\d{1,8})(_row|_col|_col_\d+)?")
"""Such as `3`, `q3`, and an export's `row_3`, `queen_3_row` and `row_3_col_0`. But `c3` is a square."""
EXPORTS = ("row_", "queen_")
ROW_AND_COLUMN = (("row", "col"), ("row", "column"), ("rows", "cols"), ("y", "x"), ("r", "c"), ("i", "j"))
SENTENCE = re.compile(r"\b(?:and|or|each|every|the|per|in|of|at|as|is|a)\b|\d|[()]", re.IGNORECASE)
COLUMN_FIRST = re.compile(r"\b(?:col(?:umn)?, ?row|x, ?y)\b", re.IGNORECASE)
SYMMETRIES = ("identity", "rotate", "mirror_", "transpose", "antitranspose")
FEWEST_COLUMNS = 3


class Heading(NamedTuple):
    """A row has `width` cells, and the board's are at `places`.

    `stem` is what stands before each column's number: `row_`, `q`, or nothing. It is None for `row,col`.
    `suffix` is what follows the first number, in an export of squares or of matrices.
    """

    width: int
    places: list[int]
    stem: str | None = None
    base: int | None = None
    suffix: str | None = None


def under_headings(lines: Iterable[Line]) -> Iterator[Line]:
    """Make each heading a title, and apply it to the lines below."""
    heading: Heading | None = None
    latest: Sequence[str] = ()
    held: list[Line] = []  # from a first line such as `0 1 2 3`, which is a board if no other follows
    is_column_first = False
    for line in lines:
        found = _heading(line)
        if found and latest and found != heading and line.kind == "content" and not is_drawn("".join(latest[1:-1])):
            found = None  # below another row of numbers, it is one of them
        if found and found.stem == "" and heading and heading.stem != "":
            found = None  # below a heading in words, `0 1 2 3` is the first row
        if held and (line.kind == "content" or len(held) > LONGEST_TITLE):
            yield from [Line(held[0].number, held[0].text, "title"), *held[1:]]
            held = []
        if found and found.stem == "" and not heading and not latest:
            heading, held = found, [line]
        elif found:
            heading = found
            yield Line(line.number, line.text, "title", base=found.base if found.stem in EXPORTS else None)
        elif held:
            held.append(line)
        else:
            if line.kind == "title" or line.label:
                is_column_first = is_column_first or bool(COLUMN_FIRST.search(line.label or line.text))
            if line.kind == "content" and line.rows:
                latest = line.rows[-1].cells
            yield _applied(line, heading, is_column_first)
    yield from held


def _heading(line: Line) -> Heading | None:
    if line.kind not in ("title", "content") or line.label or len(line.rows) != 1 or line.rows[0].depth:
        return None
    cells = line.rows[0].cells
    third = cells[2] if len(cells) > 2 else ""
    if line.kind == "content" and not ((len(cells) > 1 and third in "0123") or (third[:1].isalpha() and third != "Q")):
        return None  # most rows are told from a heading at a glance
    names = [cell.lower() for cell in _without_last_blanks(cells)]
    initials = [name for name in names if len(name) == 1]
    is_tiled = len(initials) > min(len(set(initials)), FEWEST_COLUMNS)  # as `X X Y Y` is
    for row, col in ROW_AND_COLUMN:
        if row in names and col in names and not is_tiled and not SENTENCE.search(line.text):
            return Heading(len(names), [names.index(row), names.index(col)])
    if len(letters := filled(names)) >= FEWEST_COLUMNS and list(letters) == list(ascii_lowercase[: len(letters)]):
        names = [name and str(ascii_lowercase.index(name)) for name in names]
    numbered = [(found, place) for place, name in enumerate(names) if (found := NUMBERED.fullmatch(name))]
    if not numbered:
        return None
    _, stem, _, suffix = numbered[0][0].group(0, 1, 2, 3)
    order = [(int(found[2]), place) for found, place in numbered if found[1] == stem]
    if stem:
        order.sort()
        is_enough = len(order) >= FEWEST_COLUMNS or stem in EXPORTS
    else:  # numbers head a table only if nothing else does, but for its corner
        heads_pairs = names == ["", "0", "1"] and "|" not in line.text  # `| 0 | 1 |` is a square
        is_enough = len(filled(names[1:])) <= len(order) and (len(order) >= FEWEST_COLUMNS or heads_pairs)
    numbers = [number for number, _ in order]
    if not (is_enough and counts_up(sorted(set(numbers)) if suffix else numbers)):
        return None
    return Heading(len(names), [place for _, place in order], stem, numbers[0], suffix)


def _applied(line: Line, heading: Heading | None, is_column_first: bool) -> Line:
    if not line.rows or line.kind in ("rule", "blanks"):
        return line
    cells = line.rows[0].cells
    if heading and len(line.rows) == 1 and not line.rows[0].depth and _is_in_table(line, heading):
        return _picked(line, heading)
    if len(cells) > 4 and cells[-2].startswith(SYMMETRIES):  # an export's index, solution, representative and class
        solution = cells[1 : 1 + (len(cells) - 3) // 2]
        return line._replace(kind="content", rows=[Row(line.number, solution, text=",".join(solution))])
    if is_column_first or (heading and heading.places == [1, 0]):
        return line._replace(
            rows=[row._replace(cells=row.cells[::-1]) if len(row.cells) == 2 else row for row in line.rows]
        )
    return line


def _is_in_table(line: Line, heading: Heading) -> bool:
    cells = line.rows[0].cells
    if line.kind == "title":  # or a row that has a word in another column, or a damaged one
        is_delimited = any(mark in line.text.strip(SEPARATORS) for mark in SEPARATORS)
        return heading.stem != "" and len(cells) >= heading.width and is_delimited and any(map(is_digits, cells))
    is_drawing = heading.stem == "" and not any(map(is_digits, cells[1:-1] or cells[1:]))
    return not is_drawing and (len(filled(cells)) > 1 or len(cells) >= heading.width)


def _picked(line: Line, heading: Heading) -> Line:
    """Keep the board's cells. A row with one cell more than its heading starts with its number, as pandas prints it."""
    cells, places = line.rows[0].cells, heading.places
    if not cells[0] and places[0] == 0 and len(cells) > heading.width:
        cells = cells[1:]
    extra = len(_without_last_blanks(cells)) - heading.width
    if extra == 1 and is_digits(cells[0]):
        places = [place + 1 for place in places]
    elif extra > 0 or len(cells) <= max(places):
        cause = f"{shown(line.text)} should have {heading.width:,} values, and has {heading.width + extra:,}."
        return line._replace(fault=f"{cause} {CUT_SHORT}")
    picked = [cells[place] for place in places]
    if heading.stem in (None, *EXPORTS) and "" in picked:
        return line._replace(fault=f"{shown(line.text)} has an empty cell. Write -1 for a row with no queen.")
    if heading.suffix:
        rows = nested(line.number, cut(picked, 2 if heading.suffix == "_row" else isqrt(len(picked))))
    else:
        name = int(cells[0]) if min(places) == 1 and is_digits(cells[0]) else None
        rows = [Row(line.number, picked, name, {None: 2, "": 0}.get(heading.stem, 1))]
    return line._replace(kind="content", rows=rows)


def _without_last_blanks(cells: Sequence[str]) -> Sequence[str]:
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]
