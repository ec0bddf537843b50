"""The forms that show every square: a drawing, a matrix of 0 and 1, and FEN."""

import re
from collections.abc import Iterator, Sequence
from math import isqrt
from statistics import mode
from string import digits
from typing import NamedTuple

import numpy as np

from services.reading.cells import (
    BLANKS,
    DRAWN,
    EMPTIES,
    QUEENS,
    SMALLEST_SOLVABLE,
    filled,
    is_digits,
    is_drawn,
    whole_number,
)
from services.reading.errors import OtherForm, Unreadable, WrongSize, shown
from services.reading.forms.blocks import CELLS_JUDGED, require_in_order, without_margins
from services.reading.forms.columns import is_flat_matrix
from services.reading.lines import Line
from services.reading.placement import Placement
from services.reading.reading import Parts, Reading
from services.reading.rows import Row, cut, nested

BLANK = " "
HOW_TO_DRAW = 'Write "Q" or 1 for a queen and "." or 0 for an empty square'
BITS: dict[int | None, str] = {-1: "0", 0: "0", 1: "1"}
MOST_ROWS_HELD = 64
FEN_ROW = r"(?:Q|[1-9]\d?+(?!\d))++"
FEN = re.compile(rf"\W*+((?=.*Q)(?:{FEN_ROW}/)++{FEN_ROW})(?: [wb] [-kq]{{1,4}} -(?: \d+ \d+)?)?\W*", re.IGNORECASE)
LONGEST_FEN = 10_000
FILLER = -1
"""The `depth` of a rule or of a line of bare separators, either of which may be a row with no queen."""


class DrawnRow(NamedTuple):
    line: int
    squares: str
    is_filler: bool = False


def parse_drawing(line: Line, reading: Reading) -> Sequence[Row] | None:
    """Take rows of signs, such as `. Q . .`, `| | Q | | |` and `[".Q..", "...Q"]`, which may be numbered."""
    rows: list[Row] = []
    for row in line.rows if line.kind != "number" else ():
        if row.depth:
            row = row._replace(cells=["" if cell.lower() in BLANKS else cell for cell in row.cells])
        squares = "".join(row.cells)
        if not _are_signs(squares, line):
            return None
        rows += _unfolded(row, squares, reading)
    return rows or None


def _are_signs(squares: str, line: Line) -> bool:
    """Tell whether a row is all signs but for its margins, or has a slip among them."""
    if line.kind == "content" and squares and not squares.strip("Q._"):  # as most rows are
        return True
    inner = squares.strip(digits)
    if line.kind == "title":
        return len(inner) >= SMALLEST_SOLVABLE and is_drawn(inner)
    if not inner:
        return len(squares) > 1 and not squares[1:].strip("01")
    start = inner[:CELLS_JUDGED]
    if any(digit in start for digit in "23456789"):
        return False
    return is_drawn(start) or "Q" in start[:1] or 2 * len("".join(DRAWN.findall(start))) >= len(start)


def parse_matrix(line: Line, reading: Reading) -> Sequence[Row] | None:
    """Take rows of bits, such as `0 1 0 0`, `0100` and `[false, true, false, false]`, which may be numbered."""
    rows: list[Row] = []
    for row in line.rows:
        if len(row.cells) > CELLS_JUDGED and len(set(row.cells[:CELLS_JUDGED])) > CELLS_JUDGED // 2:
            return None  # without the cost of reading each cell of a huge list of columns
        if (squares := "".join(row.cells)).strip("01"):
            bits = {cell: BITS.get(whole_number(cell), cell) for cell in set(row.cells)}
            row = row._replace(cells=[bits[cell] for cell in row.cells])
            squares = "".join(row.cells)
        if squares.strip("01"):  # it has a margin or a slip
            empties = row.cells.count("0") + row.cells.count("") if len(row.cells) > 3 else squares.count("0") // 2
            if line.kind != "content" or 2 * empties < len(row.cells) or not any(map(is_digits, row.cells)):
                return None
        is_lone_number = line.kind == "number" and len(row.cells) == 1
        if (
            is_lone_number
            and (len(squares) < 3 or len(squares) % (reading.side or 1))
            and not reading.question.notation
        ):
            return None
        if line.kind == "title" and (row.name is None or len(squares) < 3):
            return None
        rows += _unfolded(row, squares, reading)
    return rows or None


def parse_fen(line: Line, reading: Reading) -> Sequence[Row] | None:
    if "/" not in line.body or len(line.body) > LONGEST_FEN or not (found := FEN.fullmatch(line.body)):
        return None
    drawn = re.sub(r"\d+", lambda gap: "." * int(gap[0]), found[1])
    return nested(line.number, [[row] for row in drawn.split("/")])


