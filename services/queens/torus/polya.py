"""Pólya's theorem of 1918: an n × n torus has a solution exactly when neither 2 nor 3 divides n.

Rows, columns, diagonals and antidiagonals are all numbered mod n, and a solution takes each number of each kind once.
So the queens' rows r, columns c, differences r − c and sums r + c all have the same total, and the same total of
squares.

    2 divides n:  Σ(r − c) = Σr − Σc = 0,                but 0 + 1 + … + (n − 1) is n/2, not 0, mod n.
    3 divides n:  Σ(r − c)² + Σ(r + c)² = 2Σr² + 2Σc²,   so 2Σr² = 0 mod n, but 2Σr² = n(n − 1)(2n − 1)/3 is not.

For any other n, the queens on c = 2r are a solution, as 2r, r − 2r and r + 2r each run through every number.
"""

import math
import random

import numpy as np
from numpy.typing import NDArray


def has_solution(n: int) -> bool:
    return math.gcd(n, 6) == 1


def reason_for_none(n: int) -> str:
    """Explain to a user why this torus, whose side 2 or 3 divides, has no solution."""
    if n % 2 == 0:
        proof = "the numbers of the queens' diagonals would have to add up to both 0 and n/2, mod n"
    else:
        proof = "the squares of the queens' row numbers would have to add up to a multiple of n, and they do not"
    divisor = 2 if n % 2 == 0 else 3
    return f"By Pólya's theorem the {n} × {n} torus has no solution, as {divisor} divides {n}: {proof}."


def linear_solution(n: int, seed: int = 0) -> NDArray[np.uint32]:
    """Return the columns c = slope · r + offset, for a torus that has a solution. Seed 0 gives c = 2r."""
    slope, offset = _random_line(n, seed) if seed else (2, 0)
    columns = np.arange(n, dtype=np.int64)
    columns *= slope
    columns += offset
    columns %= n
    return columns.astype(np.uint32)


def _random_line(n: int, seed: int) -> tuple[int, int]:
    """Draw a slope and an offset that give a solution.

    From row to row the column moves by the slope, and the diagonals by slope ± 1. All three must be prime to n.
    """
    draw = random.Random(seed).random  # the one method whose numbers Python keeps from release to release
    while True:
        slope = int(draw() * n)
        if math.gcd((slope - 1) * slope * (slope + 1), n) == 1:
            return slope, int(draw() * n)
