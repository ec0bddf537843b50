"""Reads a board, as JSON or as text, in the notation that is given or else the one that fits."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from services.limits import Limits
from services.queens.checking.cells import NO_QUEEN, Table, all_cells, is_drawn, is_filler, is_name, is_number
from services.queens.checking.drawings import read_drawing
from services.queens.checking.lists import read_columns, read_names
from services.queens.checking.margins import without_margins
from services.queens.checking.placement import Placement, Unreadable
from services.queens.checking.shapes import read_numbers
from services.queens.checking.text import cut, table_of
from services.queens.checking.wrappers import unwrapped
from services.queens.notations import Notation

Written = str | Sequence[int | None] | Sequence[str] | Sequence[Sequence[int | str | None]]


def read_board(board: Written, notation: Notation | None, n: int | None, base: int, limits: Limits) -> Placement:
    if isinstance(board, str):
        text = unwrapped(board)
        limits.enforce("max_page_numbers", text.count("\n"), "The number of lines", "/board")
        return _read_table(without_margins(table_of(text)), notation, n, base)
    limits.enforce("max_page_numbers", len(board) * _is_table(board), "The number of rows", "/board")
    return _read_json(board, notation, n, base)


def _is_table(board: Sequence[Any]) -> bool:
    return len(board) > 0 and isinstance(board[0], str | list)


def _read_json(board: Sequence[Any], notation: Notation | None, n: int | None, base: int) -> Placement:
    """JSON has no titles or margins, and its brackets tell two columns from one square."""
    if not _is_table(board):
        if board and notation in (None, "columns"):
            return read_columns(np.array([NO_QUEEN if col is None else col for col in board], np.int64), n, base)
        return _read_table([list(map(str, board))], notation, n, base)
    if isinstance(board[0], str):
        return _read_table(cut([row or "," for row in board]), notation, n, base)
    is_one_square = len(board) == 1 and len(board[0]) == 2
    table = [["" if cell is None else str(cell).strip() for cell in row] for row in board]
    return _read_table(table, notation or ("squares" if is_one_square else None), n, base)


def _read_table(table: Table, notation: Notation | None, n: int | None, base: int) -> Placement:
    if not any(map(any, table)):
        if n is None:
            raise Unreadable('It is empty. Give the queens, as in [1, 3, 0, 2], or "n" for a board with none.')
        return read_names([], n)
    rows = [row for row in table if not is_filler("".join(row))] or table
    cells = all_cells(rows)
    if notation == "algebraic" or (notation is None and is_name(cells[0]) and not is_drawn(cells[0])):
        return read_names(cells, n)
    if notation == "rows" or (notation in (None, "matrix") and _is_drawing(rows, cells)):
        return read_drawing(table, n, base)
    return read_numbers(table, notation, n, base)


def _is_drawing(rows: Table, cells: list[str]) -> bool:
    """Whether it has more signs than numbers can account for, or rows of bits with no separators."""
    if "".join(cells).isdecimal():
        is_bits = len(rows) == len(cells) > 1 and not "".join(cells).strip("01")
        return is_bits and any(len(cell) == len(cells) or (len(cell) > 1 and cell[0] == "0") for cell in cells)
    return any(is_drawn(cell) and not is_number(cell) for cell in dict.fromkeys(cells))
