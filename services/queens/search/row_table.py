"""A tree as kernels read it: a line for each field, and a column for each depth."""

import operator
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import inlined
from services.kernels.vectors.lanes import Lanes, splat
from services.queens.search.tree import Tree

RowTable = NDArray[np.uint32]
RowAhead = tuple[Lanes, Lanes]
"""How far down a row is, and its open squares."""

ROW = 0  # the row's number on the board
OPEN = 1  # its open squares
STRIDE = 2  # what a key gains for each free square passed; zero until a lister sets it
NEEDED = 3  # the columns that every solution fills, the same at each depth
IS_PLAIN = 4  # whether the rows below follow without a gap, and are open in all the needed columns


def row_table_of(tree: Tree) -> RowTable:
    needed = reduce(operator.or_, tree.open_squares)
    open_squares = _reopened(tree, needed)
    row_table = np.zeros((IS_PLAIN + 1, len(tree.rows)), np.uint32)
    row_table[ROW] = tree.rows
    row_table[OPEN] = open_squares
    row_table[NEEDED] = needed

    depth = len(tree.rows) - 1
    while depth > 0 and open_squares[depth] == needed and tree.rows[depth] == tree.rows[depth - 1] + 1:
        depth -= 1
    row_table[IS_PLAIN, depth:] = True
    return row_table


def _reopened(tree: Tree, needed: int) -> list[int]:
    """List each row's open squares, with those that the forced queen of a row above attacks.

    The search rules these out for itself. With them open, the subtrees of an open board are plain too.
    """
    reopened = []
    columns = diagonals = antidiagonals = row_above = 0
    for row, squares in zip(tree.rows, tree.open_squares, strict=True):
        diagonals <<= row - row_above
        antidiagonals >>= row - row_above
        reopened.append(squares | (needed & (columns | diagonals | antidiagonals)))
        if squares.bit_count() == 1:
            columns |= squares
            diagonals |= squares
            antidiagonals |= squares
        row_above = row
    return reopened


@inlined
def row_ahead(row_table: RowTable, depth: int, ahead: int) -> RowAhead:
    """Look up the row that is `ahead` below `depth`. The last row stands in for those past it."""
    target = min(depth + ahead, row_table.shape[1] - 1)
    distance = row_table[ROW, target] - row_table[ROW, depth]
    return splat(distance), splat(row_table[OPEN, target])
