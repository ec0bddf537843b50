"""Builds a solution for any open board that has one, with no search."""

import numpy as np

from services.queens.solving.partial_board import Columns

SIDES_WITHOUT_SOLUTION = (2, 3)


def construct(n: int) -> Columns:
    """Build a solution from two staircases of knight's moves, over the odd columns and then the even ones.

    The staircases meet on a diagonal when n leaves 2 or 3 after division by 6. Moving a few queens parts them.
    """
    odd = np.arange(1, n, 2, dtype=np.uint32)
    even = np.arange(0, n, 2, dtype=np.uint32)
    if n % 6 == 2:  # for n=8: 1 3 5 7, then 2 0 6 4
        return np.concatenate([odd, even[1::-1], even[3:], even[2:3]])
    if n % 6 == 3:  # for n=9: 3 5 7 1, then 4 6 8 0 2
        return np.concatenate([odd[1:], odd[:1], even[2:], even[:2]])
    return np.concatenate([odd, even])
