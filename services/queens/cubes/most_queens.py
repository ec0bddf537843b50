"""Places queens in a cube: a lattice, improved by local search, and proved the best where a search or a bound can."""

import math
import random
from typing import Literal, NamedTuple

from services.core.checkpoint import Checkpoint, carry_on
from services.kernels.random_numbers import seeded_rng
from services.queens.cubes.complete_search import most_possible
from services.queens.cubes.cube import Cube, Positions, Squares
from services.queens.cubes.lattices import Lattice, best_lattices, fills_every_line
from services.queens.cubes.local_search import Geometry, improve
from services.queens.cubes.verification import is_placement

Method = Literal["lattice", "local_search", "complete_search"]

LONGEST_SEARCHED_SIDE = {3: 5, 4: 3, 5: 3, 6: 2}
"""For each number of dimensions, a complete search of this side takes up to two seconds, and of the next far longer."""

WORK = 1 << 31
WORK_PER_WALK = 1 << 22
WORK_PER_SQUARE = 100
"""A large cube gets fewer walks, and longer ones."""
FEWEST_STARTS = 8
SECONDS_PER_WORK = 2.8e-9
LATTICE_SECONDS = {3: 0.001, 4: 0.002, 5: 0.02, 6: 0.4}


class Placement(NamedTuple):
    positions: Positions
    method: Method
    upper_bound: int
    """No placement has more queens."""


def most_queens(cube: Cube, seed: int = 0, checkpoint: Checkpoint = carry_on) -> Placement:
    """Place as many queens as the searches can, and verify them.

    The searches are bounded by work and not by time, so a seed gives the same placement on every machine.
    """
    lattices = best_lattices(cube, checkpoint)
    squares = lattices[0].squares(cube)
    method: Method = "lattice"
    if _can_be_searched(cube):
        squares = most_possible(cube, squares, checkpoint)
        method = "complete_search"
        bound = len(squares)
    else:
        bound = upper_bound(cube, checkpoint)
        if len(squares) < bound:
            walked = _best_walk(cube, lattices, bound, seed, checkpoint)
            if len(walked) > len(squares):
                squares = walked
                method = "local_search"
    positions = cube.positions(squares)
    if not is_placement(cube, positions, checkpoint):
        raise RuntimeError(f"{method} gave queens that attack each other")
    return Placement(positions, method, bound)


def upper_bound(cube: Cube, checkpoint: Checkpoint = carry_on) -> int:
    """Return a number of queens that no placement passes.

    A cube is n layers of one dimension fewer. It is also covered by cubes of side 2, which hold one queen each.
    """
    if cube.dimensions == 1:
        return 1
    if _can_be_searched(cube):
        return len(most_possible(cube, best_lattices(cube, checkpoint)[0].squares(cube), checkpoint))
    by_layers = cube.n * upper_bound(Cube(cube.n, cube.dimensions - 1), checkpoint)
    by_small_cubes: int = math.ceil(cube.n / 2) ** cube.dimensions
    return min(by_layers, by_small_cubes)


def cube_seconds(cube: Cube) -> float:
    """Estimate the CPU time of `most_queens`. If the walks meet the bound, as for n=4, it takes far less."""
    if _can_be_searched(cube):
        return LATTICE_SECONDS[cube.dimensions] + 5e-4 * 1.035**cube.size
    if fills_every_line(cube):
        return 0.002 + 1e-6 * cube.size
    return WORK * SECONDS_PER_WORK


def _can_be_searched(cube: Cube) -> bool:
    return cube.n <= LONGEST_SEARCHED_SIDE.get(cube.dimensions, 0)


def _best_walk(cube: Cube, lattices: list[Lattice], goal: int, seed: int, checkpoint: Checkpoint) -> Squares:
    """Make many walks, and return the best placement that any of them met.

    Each starts from one of the best lattices, mirrored at random, as their edges leave different room.
    """
    starts = [lattice for lattice in lattices if lattice.queens >= lattices[FEWEST_STARTS].queens]
    geometry = Geometry.of(cube)
    chance, rng = random.Random(seed), seeded_rng(seed)
    work = max(WORK_PER_WALK, WORK_PER_SQUARE * cube.size)
    best = lattices[0].squares(cube)
    for _ in range(WORK // work):
        mirrored = [chance.random() < 0.5 for _ in range(cube.dimensions)]
        start = chance.choice(starts).squares(cube, mirrored)
        best = max(best, improve(geometry, start, work, goal, rng, checkpoint), key=len)
        if len(best) >= goal:
            break
    return best
