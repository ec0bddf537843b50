"""Finds the most queens that a small cube can hold, with proof, by branch and bound.

At each depth, the squares that no queen attacks are the *candidates*. They are split into *cliques*: sets whose squares
all attack each other, such as a line, or a 2 × 2 × 2 cube. A clique holds one queen at most. So when the queens placed
and the cliques left come to no more than the best placement known, the search backtracks.

The candidates are tried from the last clique to the first, and each is dropped once it has been tried, so the bound
falls as the search goes. This is the usual search for a maximum clique, with greedy colouring, on the complement graph.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from services.core.checkpoint import Checkpoint
from services.kernels.compiled import borrowing_kernel, inlined
from services.kernels.vectors.bits import lowest_bit_index
from services.queens.cubes.cube import Cube, Squares

Sets = NDArray[np.int64]
"""A set of squares is a row of words, in which square `s` is bit `s % 64` of word `s // 64`."""

EXHAUSTED = -1
NONE = -1
NODES_BETWEEN_CHECKPOINTS = 1 << 13


class Path(NamedTuple):
    """The search's stack. Each array has a row or an element for each depth, which is the number of queens placed."""

    candidates: Sets
    listed: NDArray[np.int64]  # the candidates, clique by clique
    cliques: NDArray[np.int64]  # for each of `listed`, how many cliques there are up to and with its own
    untried: NDArray[np.int64]  # how many of `listed`, from the start. NONE until they have been listed
    queens: Squares
    best: Squares


def most_possible(cube: Cube, known: Squares, checkpoint: Checkpoint) -> Squares:
    """Return a placement with the most queens possible. The better the `known` one is, the shorter the search."""
    attacks = _attacks(cube)
    depths = cube.size + 1
    listed, cliques = np.zeros((2, depths, cube.size), np.int64)
    untried, queens, best = np.full((3, depths), NONE)
    path = Path(np.zeros((depths, attacks.shape[1]), np.int64), listed, cliques, untried, queens, best)
    path.candidates[0] = _as_sets(np.ones((1, cube.size), bool))
    path.best[: len(known)] = known
    spare_sets = np.zeros((2, attacks.shape[1]), np.int64)
    depth, most = 0, len(known)
    while depth != EXHAUSTED:
        checkpoint()
        depth, most = _advance(attacks, path, spare_sets, depth, most)
    return np.sort(path.best[:most])


def _attacks(cube: Cube) -> Sets:
    """Return, for each square, the set of the others that a queen on it attacks."""
    attacks = np.zeros((cube.size, cube.size), bool)
    positions = cube.positions()
    for direction in cube.directions():
        for steps in range(1, cube.n):
            reached = positions + steps * direction
            is_inside = ((reached >= 0) & (reached < cube.n)).all(axis=1)
            attacks[is_inside, cube.numbers(reached[is_inside])] = True
    return _as_sets(attacks)


def _as_sets(members: NDArray[np.bool_]) -> Sets:
    padded = np.pad(members, ((0, 0), (0, -members.shape[1] % 64)))
    return np.packbits(padded, axis=1, bitorder="little").view("<i8")


@borrowing_kernel
def _advance(attacks: Sets, path: Path, spare_sets: Sets, depth: int, most: int) -> tuple[int, int]:
    """Search until a checkpoint is due, and return the depth and the most queens found."""
    for _ in range(NODES_BETWEEN_CHECKPOINTS):
        if path.untried[depth] == NONE:
            _list_by_cliques(attacks, path, depth, spare_sets[0], spare_sets[1])
        last = path.untried[depth] - 1
        if last < 0 or depth + path.cliques[depth, last] <= most:
            path.untried[depth] = NONE
            depth -= 1
            if depth == EXHAUSTED:
                break
            continue
        queen = path.listed[depth, last]
        path.untried[depth] = last
        path.queens[depth] = queen
        _remove(path.candidates[depth], queen)
        for word in range(attacks.shape[1]):
            path.candidates[depth + 1, word] = path.candidates[depth, word] & ~attacks[queen, word]
        depth += 1
        if depth > most:
            most = depth
            for placed in range(depth):
                path.best[placed] = path.queens[placed]
    return depth, most


@inlined
def _list_by_cliques(attacks: Sets, path: Path, depth: int, unlisted: Sets, joinable: Sets) -> None:
    """Split the candidates at this depth into cliques.

    A clique takes the first unlisted square that attacks all of its members, until there is none.
    """
    words = len(unlisted)
    for word in range(words):
        unlisted[word] = path.candidates[depth, word]
    listed = cliques = 0
    square = _first(unlisted)
    while square != NONE:
        cliques += 1
        for word in range(words):
            joinable[word] = unlisted[word]
        while square != NONE:
            _remove(unlisted, square)
            for word in range(words):
                joinable[word] &= attacks[square, word]
            path.listed[depth, listed] = square
            path.cliques[depth, listed] = cliques
            listed += 1
            square = _first(joinable)
        square = _first(unlisted)
    path.untried[depth] = listed


@inlined
def _first(squares: Sets) -> int:
    for word in range(len(squares)):
        if squares[word]:
            return 64 * word + lowest_bit_index(squares[word])  # type: ignore[no-any-return]
    return NONE


@inlined
def _remove(squares: Sets, square: int) -> None:
    squares[square >> 6] &= ~(1 << (square & 63))
