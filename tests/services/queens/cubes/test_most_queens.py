import random
from itertools import combinations, product

import numpy as np
import pytest

from services.core.checkpoint import carry_on
from services.queens.cubes import most_queens as module
from services.queens.cubes.complete_search import most_possible
from services.queens.cubes.cube import Cube
from services.queens.cubes.lattices import best_lattices
from services.queens.cubes.most_queens import most_queens, upper_bound
from services.queens.cubes.verification import is_placement
from tests.published import CUBE_QUEENS, HYPERCUBE_QUEENS
from tests.searches import OutOfTurns, are_safe_in_cube, attack_in_cube, stop_after

PUBLISHED = {Cube(n, 3): queens for n, queens in CUBE_QUEENS.items()}
PUBLISHED |= {Cube(n, 4): queens for n, queens in HYPERCUBE_QUEENS.items()}
NO_QUEENS = np.empty(0, np.int64)


@pytest.fixture
def few_walks(monkeypatch):
    """The first few of the walks that a job makes."""
    monkeypatch.setattr(module, "WORK", 8 * module.WORK_PER_WALK)


def naive_most(squares):
    if not squares:
        return 0
    first, *others = squares
    return max(naive_most(others), 1 + naive_most([other for other in others if not attack_in_cube(first, other)]))


@pytest.mark.parametrize("cube", PUBLISHED, ids=str)
def test_the_published_numbers_are_reached_and_no_bound_denies_them(cube, few_walks):
    placement = most_queens(cube)
    assert len(placement.positions) == PUBLISHED[cube] <= placement.upper_bound
    assert are_safe_in_cube(placement.positions.tolist())


def test_the_bound_proves_only_some_cubes():
    proved = [cube for cube in PUBLISHED if upper_bound(cube) == PUBLISHED[cube]]
    assert proved == [Cube(n, 3) for n in (1, 2, 3, 4, 5, 11, 13)] + [Cube(n, 4) for n in (1, 2, 3, 4)]


@pytest.mark.parametrize("cube", [Cube(3, 2), Cube(5, 2), Cube(3, 3), Cube(2, 6)], ids=str)
def test_a_complete_search_matches_a_naive_one(cube):
    squares = list(product(range(cube.n), repeat=cube.dimensions))
    assert len(most_possible(cube, NO_QUEENS, carry_on)) == naive_most(squares)


@pytest.mark.parametrize("cube", [Cube(4, 3), Cube(5, 3), Cube(3, 4)], ids=str)
def test_a_complete_search_needs_no_good_start(cube):
    positions = cube.positions(most_possible(cube, NO_QUEENS, carry_on))
    assert len(positions) == PUBLISHED[cube]
    assert are_safe_in_cube(positions.tolist())


@pytest.mark.parametrize("cube", [Cube(7, 3), Cube(14, 3), Cube(4, 4), Cube(3, 5), Cube(3, 6)], ids=str)
def test_any_lattice_is_safe_and_has_the_queens_that_it_claims(cube):
    chance = random.Random(1)
    for lattice in chance.sample(best_lattices(cube, carry_on), 10):
        mirrored = [chance.random() < 0.5 for _ in range(cube.dimensions)]
        positions = cube.positions(lattice.squares(cube, mirrored)).tolist()
        assert len(positions) == lattice.queens
        assert are_safe_in_cube(positions)


def test_local_search_adds_queens_round_a_lattice(few_walks):
    placement = most_queens(Cube(14, 3))
    assert placement.method == "local_search"
    assert len(placement.positions) > 13**2
    assert are_safe_in_cube(placement.positions.tolist())


def test_a_seed_gives_the_same_placement(few_walks):
    first, again, other = (most_queens(Cube(6, 3), seed).positions.tolist() for seed in (1, 1, 2**64 - 1))
    assert first == again != other


def test_verification_matches_the_rule_for_every_pair():
    cube = Cube(4, 3)
    for pair in combinations(product(range(4), repeat=3), 2):
        assert is_placement(cube, np.array(pair)) != attack_in_cube(*pair)
    for wrong in [[0, 0, 4]], [[0, -1, 0]], [[0, 0]], [[1, 1, 1], [1, 1, 1]], [[0, 0, 0], [0, 1, 2], [3, 3, 3]]:
        assert not is_placement(cube, np.array(wrong))


def test_a_wrong_answer_is_never_given(monkeypatch):
    monkeypatch.setattr(module, "most_possible", lambda *_: np.arange(5))
    with pytest.raises(RuntimeError, match="attack"):
        most_queens(Cube(3, 3))


@pytest.mark.parametrize("cube", [Cube(6, 3), Cube(8, 6)], ids=str)
def test_a_long_search_can_be_stopped(cube):
    with pytest.raises(OutOfTurns):
        most_queens(cube, 0, stop_after(100))


def test_a_complete_search_can_be_stopped():
    with pytest.raises(OutOfTurns):
        most_possible(Cube(6, 3), NO_QUEENS, stop_after(3))
