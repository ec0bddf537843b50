"""A plain depth-first walk over a tree's head, which is all its rows but the last few.

Each board with a full head is a prefix, from which the vector search fills the tail. Prefixes are numbered in order.
"""

from math import factorial

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import borrowing_kernel, inlined
from services.kernels.vectors.bits import lowest_bit_index
from services.kernels.vectors.lanes import LANES
from services.queens.search import frontier
from services.queens.search.frontier import LOOKAHEAD, STACK, STACK_BOARDS, Words
from services.queens.search.row_table import OPEN, ROW, RowTable

TAIL_ROWS = 10
TAIL_BITS = factorial(TAIL_ROWS).bit_length()  # of a key; those above hold the prefix's number
MOST_PREFIXES = min(STACK_BOARDS, 2 ** (32 - TAIL_BITS))
STEPS_PER_CALL = 2**20  # some tens of milliseconds

COLUMNS, DIAGONALS, ANTIDIAGONALS = range(3)
"""The first three fields of a walk and of a table of prefixes: a board, as in `search/boards.py`."""

Walk = NDArray[np.int64]
"""By depth and field. Beside the board, it has the row's untried squares and its queen's column."""
UNTRIED, QUEEN = 3, 4

Prefixes = NDArray[np.uint32]
"""By field and prefix. From HEAD on, a field has the column of each queen of the head."""
HEAD = 3


def new_walk(row_table: RowTable, head_rows: int) -> Walk:
    walk = np.zeros((head_rows + 1, QUEEN + 1), np.int64)
    walk[0, UNTRIED] = row_table[OPEN, 0]
    return walk


def new_prefixes(head_rows: int) -> Prefixes:
    """Make a table with room to load a vector that starts at any prefix."""
    return np.zeros((HEAD + head_rows, MOST_PREFIXES + LANES), np.uint32)


@borrowing_kernel
def enumerate_prefixes(
    row_table: RowTable, walk: Walk, depth: int, prefixes: Prefixes, stacks: Words
) -> tuple[int, int]:
    """Walk on from `depth` for a while, and put the prefixes met both in `prefixes` and on the frontier's empty stack.

    Returns the depth to resume at, or -1 at the end, and the number of prefixes.
    """
    head_rows = len(walk) - 1
    count = 0
    for _ in range(STEPS_PER_CALL):
        if depth < 0 or count == MOST_PREFIXES:
            break
        if not walk[depth, UNTRIED]:
            depth -= 1
        elif depth < head_rows:
            _place_next_queen(row_table, walk, depth)
            depth += 1
        else:
            _add_prefix(walk, count, prefixes, stacks)
            count += 1
            depth -= 1
    return depth, count


@inlined
def _place_next_queen(row_table: RowTable, walk: Walk, depth: int) -> None:
    """Place a row's next queen. The row below gets nothing to try if one of those after it has no free square."""
    untried = walk[depth, UNTRIED]
    queen = untried & -untried
    walk[depth, UNTRIED] = untried ^ queen
    walk[depth, QUEEN] = lowest_bit_index(queen)

    below = depth + 1
    distance = np.int64(row_table[ROW, below] - row_table[ROW, depth])
    columns = walk[depth, COLUMNS] | queen
    diagonals = (walk[depth, DIAGONALS] | queen) << distance
    antidiagonals = (walk[depth, ANTIDIAGONALS] | queen) >> distance
    walk[below, COLUMNS] = columns
    walk[below, DIAGONALS] = diagonals
    walk[below, ANTIDIAGONALS] = antidiagonals

    free = row_table[OPEN, below] & ~(columns | diagonals | antidiagonals)
    for ahead in range(1, 1 + LOOKAHEAD):  # the tail has more rows than that
        distance = np.int64(row_table[ROW, below + ahead] - row_table[ROW, below])
        attacked = columns | (diagonals << distance) | (antidiagonals >> distance)
        free *= (row_table[OPEN, below + ahead] & ~attacked) != 0  # a product, as a branch would be mispredicted
    walk[below, UNTRIED] = free


@inlined
def _add_prefix(walk: Walk, number: int, prefixes: Prefixes, stacks: Words) -> None:
    head_rows = len(walk) - 1
    at = head_rows * STACK + number
    stacks[at + frontier.COLUMNS] = prefixes[COLUMNS, number] = walk[head_rows, COLUMNS]
    stacks[at + frontier.DIAGONALS] = prefixes[DIAGONALS, number] = walk[head_rows, DIAGONALS]
    stacks[at + frontier.ANTIDIAGONALS] = prefixes[ANTIDIAGONALS, number] = walk[head_rows, ANTIDIAGONALS]
    stacks[at + frontier.UNTRIED] = walk[head_rows, UNTRIED]
    stacks[at + frontier.KEYS] = number << TAIL_BITS
    for depth in range(head_rows):
        prefixes[HEAD + depth, number] = walk[depth, QUEEN]
