"""Converts squares between our form and a user's, whose rows and columns count from a `base` of 0 or 1."""

from collections.abc import Sequence

from services.core.errors import InvalidRequest

Square = tuple[int, int]
"""A square is a row and a column. Both count from 0, and row 0 is at the top."""


def square_on_board(pair: Sequence[int], rows: int, cols: int, base: int, pointer: str) -> Square:
    """Return the square that a user's pair means, or refuse the request's field at `pointer` if it is off the board."""
    row, col = pair[0] - base, pair[1] - base
    if 0 <= row < rows and 0 <= col < cols:
        return row, col
    detail = (
        f"{list(pair)} is off the board: rows run from {base} to {rows - 1 + base} "
        f"and columns from {base} to {cols - 1 + base}."
    )
    if not base and 1 <= pair[0] <= rows and 1 <= pair[1] <= cols:
        detail += ' If you count from 1, add "base": 1.'
    raise InvalidRequest(detail, pointer)


def in_base(square: Sequence[int], base: int) -> list[int]:
    """Return the square as a user who counts from `base` writes it."""
    return [int(square[0]) + base, int(square[1]) + base]
