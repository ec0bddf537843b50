"""The table of the forms of a tiling, with their code: a grid of numbers, a grid of letters, and a list of tiles."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from services.core.squares import Square
from services.reading.cells import (
    BLANKS,
    SMALLEST_SOLVABLE,
    WORD,
    counts_up,
    filled,
    is_digits,
    split_cells,
    whole_number,
)
from services.reading.choosing import choose, lines_of
from services.reading.errors import OtherForm, Unreadable, shown
from services.reading.forms.blocks import mostly, require_in_order
from services.reading.lines import Line
from services.reading.placement import Question
from services.reading.reading import DIGITS, Form, Parts, Reading
from services.reading.rows import INNERMOST_LIST, Row

if TYPE_CHECKING:
    from services.core.limits import Limits

GridRow = list[int | None]
"""None is a blank square."""

CROSSED_OUT = -1
SIGNS = dict.fromkeys("x×.·*#-–—_■□", CROSSED_OUT) | dict.fromkeys(["", *set(BLANKS) - {"?"}])
LETTERS = re.compile(r"(?!YES|NO|OK)[A-Z0.*#_-]{2,}|(?=.*([a-z])\1)[a-z0.*#_-]{2,}")
NUMBERS_IN_A_TILE = 6
LONGEST_ROW_OF_QUEENS = 1000


class Grid(NamedTuple):
    """A tiling as rows of tile numbers. `names` has the letters that numbers stand for."""

    rows: list[GridRow]
    line: int = 0
    names: dict[int, str] | None = None
    overlaps: Sequence[Square] = ()
    """The squares that more than one tile of a list covers."""

    @property
    def n(self) -> int:
        return len(self.rows)

    def is_like(self, other: "Grid") -> bool:
        return self.rows == other.rows


def _parse_numbers(line: Line, reading: Reading) -> Sequence[Row] | None:
    """Take rows of numbers. `Hole: (0, 1)` and `size = 4` are notes."""
    rows = line.rows
    if not rows or (len(rows) == 1 and WORD.search(line.label) and len(rows[0].cells) < 4 and rows[0].name is None):
        return None
    if line.kind == "title" and (len(rows[0].cells) < 2 or rows[0].cells[1:2] == ["x"]):
        return None
    are_numbers = ("".join(row.cells).isdecimal() or mostly(_is_square, row.cells, line) for row in rows)
    return rows if all(are_numbers) else None


def _is_square(cell: str) -> bool:
    return whole_number(cell) is not None or cell.lower() in SIGNS


def _assemble_numbers(parts: Parts, reading: Reading) -> Iterator[Grid]:
    if rows := _table(parts, reading):
        if _are_tiles([row.cells for row in rows]) or (len(rows) > 2 and _has_nested_pairs(rows)):
            raise OtherForm(rows[0].line, "Its lines are the squares of tiles.")
        yield Grid(_without_blank_columns([_numbers(row) for row in _aligned(rows, reading)]), rows[0].line)


def _table(parts: Parts, reading: Reading) -> list[Row]:
    """Gather the rows of the one grid, without a first line such as `8`, `8 8` or `8 x 8` that gives its size."""
    rows: list[Row] = []
    title = None
    for part in parts:
        if isinstance(part, Row):
            if title:
                raise Unreadable(title.number, f"{shown(title.text)} stands between two rows. Send one tiling.")
            rows.append(part)
        elif part.kind in ("title", "comment") and rows and len(rows[-1].cells) > 1:  # a size may stand above a title
            title = title or part
    for above in range(min(2, len(rows) - 1), 0, -1):
        height, width = len(rows) - above, len(filled(rows[-1].cells))
        sizes = [[str(height)], [str(height), str(width)], [str(height), "x", str(width)], [str(height * width // 3)]]
        is_size = all(list(filled(row.cells)) in sizes and len(filled(row.cells)) != width for row in rows[:above])
        if is_size and not len(rows[0].cells) == len(rows[-1].cells) == 2:  # which is a row with a blank
            reading.remark(f"took line {rows[0].line} as a size or a count")
            rows = rows[above:]
            break
    require_in_order(rows)
    return rows


def _aligned(rows: list[Row], reading: Reading) -> list[Row]:
    """Put a blank cell in each short row where, by the alignment of the columns, spaces stand for a square."""
    widest = max(rows, key=lambda row: len(row.cells))
    if all(len(row.cells) == len(widest.cells) for row in rows) or list(widest.cells) != widest.text.split():
        return rows
    columns = [cell.span() for cell in re.finditer(r"\S+", widest.text)]
    by_start, by_end = ({span[edge]: at for at, span in enumerate(columns)} for edge in (0, 1))
    missing = {(row - reading.base, col - reading.base) for row, col in reading.question.blocked}
    aligned = []
    for number, row in enumerate(rows):
        placed = {by_end.get(cell.end(), by_start.get(cell.start())): cell[0] for cell in re.finditer(r"\S+", row.text)}
        is_sure = len(columns) - 1 in placed or len(row.text) >= columns[-1][1] or (number, len(columns) - 1) in missing
        if len(placed) == len(row.cells) < len(columns) <= 2 * len(placed) and None not in placed and is_sure:
            row = row._replace(cells=[placed.get(at, "") for at in range(len(columns))])
        aligned.append(row)
    return aligned


def _numbers(row: Row) -> GridRow:
    values = {cell: _number(cell, row.line) for cell in dict.fromkeys(row.cells)}
    return [values[cell] for cell in row.cells]


def _number(cell: str, line: int) -> int | None:
    if (number := whole_number(cell)) is not None:
        return number
    if cell.lower() in SIGNS:
        return SIGNS[cell.lower()]
    cure = "Write whole numbers of up to 18 digits, with no thousands separator, and 0, -1 or x for a missing square."
    raise Unreadable(line, f"{shown(cell)} stands where a tile number belongs. {cure}")


def _without_blank_columns(rows: list[GridRow]) -> list[GridRow]:
    """Drop the columns that come of a separator that is doubled, or that starts or ends each line."""
    if not any(None in row for row in rows):
        return rows
    taken = {col for row in rows for col, cell in enumerate(row) if cell is not None}
    return [[cell for col, cell in enumerate(row) if col in taken] for row in rows]


def _parse_letters(line: Line, reading: Reading) -> Sequence[Row] | None:
    """Take rows such as `A A B B` and `AABB`."""
    if line.kind == "number":
        return line.rows
    rows = [
        row._replace(cells=list(row.text.strip())) if LETTERS.fullmatch(row.text.strip()) else row for row in line.rows
    ]
    cells = {cell for row in rows for cell in row.cells}
    are_letters = all(_is_letter(cell) or cell in ("0", "-1") or cell.lower() in SIGNS for cell in cells)
    return rows if are_letters and any(map(_is_letter, cells)) and len(rows[0].cells) > 1 else None


def _is_letter(cell: str) -> bool:
    return len(cell) == 1 and cell.isalpha()


def _assemble_letters(parts: Parts, reading: Reading) -> Iterator[Grid]:
    """Number the tiles of a grid of letters.

    Letters run out, so each joined patch of one letter is a tile. An x that touches no other x is crossed out.
    """
    rows = _table(parts, reading)
    if len(rows) < 2 or not any(_is_letter(cell) and cell not in "xX" for row in rows for cell in row.cells):
        return
    rows = _aligned(rows, reading)
    letters = {(at, col): cell for at, row in enumerate(rows) for col, cell in enumerate(row.cells) if _is_letter(cell)}
    grid = [[None if _is_letter(cell) else _number(cell, row.line) for cell in row.cells] for row in rows]
    names: dict[int, str] = {}
    for start in list(letters):
        if letter := letters.pop(start, None):
            patch = [start]
            for row, col in patch:
                beside = (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)
                patch += [square for square in beside if letters.get(square) == letter and letters.pop(square)]
            names[len(names) + 1] = letter
            for row, col in patch:
                grid[row][col] = CROSSED_OUT if letter in "xX" and len(patch) == 1 else len(names)
    yield Grid(_without_blank_columns(grid), rows[0].line, names)


def _parse_tiles(line: Line, reading: Reading) -> Sequence[Row] | None:
    """Take `1 1 1 2 2 1` or `(1,1) (1,2) (2,1)`, and lists of those, as rows of six numbers."""
    cells = [cell for row in line.rows for cell in filled(row.cells)]
    if line.kind == "number":
        return line.rows
    is_pairs = all(len(row.cells) == 2 for row in line.rows)
    if not cells or not all(map(is_digits, cells)) or len(cells) % NUMBERS_IN_A_TILE:
        return None
    if not is_pairs and any(len(filled(row.cells)) != NUMBERS_IN_A_TILE for row in line.rows):
        return None
    return [Row(line.number, cells[at : at + NUMBERS_IN_A_TILE]) for at in range(0, len(cells), NUMBERS_IN_A_TILE)]


def _has_nested_pairs(rows: list[Row]) -> bool:
    """Tell whether pairs stand three to a line or to a list, and mostly make tiles."""
    if len(rows) % 3 or any(len(row.cells) != 2 or row.depth < 2 for row in rows):
        return False
    return _are_tiles([[*rows[at].cells, *rows[at + 1].cells, *rows[at + 2].cells] for at in range(0, len(rows), 3)])


def _are_tiles(rows: Sequence[Sequence[str]]) -> bool:
    """Tell whether most rows are three squares in a box of 2 × 2. A grid's row cannot be, as tiles are not so wide."""
    boxed = 0
    for cells in map(filled, rows):
        if len(cells) == NUMBERS_IN_A_TILE and all(map(is_digits, cells)):
            downs, acrosses = list(map(int, cells[0::2])), list(map(int, cells[1::2]))
            is_boxed = max(downs) - min(downs) == max(acrosses) - min(acrosses) == 1
            boxed += is_boxed and len(set(zip(downs, acrosses, strict=True))) == 3
    return 2 * boxed > len(rows)


