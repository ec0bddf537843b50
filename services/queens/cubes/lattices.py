"""Places queens on the squares where a weighted sum of the coordinates leaves one remainder, mod a prime.

In three dimensions, take the squares with `x + 2y + 4z = c (mod 11)`. A queen's step changes that sum by 1, 2 or 4, or
by a sum or difference of them, and none of those is a multiple of 11. So she needs 11 steps to reach another such
square, and in a cube of side 11 or less no two of them attack. One square in 11 holds a queen: 121 for n=11, which is
one on every line and so the most possible.

The weights work if no two subsets of them have equal sums, which needs a prime above 2^d. A cube that is smaller than
the prime is a window on the pattern, and the choice of weights and remainder decides how many queens it catches. A
cube that is larger holds the pattern in one corner.
"""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from services.core.checkpoint import Checkpoint
from services.queens.cubes.cube import Cube, Squares

MOST_WEIGHTS = 300
"""So many sets of weights are tried for each prime. A large one has millions, which differ little."""


class Lattice(NamedTuple):
    queens: int
    prime: int
    weights: tuple[int, ...]
    remainder: int

    def squares(self, cube: Cube, mirrored: Sequence[bool] = (False,)) -> Squares:
        """Return the squares of the cube that hold queens. `mirrored` says along which axes the pattern is reversed."""
        window = Cube(min(cube.n, self.prime), cube.dimensions)
        positions = window.positions()
        queens = positions[(positions @ self.weights) % self.prime == self.remainder]
        return np.sort(cube.numbers(np.where(mirrored, window.n - 1 - queens, queens)))


def best_lattices(cube: Cube, checkpoint: Checkpoint) -> list[Lattice]:
    """List the lattices that are worth trying on this cube, with the most queens first."""
    lattices = []
    for prime in _primes_near(cube):
        for weights in islice(_safe_weights(prime, cube.dimensions, (1,), checkpoint), MOST_WEIGHTS):
            caught = _queens_by_remainder(min(cube.n, prime), prime, weights)
            lattices += [Lattice(queens, prime, weights, remainder) for remainder, queens in enumerate(caught)]
    return sorted(lattices, key=lambda lattice: -lattice.queens)


def fills_every_line(cube: Cube) -> bool:
    """Say whether a lattice has n^(d-1) queens, which nothing can beat."""
    return cube.n > 2**cube.dimensions and _is_prime(cube.n)


def _is_prime(number: int) -> bool:
    return all(number % factor for factor in range(2, number))


def _primes_near(cube: Cube) -> list[int]:
    """Return the first two primes from n on, and the last one below n. Only primes above 2^d count."""
    primes = filter(_is_prime, count(2**cube.dimensions))
    below = []
    while (prime := next(primes)) < cube.n:
        below = [prime]
    return [*below, prime, next(primes)]


def _safe_weights(
    prime: int, dimensions: int, weights: tuple[int, ...], checkpoint: Checkpoint
) -> Iterator[tuple[int, ...]]:
    """Yield the sets of weights that begin with these, and in which no two subsets have equal sums.

    They rise from 1 to half the prime, as scaling, reordering or negating weights gives the same patterns.
    """
    checkpoint()
    if len(weights) == dimensions:
        yield weights
        return
    changes = {0}
    for weight in weights:
        changes = {(change + step * weight) % prime for change in changes for step in (-1, 0, 1)}
    for weight in range(weights[-1] + 1, prime // 2 + 1):
        if weight not in changes:
            yield from _safe_weights(prime, dimensions, (*weights, weight), checkpoint)


def _queens_by_remainder(side: int, prime: int, weights: tuple[int, ...]) -> list[int]:
    """Count the squares that leave each remainder. This adds one axis at a time, so it never visits the squares."""
    remainders = np.arange(prime)
    caught = (remainders == 0).astype(np.int64)
    for weight in weights:
        before_each_step = (remainders - weight * np.arange(side)[:, np.newaxis]) % prime
        caught = caught[before_each_step].sum(axis=0)
    return list(caught.tolist())
