"""The forms that give the column of each row's queen, in the order of the rows."""

import re
from collections.abc import Iterator, Sequence
from math import isqrt

import numpy as np

from services.reading.cells import (
    BLANKS,
    EMPTIES,
    MOST_DIGITS,
    NUMBER,
    SMALLEST_SOLVABLE,
    counts_up,
    filled,
    is_digits,
    whole_number,
)
from services.reading.errors import CUT_SHORT, OtherForm, Unreadable, WrongSize, shown
from services.reading.faults import are_solutions
from services.reading.forms.blocks import blocks, mostly, only_rows
from services.reading.lines import Line
from services.reading.placement import Numbers, Placement, Question, Rules
from services.reading.reading import Parts, Reading
from services.reading.rows import Row

NO_QUEEN = -1
SIGNS_OF_NO_QUEEN = frozenset([*BLANKS, *EMPTIES])
MOST_ROWS_OF_ONE_DIGIT = 10
LARGEST_COLUMN = 10**7
RUN_TOGETHER = re.compile(r"0\d{2,}|\d{9,}")
WRAPPED_NUMBER = re.compile(r"0?[1-9]|0|[1-9]\d{1,17}|\d\.\d{1,20}e\+\d\d|\d{1,9}\.0+")


def is_entry(cell: str) -> bool:
    """Tell whether a cell is a number, or a sign that a row has no queen."""
    return cell.isdecimal() or bool(NUMBER.fullmatch(cell)) or cell.lower() in SIGNS_OF_NO_QUEEN


def numbers_in(rows: Sequence[Row]) -> Numbers:
    cells = filled(rows[0].cells if len(rows) == 1 else [cell for row in rows for cell in row.cells])
    if "".join(cells).isdecimal() and max(map(len, cells)) <= MOST_DIGITS:
        return np.fromiter(map(int, cells), np.int64, len(cells))
    values = {cell: NO_QUEEN if cell.lower() in SIGNS_OF_NO_QUEEN else whole_number(cell) for cell in set(cells)}
    if None in values.values():
        at = next(at for at, cell in enumerate(cells) if values[cell] is None)
        raise Unreadable(
            next(row.line for row in rows if cells[at] in row.cells),
            f"Entry {at + 1:,} is {shown(cells[at])}, which is not a whole number. "
            'Write a board as columns (1 3 0 2), as names (b4 d3 a2 c1), or as rows of "Q" and ".".',
        )
    return np.fromiter(map(values.__getitem__, cells), np.int64, len(cells))


def from_columns(columns: Numbers, line: int, question: Question) -> Placement:
    """Place the queens. With `n`, a short list leaves the last rows empty."""
    n = question.n or len(columns)
    if len(columns) > n:
        raise WrongSize(line, f"It has {len(columns):,} rows, but n is {n:,}. Correct one of the two.")
    rows = (columns != NO_QUEEN).nonzero()[0]
    return Placement(n, rows, columns[rows] - (question.base or 0), "columns", line)


def is_flat_matrix(cells: Sequence[str], n: int | None) -> bool:
    """Tell whether one row holds a whole matrix, as a line of a CSV export does."""
    side = n or isqrt(len(cells))
    if side < SMALLEST_SOLVABLE or side**2 != len(cells):
        return False
    bits = list(map(whole_number, cells))
    return bits.count(1) == side and bits.count(0) == len(bits) - side


def is_flat_squares(row: Row, n: int | None) -> bool:
    """Tell whether one bare row holds the square of each row's queen in turn, as a line of a CSV export does."""
    side = n or len(row.cells) // 2
    if row.depth or side < SMALLEST_SOLVABLE or 2 * side != len(row.cells) or row.cells[0] not in "01":
        return False
    numbers = [int(cell) if is_digits(cell) else side + 1 for cell in row.cells]
    return max(numbers) <= side and counts_up(numbers[::2])


def is_model(cells: Sequence[str]) -> bool:
    """Tell whether a row starts like a SAT solver's model: -1 2 -3 -4 -5..."""
    start = cells[:9]
    return len(start) == 9 and [cell.lstrip("-") for cell in start] == list("123456789") and "-" in "".join(start)


