"""The plain bitmask search that listing is compared with and checked against. It shares no code with the service."""

import numba
import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]


def solutions_from(prefix: list[int], n: int, most: int) -> Bytes:
    """Up to `most` solutions in order, from the first that does not come before `prefix`."""
    solutions = np.empty((most, n), np.uint8)
    return solutions[: _search(np.array(prefix, np.int64), solutions)]


@numba.njit  # type: ignore[untyped-decorator]
def _search(prefix: NDArray[np.int64], solutions: Bytes) -> int:
    most, n = solutions.shape
    columns, rights, lefts, untried, queens = np.zeros((5, n + 1), np.int64)
    row, found, followed, whole_row = 0, 0, 0, (1 << n) - 1
    untried[0] = whole_row
    while row >= 0 and found < most:
        if row == followed < len(prefix):
            untried[row] &= -1 << prefix[row]
            followed = followed + 1 if untried[row] >> prefix[row] & 1 else len(prefix)
        if not untried[row]:
            row -= 1
            continue
        queen = queens[row] = untried[row] & -untried[row]
        untried[row] ^= queen
        if row == n - 1:
            for above in range(n):
                solutions[found, above] = trailing_zeros(queens[above])
            found += 1
            continue
        columns[row + 1], rights[row + 1] = columns[row] | queen, (rights[row] | queen) << 1
        lefts[row + 1] = (lefts[row] | queen) >> 1
        row += 1
        untried[row] = whole_row & ~(columns[row] | rights[row] | lefts[row])
    return found