def _unfolded(row: Row, squares: str, reading: Reading) -> list[Row]:
    """Split a row that holds a whole board, as drawn rows side by side or as all its squares in turn."""
    cells = filled(row.cells)
    if len(cells) > 1 and len(cells) in (len(cells[0]), len(cells[-1])) and min(map(len, cells)) > 1:
        return nested(row.line, [[cell] for cell in cells])
    if len(squares) >= SMALLEST_SOLVABLE**2 and is_flat_matrix(
        re.sub("[^1]", "0", squares.replace("Q", "1")), reading.n
    ):
        return nested(row.line, [[part] for part in map("".join, cut(squares, isqrt(len(squares))))])
    return [row]


def assemble_matrices(parts: Parts, reading: Reading) -> Iterator[Placement]:
    for block in _blocks(parts):
        rows = _drawn_rows(block, reading, may_be_flat=reading.question.notation is not None)
        for row in rows:
            if not row.is_filler and (stranger := row.squares.strip("01" + BLANK)):
                error = (
                    Unreadable if stranger.isalnum() and "Q" not in stranger and not is_drawn(stranger) else OtherForm
                )
                raise error(row.line, f"A matrix holds only 0 and 1, and this one has {shown(stranger)}.")
        if len(rows) == len(rows[0].squares) == 1 and block[0].depth < 2 and not reading.question.notation:
            raise OtherForm(rows[0].line, "A number stands alone, and is no part of a board.")
        yield from _boards(rows, "matrix", reading)


def assemble_drawings(parts: Parts, reading: Reading) -> Iterator[Placement]:
    for block in _blocks(parts):
        rows = _drawn_rows(block, reading, may_be_flat=True)
        for at, row in enumerate(rows, reading.base):
            others = "" if row.is_filler else row.squares.strip("Q._")
            if others and (stranger := DRAWN.sub("", others).strip()[:1]):
                raise Unreadable(row.line, f"Row {at} has {stranger!r}, which is not a square. {HOW_TO_DRAW}.")
        are_numbers = all(
            whole_number(cell) is not None for row in block if row.depth != FILLER for cell in filled(row.cells)
        )
        if are_numbers and not reading.question.notation:
            raise OtherForm(rows[0].line, "It has only numbers, so it is no drawing.")
        yield from _boards(rows, "rows", reading)


def _blocks(parts: Parts) -> Iterator[list[Row]]:
    """Split rows as `blocks.blocks` does, except that an empty line or a rule ends only a board that is tall enough."""
    block: list[Row] = []
    height = width = 0
    rows_above: dict[str, int] = {}
    for part in parts:
        if isinstance(part, Row):
            block.append(part)
            height, width = height + 1, width or _squares_across(part)
            is_stacked = height >= MOST_ROWS_HELD and height % width == 0 and part.cells[0] and not _is_numbered(block)
            is_over = part.ends or bool(is_stacked)
        elif part.kind in ("gap", "rule", "comment"):
            is_over = height - rows_above.get(part.kind, 0) > 1 and height >= width - _is_numbered(block)
            rows_above[part.kind] = height
        else:
            is_over = part.kind not in ("frame", "blanks")
        if is_over:
            if height:
                yield block
            block, height, width, rows_above = [], 0, 0, {}
        elif isinstance(part, Line) and part.rows:
            block.append(part.rows[0]._replace(depth=FILLER))
    if height:
        yield block


def _squares_across(row: Row) -> int:
    """Count a row's squares, without its frame. The count may take in the number of a matrix's row."""
    squares = "".join([cell or BLANK for cell in row.cells]).removeprefix(BLANK).removesuffix(BLANK)
    if sum(map(bool, row.cells)) > 2 or (not squares.strip("01").isspace() and len(squares) > 2 * len(row.cells)):
        squares = squares.replace(BLANK, "")
    return len(squares if squares.isdecimal() else squares.strip("123456789")) or 1


def _is_numbered(block: list[Row]) -> bool:
    return any(row.cells and row.cells[0].isdecimal() and row.cells[0].strip("01") for row in block[:4])


def _drawn_rows(block: list[Row], reading: Reading, may_be_flat: bool) -> list[DrawnRow]:
    block = [row._replace(depth=FILLER) if _is_dashed_rule(row, block) else row for row in block]
    rows = [row for row in block if row.depth != FILLER]
    require_in_order(rows)
    squares = "".join(rows[0].cells)
    side = isqrt(len(squares))
    if may_be_flat and len(block) == 1 and side**2 == len(squares) and all(rows[0].cells) and side != 2:
        return [DrawnRow(rows[0].line, "".join(part)) for part in cut(squares, side)]
    unnumbered = iter(without_margins(rows, reading))
    block = [row if row.depth == FILLER else next(unnumbered) for row in block]
    return [DrawnRow(row.line, "".join([cell or BLANK for cell in row.cells]), row.depth == FILLER) for row in block]


