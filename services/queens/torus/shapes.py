"""The symmetries of a torus, and the shapes into which they sort the triples of queens.

A symmetry takes solutions to solutions. It is a shift, of which there are n², after a linear map that takes lines to
lines. Such a map is a multiple of one of eight: the identity, a mirror, a transpose and a rotation by 45°, which swaps
rows and columns with the diagonals, and their products. At n=29 that makes 29² · 28 · 8 = 188,384 symmetries.

Two triples of queens have the same shape if a symmetry takes one to the other. With one queen shifted to (0, 0), a
triple is two steps from there to the others. Shapes are numbered from 0, the commonest first.
"""

import math
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

ATTACK = np.iinfo(np.int16).max  # stands for the shape of a triple that is part of no solution

MIRROR = np.array([[1, 0], [0, -1]])
TRANSPOSE = np.array([[0, 1], [1, 0]])
ROTATE_BY_45 = np.array([[1, -1], [1, 1]])


class Shapes(NamedTuple):
    """The shapes of one torus. A step is numbered as the square that it reaches from (0, 0): `row * n + col`."""

    table: NDArray[np.int16]
    """At `[step, step]`, the shape of that triple."""
    images: NDArray[np.int64]
    """At `[shape, map]`, the two steps of that linear map's image of the shape's example. Map 0 is the identity."""
    inverses: NDArray[np.int64]
    """The matrix that undoes each linear map."""


@cache
def shapes_of(n: int) -> Shapes:
    """Sort all triples of queens into shapes, for an n of at least 5 that is prime to 6."""
    maps = linear_maps(n)
    unsorted = _safe_triples(n)
    found = []
    for first in np.flatnonzero(unsorted.any(axis=1)):
        while unsorted[first].any():
            example = np.array([(0, 0), divmod(first, n), divmod(unsorted[first].argmax(), n)])
            images = (example @ maps) % n
            members = _from_every_corner(images, n)
            unsorted.flat[members] = False
            found.append((members, _steps(images, n)))
    found.sort(key=lambda shape: -len(shape[0]))
    table = np.full((n * n, n * n), ATTACK, np.int16)
    for number, (members, _) in enumerate(found):
        table.flat[members] = number
    inverses = np.array([_inverse(matrix, n) for matrix in maps])
    return Shapes(table, np.array([steps for _, steps in found]), inverses)


def linear_maps(n: int) -> NDArray[np.int64]:
    """Return the matrices of the torus's linear maps. A square, as a row vector, is multiplied by one."""
    identity = np.eye(2, dtype=np.int64)
    units = [unit for unit in range(n) if math.gcd(unit, n) == 1]
    choices = product(units, (identity, MIRROR), (identity, TRANSPOSE), (identity, ROTATE_BY_45))
    return np.array([unit * (mirror @ transpose @ rotation) % n for unit, mirror, transpose, rotation in choices])


def _inverse(matrix: NDArray[np.int64], n: int) -> NDArray[np.int64]:
    (a, b), (c, d) = matrix.tolist()
    inverse: NDArray[np.int64] = pow(a * d - b * c, -1, n) * np.array([[d, -b], [-c, a]]) % n
    return inverse


def _safe_triples(n: int) -> NDArray[np.bool_]:
    """Return a table that says, at `[step, step]`, whether no two of the three queens share a line."""
    rows, cols = np.divmod(np.arange(n * n), n)
    apart = np.ones((n * n, n * n), bool)
    for lines in rows, cols, (rows - cols) % n, (rows + cols) % n:
        apart &= lines[:, None] != lines
    apart &= apart[0] & apart[:, [0]]
    return apart


def _from_every_corner(triples: NDArray[np.int64], n: int) -> NDArray[np.int64]:
    """Return the flat indexes of these triples in the table, with their queens in every order."""
    steps = np.concatenate([_steps(triples[:, order], n) for order in permutations(range(3))])
    return np.unique(steps[:, 0] * n * n + steps[:, 1])


def _steps(triples: NDArray[np.int64], n: int) -> NDArray[np.int64]:
    """Return the steps from the first queen of each triple to the other two."""
    moves = (triples[:, 1:] - triples[:, :1]) % n
    steps: NDArray[np.int64] = moves[..., 0] * n + moves[..., 1]
    return steps
