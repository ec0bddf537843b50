"""Gathers rows into blocks, and has the other steps that several forms share. A block is the rows of one board."""

from collections.abc import Callable, Iterator, Sequence

from services.reading.cells import SMALLEST_SOLVABLE, counts_up, filled, is_digits
from services.reading.errors import Unreadable
from services.reading.lines import Line
from services.reading.reading import Parts, Reading
from services.reading.rows import Row

CELLS_JUDGED = 200
"""Enough of a row to tell what form it is in."""
FEWEST_NUMBERED_ROWS = 3


def blocks(parts: Parts) -> Iterator[list[Row]]:
    """Split rows at titles, at the ends of lists, and at empty lines or rules unless one follows every row."""
    block: list[Row] = []
    rows_above: dict[str, int] = {}
    for part in parts:
        if isinstance(part, Row):
            block.append(part)
            is_over = part.ends
        elif part.kind in ("gap", "rule", "comment", "blanks"):
            is_over = len(block) - rows_above.get(part.kind, 0) > 1
            rows_above[part.kind] = len(block)
        else:
            is_over = part.kind != "frame"
        if is_over and block:
            yield block
            block, rows_above = [], {}
    if block:
        yield block


def only_rows(parts: Parts) -> Iterator[Row]:
    return (part for part in parts if isinstance(part, Row))


def mostly(test: Callable[[str], object], cells: Sequence[str], line: Line) -> bool:
    """Tell whether most cells pass a test, so that a row with a slip is named as one. In a title, all must pass."""
    judged = filled(cells[:CELLS_JUDGED]) or filled(cells)[:CELLS_JUDGED]
    passed = sum(map(bool, map(test, judged)))
    return passed == len(judged) or (line.kind == "content" and 2 * passed >= len(judged) + (len(judged) > 2))


def ending_if_whole(rows: list[Row], reading: Reading) -> list[Row]:
    """End the board after these squares, which share a line, unless they are only its first few."""
    numbers = (int(cell) for row in rows for cell in row.cells if is_digits(cell))
    if len(rows) >= SMALLEST_SOLVABLE and (len(rows) == reading.side or max(numbers, default=0) <= len(rows)):
        rows[-1] = rows[-1]._replace(ends=True)
    return rows


def without_margins(rows: list[Row], reading: Reading, ends: Sequence[int] = (0, -1)) -> list[Row]:
    """Take off the numbers of the rows, on the left and then on the right."""
    for end in ends:
        first = filled(rows[0].cells)
        if len(rows) < FEWEST_NUMBERED_ROWS or len(first) < 1 or not is_digits(first[end]):
            continue
        labels = [(filled(row.cells) or [""])[end] for row in rows]
        if all(map(is_digits, labels)) and _are_in_order(list(map(int, labels))):
            reading.remark("left out the numbers of the rows")
            rows = [_without_cell(row, end) for row in rows]
    return rows


def require_in_order(rows: list[Row]) -> None:
    """Refuse the rows of a drawing or a grid if their labels would put them in another order."""
    names = [row.name for row in rows if row.name is not None]
    if len(names) == len(rows) > 1 and not _are_in_order(names):
        raise Unreadable(rows[0].line, "The rows are numbered out of order. Put them in order, and leave none out.")


def _are_in_order(numbers: list[int]) -> bool:
    return counts_up(numbers) or counts_up(numbers[::-1])  # a chess board's ranks count down


def _without_cell(row: Row, end: int) -> Row:
    taken = [at for at, cell in enumerate(row.cells) if cell]
    return row._replace(cells=row.cells[taken[0] + 1 :] if end == 0 else row.cells[: taken[-1]])