def parse_lists(line: Line, reading: Reading) -> Sequence[Row] | None:
    """Take `1 3 0 2`, `Qs = [2, 4, 1, 3].`, `1302`, and several lists on one line."""
    if len(line.rows) == 1 and len(cells := filled(line.rows[0].cells)) < 3:
        row = line.rows[0]
        if len(cells) == 1 and _are_columns_run_together(cells[0], line, reading):
            return [row._replace(cells=list(cells[0]), depth=1)]
        is_short_list = (row.depth == 1 or (not row.depth and len(cells) == 2)) and not line.label
        has_entries = _are_entries(row, line) and (all(row.cells) or all(map(is_entry, cells)))
        return line.rows if is_short_list and line.kind == "content" and has_entries else None
    is_list = (
        len(filled(row.cells)) > 2 and _are_entries(row, line) and not _is_other(row, reading) for row in line.rows
    )
    return line.rows if line.rows and all(is_list) else None


def _are_entries(row: Row, line: Line) -> bool:
    text = "".join(row.cells)
    return text.isdecimal() or (any(map(str.isdecimal, text)) and mostly(is_entry, row.cells, line))


def _is_other(row: Row, reading: Reading) -> bool:
    if reading.question.notation or reading.boards:
        return False
    is_exported_squares = is_flat_squares(row, reading.n) and " " not in row.text
    return is_exported_squares or is_flat_matrix(row.cells, reading.n) or is_model(row.cells)


def _are_columns_run_together(cell: str, line: Line, reading: Reading) -> bool:
    """Tell `2413` from a total, such as `2680` or `conflicts: 1302`."""
    words = line.label.lower().strip(" #:=.)0123456789")
    if not cell.isdecimal() or words not in ("", "solution", "answer", "board", "case"):
        return False
    if reading.side:
        return SMALLEST_SOLVABLE <= len(cell) == reading.side <= MOST_ROWS_OF_ONE_DIGIT
    fits = SMALLEST_SOLVABLE <= len(cell) <= (reading.n or len(cell)) <= MOST_ROWS_OF_ONE_DIGIT
    return fits and int(max(cell)) <= (reading.n or len(cell))


def assemble_lists(parts: Parts, reading: Reading) -> Iterator[Placement]:
    """Make a board of each row. Rows that are short or mostly 0 are, when there are several, parts of one board."""
    doubt = ""
    for row in only_rows(parts):
        if doubt:
            raise OtherForm(row.line, f'{doubt} If the lines are one board\'s columns, send "notation": "columns".')
        if "" in row.cells and ",," in ",".join(row.cells).strip(","):
            raise Unreadable(row.line, "It has a blank between two numbers. Write -1 for a row with no queen.")
        columns = numbers_in([row])
        if len(columns) < SMALLEST_SOLVABLE and reading.boards:
            raise Unreadable(row.line, f"{shown(' '.join(row.cells))} is too short for a board. {CUT_SHORT}")
        if not reading.boards:
            is_sparse = columns.max() <= 1 or 2 * np.count_nonzero(columns) <= len(columns)
            if len(columns) < SMALLEST_SOLVABLE or is_sparse or (reading.question.notation and not row.depth):
                doubt = "The line above is not a whole board, so this is not a second one."
        yield from_columns(columns, row.line, reading.question)


def parse_one_a_line(line: Line, reading: Reading) -> Sequence[Row] | None:
    """Take a line with one number, or with a sign for no queen."""
    if line.label or len(line.rows) != 1 or line.rows[0].depth or len(cells := filled(line.rows[0].cells)) != 1:
        return None
    return (
        line.rows if is_entry(cells[0]) or (line.kind == "content" and len(cells[0]) == 1 and reading.n != 1) else None
    )


def assemble_one_a_line(parts: Parts, reading: Reading) -> Iterator[Placement]:
    """Make a board of each run of lines. A number that stands apart is a size or a count, unless it is all there is."""
    is_alone = False
    for rows in _apart_from_counts(blocks(_short_numbers(parts))):
        line, first = rows[0].line, filled(rows[0].cells)[0]
        if len(rows) == 1:
            if not is_alone and is_digits(first) and (reading.boards or rows[0].ends):
                reading.note_numbers(line, first)
                continue
            if reading.boards or reading.titles or not any(map(str.isdecimal, first)):
                raise OtherForm(line, f"{shown(first)} stands alone, and is no part of a board.")
            rows, is_alone = [Row(line, _digits_apart(line, first, reading.n))], True
        elif len({row.cells.index(filled(row.cells)[0]) for row in rows}) > 1:
            raise OtherForm(line, "Its numbers do not stand in one column.")
        columns = numbers_in(rows)
        if len(rows) > 1 and columns.max() > max(999, 2 * (reading.n or len(rows))):
            raise OtherForm(line, f"{columns.max()} is too large to be a column of this board.")
        if columns[0] == len(columns) - 1 >= SMALLEST_SOLVABLE and not reading.n:
            reading.remark("took the first number as a column, and not as the size")
        yield from_columns(columns, line, reading.question)
    if reading.titles and is_alone:
        raise OtherForm(reading.last_line, "A number stands alone, and is no part of a board.")