def _is_dashed_rule(row: Row, block: list[Row]) -> bool:
    """Tell whether a row is `- - - -`, in a drawing that has other rows."""
    return (
        bool(row.cells)
        and set(row.cells) == {"-"}
        and any(set(other.cells) != {"-"} and other.depth != FILLER for other in block)
    )


def _boards(rows: list[DrawnRow], notation: str, reading: Reading) -> Iterator[Placement]:
    """Read one board, or several of one size, one below another."""
    reading.limit_cells(len(rows) * max(len(row.squares) for row in rows))
    signs = set("".join([row.squares for row in rows if not row.is_filler]))
    is_blank_where_empty = BLANK in signs and len(signs) <= 2 and signs.isdisjoint(EMPTIES + "0")
    rows = _cropped(rows, reading.n) if is_blank_where_empty else _packed(rows)
    n = _side(rows, reading)
    for start in range(0, len(rows), n):
        line, squares = rows[start].line, "".join([row.squares for row in rows[start : start + n]])
        code_points = np.frombuffer(squares.encode("utf-32-le", "surrogatepass"), "<u4")
        has_queen = np.zeros(len(squares), np.bool_)
        for sign in _queen_signs(line, squares, n):
            has_queen |= code_points == ord(sign)
        queen_rows, queen_cols = np.divmod(has_queen.nonzero()[0], n)
        yield Placement(n, queen_rows, queen_cols, notation, line)


def _packed(rows: list[DrawnRow]) -> list[DrawnRow]:
    """Drop blanks and rules. But a rule as wide as the board is an empty row, if the board is short of rows."""
    rows = [DrawnRow(line, squares.replace(BLANK, ""), is_filler) for line, squares, is_filler in rows]
    drawn = [row for row in rows if not row.is_filler]
    width = len(drawn[0].squares)
    return drawn if len(drawn) >= width else [row for row in rows if not row.is_filler or len(row.squares) == width]


def _cropped(rows: list[DrawnRow], n: int | None) -> list[DrawnRow]:
    """Cut off margins. Blank cells are the empty squares, so only the size tells a margin from an empty column."""
    rows = [row for row in rows if not row.is_filler or not row.squares.strip()]
    taken = [row for row in rows if row.squares.strip()]
    width = max(len(row.squares) for row in rows)
    left = min((len(row.squares) - len(row.squares.lstrip()) for row in taken), default=1)
    right = max((len(row.squares.rstrip()) for row in taken), default=0)
    for start, stop in (0, width), (0, width - 1), (1, width - 1):  # a separator may end each line, and start it too
        if stop - start == len(rows) == (n or len(rows)) and start <= left and right <= stop:
            return _columns(rows, start, stop)
    side = right - left
    are_full_boards = side == (n or max(side, SMALLEST_SOLVABLE)) and len(taken) % side == 0
    return _columns(taken, left, right) if are_full_boards else _columns(rows, 0, width)


def _columns(rows: list[DrawnRow], start: int, stop: int) -> list[DrawnRow]:
    return [DrawnRow(row.line, row.squares.ljust(stop)[start:stop]) for row in rows]


def _side(rows: list[DrawnRow], reading: Reading) -> int:
    line, widths = rows[0].line, [len(row.squares) for row in rows]
    n = widths[0] if len(set(widths)) == 1 else mode(widths)
    for at, row in enumerate(rows, reading.base):
        if (width := len(row.squares)) != n:
            raise Unreadable(row.line, f"Row {at} is {width} wide, and others are {n}. Make all rows one length.")
    if len(rows) != n and (n < SMALLEST_SOLVABLE or len(rows) % n):
        raise Unreadable(line, f"It is {len(rows)} high and {n} wide. Draw one square board, with every row.")
    if reading.n not in (None, n):
        raise WrongSize(line, f"It is drawn {n} × {n}, but n is {reading.n}. Correct one of the two.")
    return n


def _queen_signs(line: int, squares: str, n: int) -> Sequence[str]:
    """Pick the signs of queens. A lone x is one. A sign such as `*` is an empty square only if it surely is no queen.

    That is so if no other sign draws empty squares, or if every queen is there.
    """
    signs = set(squares)
    queens = signs.intersection(QUEENS + "1")
    doubtful = signs.difference(queens, EMPTIES, "0" + BLANK)
    if not queens and doubtful.issubset("xX") and (doubtful or len(signs) == 1):
        return "xX"
    if not queens or (doubtful and len(signs - queens) > 1 and sum(map(squares.count, queens)) < n):
        sign = min(doubtful or signs - {BLANK}, key=lambda sign: (sign in "xX", squares.count(sign), sign))
        cause = f"{sign!r} is a queen to some people, and an empty or blocked square to others."
        raise Unreadable(line, f'{cause} {HOW_TO_DRAW}, and list blocked squares in "blocked".')
    return list(queens)
