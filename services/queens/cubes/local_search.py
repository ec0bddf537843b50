"""Improves a placement by a random walk among placements in which no two queens attack.

Each move draws a square:

    no queen attacks it       place a queen there
    one queen attacks it      move her there, which may free another square
    it holds a queen          now and then lift her, to get out of a dead end
    anything else             do nothing

Lifting is rare, so a regular placement keeps its core while its edges are rearranged.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from services.core.checkpoint import Checkpoint
from services.kernels.compiled import borrowing_kernel, inlined
from services.kernels.random_numbers import Rng, random_below
from services.queens.cubes.cube import Cube, Positions, Squares

LIFT_ONE_IN = 1000
WORK_BETWEEN_CHECKPOINTS = 1 << 21
QUEENS_BETWEEN_CHECKPOINTS = 1000


class Geometry(NamedTuple):
    n: int
    positions: Positions
    directions: Positions
    strides: Squares  # how one step in each direction changes a square's number

    @classmethod
    def of(cls, cube: Cube) -> "Geometry":
        directions = cube.directions()
        return cls(cube.n, cube.positions(), directions, cube.numbers(directions))


class Walk(NamedTuple):
    """The state of a walk. Each array has an element for each square."""

    has_queen: NDArray[np.bool_]
    attackers: NDArray[np.int16]
    attacker_sum: NDArray[np.int32]  # of their square numbers, so it names a lone attacker
    best: NDArray[np.bool_]


def improve(geometry: Geometry, start: Squares, work: int, goal: int, rng: Rng, checkpoint: Checkpoint) -> Squares:
    """Walk from `start`, and return the best placement that was met.

    The walk ends when it has looked at `work` squares, or has reached `goal` queens.
    """
    size = len(geometry.positions)
    walk = Walk(np.zeros(size, bool), np.zeros(size, np.int16), np.zeros(size, np.int32), np.zeros(size, bool))
    for first in range(0, len(start), QUEENS_BETWEEN_CHECKPOINTS):
        checkpoint()
        _place_all(geometry, walk, start[first : first + QUEENS_BETWEEN_CHECKPOINTS])
    walk.best[start] = True
    queens = most = len(start)
    for _ in range(0, work, WORK_BETWEEN_CHECKPOINTS):
        if most >= goal:
            break
        checkpoint()
        queens, most = _walk(geometry, walk, queens, most, min(work, WORK_BETWEEN_CHECKPOINTS), rng)
    return np.flatnonzero(walk.best)


@borrowing_kernel
def _place_all(geometry: Geometry, walk: Walk, squares: Squares) -> None:
    for square in squares:
        _toggle(geometry, walk, square)


@borrowing_kernel
def _walk(geometry: Geometry, walk: Walk, queens: int, most: int, work: int, rng: Rng) -> tuple[int, int]:
    """Make random moves until `work` is spent. Return the queens that there are now, and the most so far."""
    while work > 0:
        work -= 1
        square = random_below(rng, len(walk.has_queen))
        if walk.attackers[square] > 1:
            continue
        if walk.attackers[square] == 1:
            work -= _toggle(geometry, walk, np.int64(walk.attacker_sum[square]))  # type: ignore[arg-type]
            work -= _toggle(geometry, walk, square)
        elif not walk.has_queen[square]:
            work -= _toggle(geometry, walk, square)
            queens += 1
        elif random_below(rng, LIFT_ONE_IN) == 0:
            work -= _toggle(geometry, walk, square)
            queens -= 1
        if queens > most:
            most = queens
            for other in range(len(walk.best)):
                walk.best[other] = walk.has_queen[other]
    return queens, most


@inlined
def _toggle(geometry: Geometry, walk: Walk, square: int) -> int:
    """Place a queen, or lift the one that is there, and return the work done."""
    change = -1 if walk.has_queen[square] else 1
    walk.has_queen[square] = change > 0
    work = 0
    for direction in range(len(geometry.strides)):
        steps = _steps_to_edge(geometry, square, direction)
        for step in range(1, steps + 1):
            attacked = np.uint64(square + step * geometry.strides[direction])
            walk.attackers[attacked] += change
            walk.attacker_sum[attacked] += change * square
        work += steps + geometry.directions.shape[1]
    return work


@inlined
def _steps_to_edge(geometry: Geometry, square: int, direction: int) -> int:
    steps = geometry.n
    for axis in range(geometry.directions.shape[1]):
        coordinate = geometry.positions[square, axis]
        if geometry.directions[direction, axis] > 0:
            steps = min(steps, geometry.n - 1 - coordinate)
        elif geometry.directions[direction, axis] < 0:
            steps = min(steps, coordinate)
    return steps