def _apart_from_counts(runs: Iterator[list[Row]]) -> Iterator[list[Row]]:
    """Split a plain number off either end of columns such as `3.00e+00`. Its row `ends`, as it is in no board."""
    for rows in runs:
        if len(rows) <= SMALLEST_SOLVABLE or not all("e+" in row.text for row in rows[1:-1]):
            yield rows
            continue
        start, stop = int(is_digits(rows[0].text)), len(rows) - is_digits(rows[-1].text)
        yield from ([row._replace(ends=True)] for row in rows[:start])
        yield rows[start:stop]
        yield from ([row] for row in rows[stop:])


def _short_numbers(parts: Parts) -> Parts:
    """Decline at once a list of boards like `04752613`, which would else be held whole."""
    for at, part in enumerate(parts):
        if at and isinstance(part, Row) and RUN_TOGETHER.fullmatch(part.cells[0]):
            raise OtherForm(part.line, f"{shown(part.cells[0])} is not a column.")
        yield part


def _digits_apart(line: int, cell: str, n: int | None) -> list[str]:
    """Split `102` into three columns, unless the board is large enough for it to be one."""
    if not cell.isdecimal() or ((n or 0) > MOST_ROWS_OF_ONE_DIGIT and len(cell) <= len(str(n))):
        return [cell]
    if (n or len(cell)) > MOST_ROWS_OF_ONE_DIGIT:
        raise Unreadable(line, "Its digits run together, and past 10 rows a column may have two. Put spaces between.")
    return list(cell)


def parse_wrapped(line: Line, reading: Reading) -> Sequence[Row] | None:
    """Take a bare line of numbers. One such as `0100` or `,1,,` is a row of a matrix."""
    is_bare = not line.label and len(line.rows) == 1 and not line.rows[0].depth and line.rows[0].cells.count("") < 2
    return line.rows if is_bare and all(map(WRAPPED_NUMBER.fullmatch, filled(line.rows[0].cells))) else None


def assemble_wrapped(parts: Parts, reading: Reading) -> Iterator[Placement]:
    """Read a size, and then that many columns over several lines. With `notation`, the size may be left out."""
    rows = only_rows(parts)
    for first in rows:
        size = numbers_in([first])
        if reading.question.notation and len(size) > 1:
            yield from_columns(numbers_in([first, *rows]), first.line, reading.question)
            return
        if len(size) > 1 or size[0] < SMALLEST_SOLVABLE or size[0] != (reading.n or size[0]):
            raise OtherForm(first.line, f"{shown(first.text)} is not the size of the board below it.")
        taken: list[Row] = []
        missing, titles = int(size[0]), reading.titles
        while missing > 0 and (row := next(rows, None)):
            taken.append(row)
            missing -= len(filled(row.cells))
            if len(taken) == 2 and _are_boards(taken):
                raise OtherForm(row.line, "Each line is a board of its own.")
        if missing:
            raise Unreadable(first.line, f"{size[0]} columns should follow, and {size[0] - missing} do. {CUT_SHORT}")
        board = from_columns(numbers_in(taken), taken[0].line, reading.question)
        is_one_run = len(taken) == size[0] and reading.titles == titles
        if is_one_run and not reading.n and _starts_with_a_column(board, reading.base):
            raise OtherForm(first.line, f"{size[0]} is the column of the first row's queen.")
        reading.remark("took a number above the board as its size")
        yield board


def _starts_with_a_column(board: Placement, base: int) -> bool:
    """Tell whether the number above a board's columns, which stand one on each line, is better taken as one of them.

    It is if the board does not fit that size. It also is if the text is a solution both ways, with a first queen in
    the corner: the verdict is then the same, and refusing it would refuse a plain list of a solution's columns.
    """
    if len(board.strays()):
        return True
    return not base and board.is_complete and bool(are_solutions(np.append(board.n, board.cols)[None], Rules())[0])


def _are_boards(rows: list[Row]) -> bool:
    widths = {len(filled(row.cells)) for row in rows}
    largest = int(numbers_in(rows).max())
    return len(widths) == 1 and (largest <= min(widths) > 2 or largest > LARGEST_COLUMN)
