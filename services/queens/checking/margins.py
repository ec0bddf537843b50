"""Takes the size, and the numbers of the rows and columns, off a table."""

from collections.abc import Sequence
from itertools import count

from services.queens.checking.cells import Table, filled, without_fillers

FEWEST_LABELS = 3
"""Two labels could be the 0 and 1 of a matrix."""


def without_margins(table: Table) -> Table:
    return _without_row_numbers(_without_column_numbers(_without_size(table)))


def _without_size(table: Table) -> Table:
    """A programming judge puts n on a line of its own, above n rows or a line of n columns."""
    if len(table) > 1 and len(first := filled(table[0])) == 1:
        second = filled(table[1])
        is_wide = len(second) > 1 or first[0] == str(len("".join(second))) != "1"
        if is_wide and first[0] == str(len(table) - 1 if len(table) > 2 else len(second)):
            return table[1:]
    return table


def _without_column_numbers(table: Table) -> Table:
    if len(table) > 1 and _counts_up(filled(table[0])):
        table = table[1:]
    return table[:-1] if len(table) > FEWEST_LABELS and _counts_up(filled(table[-1])) else table


def _without_row_numbers(table: Table) -> Table:
    for end in 0, -1:
        if len(table) >= FEWEST_LABELS and not _is_square_or_column(table):
            rows = without_fillers(table)
            labels = [filled(row)[end] for row in rows]
            if _counts_up(labels) or _counts_up(labels[::-1]):
                table = [_without_label(row, label, end) for row, label in zip(rows, labels, strict=True)]
    return table


def _is_square_or_column(table: Table) -> bool:
    """Such lines may well start with numbers that count up, but those are no labels."""
    cells = next(filter(None, map(filled, table)), [])
    return len(cells) <= 2 and all(map(str.isdecimal, cells))


def _without_label(row: list[str], label: str, end: int) -> list[str]:
    return row[row.index(label) + 1 :] if end == 0 else _without_label(row[::-1], label, 0)[::-1]


def _counts_up(cells: Sequence[str]) -> bool:
    if len(cells) < FEWEST_LABELS or cells[0] not in ("0", "1"):
        return False
    return all(cell == str(number) for cell, number in zip(cells, count(int(cells[0]))))