def _assemble_tiles(parts: Parts, reading: Reading) -> Iterator[Grid]:
    """Draw the tiles on the board that was asked for, or else on the smallest that holds them."""
    if not (rows := _table(parts, reading)):
        return
    if any(len(row.cells) != NUMBERS_IN_A_TILE for row in rows) or not _are_tiles([row.cells for row in rows]):
        raise OtherForm(rows[0].line, "Its lines are not the squares of tiles.")
    base = reading.base
    squares = [(int(row.cells[at]) - base, int(row.cells[at + 1]) - base) for row in rows for at in (0, 2, 4)]
    downs, acrosses = zip(*squares, strict=True)
    height, width = reading.question.shape or (max(downs) + 1, max(acrosses) + 1)
    if not reading.question.shape and min(downs) == min(acrosses) == 1 and not base:
        raise Unreadable(rows[0].line, 'No tile is in row 0 or column 0. If you count from 1, send "base": 1.')
    reading.limit_cells(height * width)
    grid: list[GridRow] = [[None] * width for _ in range(height)]
    for at, (row, col) in enumerate(squares):
        if not (0 <= row < height and 0 <= col < width):
            cure = f'If you count from {1 - base}, send "base": {1 - base}.'
            raise Unreadable(rows[at // 3].line, f"{[row + base, col + base]} is off the board. {cure}")
        grid[row][col] = 1 + (at // 3)
    yield Grid(grid, rows[0].line, overlaps=[square for square, count in Counter(squares).items() if count > 1])


NUMBERS = Form("a grid of tile numbers", (), _parse_numbers, _assemble_numbers)
FORMS = (
    NUMBERS,
    Form("a grid of letters", (), _parse_letters, _assemble_letters),
    Form("the three squares of each tile, on a board", (), _parse_tiles, _assemble_tiles),
)


def read_tiling(text: str, question: Question, limits: "Limits | None" = None) -> tuple[Grid, Reading]:
    """Read the one tiling in a text. The question's `blocked` squares are the missing ones."""
    attempt = choose(FORMS, lines_of(enumerate(text.splitlines(), 1)), question, limits)
    if not (grids := list(attempt.boards())):
        cure = "Write whole numbers with tabs, spaces, commas or semicolons between."
        raise Unreadable(None, f"No line is a row of tile numbers. {cure}")
    return grids[0], attempt.reading


def starts_like_tiling(text: str) -> bool:
    """Tell whether the start of a text, however damaged, is a tiling rather than queens."""
    if len(lists := INNERMOST_LIST.findall(text + "]")) > 2 or (text.lstrip().startswith(("[[", "{")) and lists):
        rows = [split_cells(re.sub("[\"'\n]", " ", inside)) for inside in lists]
        if _has_nested_pairs([Row(0, cells, depth=2) for cells in rows]):
            return True
    else:
        lines = lines_of(enumerate(text.splitlines(), 1))
        rows = [
            list(row.cells)
            for line in lines
            if line.kind != "title" or LETTERS.fullmatch(line.text)
            for row in line.rows
        ]
    rows = [
        list(cells[0]) if len(cells) == 1 and LETTERS.fullmatch(cells[0]) and not DIGITS.fullmatch(cells[0]) else cells
        for cells in rows
    ]
    labels = [[label for cell in cells if (label := _tile_label(cell)) is not None] for cells in rows]
    return _are_tiles(rows) or looks_tiled(list(filter(None, labels)))


def _tile_label(cell: str) -> int | None:
    return ord(cell) if _is_letter(cell) and cell not in "QqXxOo" else whole_number(cell)


def looks_tiled(rows: Sequence[Sequence[int]]) -> bool:
    """Tell a tiling from queens: each tile has one pair of equal squares side by side, and a solution has none."""
    numbers = Counter(number for row in rows for number in row)
    if 2 * numbers[0] >= numbers.total() and max(numbers, default=0) <= 1:  # a matrix, or no numbers at all
        return False
    numbered = [row[0] for row in rows if len(row) == 3]
    if len(rows) - 1 <= len(numbered) >= SMALLEST_SOLVABLE and counts_up(numbered):  # squares, as pandas prints them
        return False
    pairs = sum(left == right != 0 for row in rows for left, right in pairwise(row))
    has_pairs = 6 * pairs >= numbers.total() - numbers[0]  # half as many as a tiling has
    is_wide = sum(len(row) > 2 for row in rows) > 1  # unlike one solution, or its squares
    come_in_threes = 2 * list(numbers.values()).count(3) >= len(numbers)
    return has_pairs and (len(rows[0]) > LONGEST_ROW_OF_QUEENS or (len(rows) > 1 and (is_wide or come_in_threes)))
