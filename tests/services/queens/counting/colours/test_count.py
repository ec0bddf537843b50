import random
from itertools import pairwise

import numpy as np
import pytest

from services.kernels.compiled import kernel
from services.queens.board import Board
from services.queens.counting.backtracking import count_solutions
from services.queens.counting.colours.count import LARGEST_N, UnitCounter, count_units, unit_count
from services.queens.counting.colours.tallies import new_planes, restore, save_weighted
from services.queens.counting.colours.units import units_of
from tests.naive_queens import naive_solutions
from tests.published import SOLUTIONS

GUARD = 64


def count_all(board):
    return count_units(board, range(unit_count(board)))


def random_board(n, seed):
    """The fixed queens may clash, or stand on a blocked square."""
    chance = random.Random(seed)
    squares = list(np.ndindex(n, n))
    fixed = chance.sample(squares, chance.randint(0, min(n, 2)))
    blocked = chance.sample(squares, chance.randint(0, (n * n + 3) // 4))
    return Board(n, tuple(sorted(fixed)), tuple(sorted(blocked)))


def some_solution(n, chance):
    """Swap queens while that adds no attack, and start again when stuck."""

    def attacks(cols):
        return 2 * n - sum(len({col + sign * row for row, col in enumerate(cols)}) for sign in (1, -1))

    while True:
        cols = chance.sample(range(n), n)
        for _ in range(3000):
            first, second = chance.sample(range(n), 2)
            swapped = cols.copy()
            swapped[first], swapped[second] = cols[second], cols[first]
            cols = min(swapped, cols, key=attacks)
            if not attacks(cols):
                return list(enumerate(cols))


@pytest.mark.parametrize("n", range(1, 19))
def test_counts_match_the_published_ones(n):
    assert count_all(Board(n)) == SOLUTIONS[n]


@pytest.mark.parametrize("n", range(1, 9))
def test_constrained_boards_match_the_naive_twin(n):
    boards = [random_board(n, seed) for seed in range(15)]
    assert list(map(count_all, boards)) == [len(list(naive_solutions(board))) for board in boards]


@pytest.mark.parametrize("n", range(9, 17))
def test_constrained_boards_match_backtracking(n):
    boards = [random_board(n, seed) for seed in range(6)]
    counts = list(map(count_all, boards))
    assert counts == list(map(count_solutions, boards))
    assert any(counts)


@pytest.mark.parametrize("n", [26, 27, LARGEST_N])
@pytest.mark.parametrize("seed", range(3))
def test_the_largest_boards_match_backtracking_with_some_queens_fixed(n, seed):
    """The edge rows stay free, so that the searches use the highest bits."""
    chance = random.Random(seed)
    fixed = chance.sample(some_solution(n, chance)[2:-2], n - 16)
    board = Board(n, tuple(sorted(fixed)))
    assert count_all(board) == count_solutions(board) > 10


@pytest.mark.parametrize("n", [26, 27, LARGEST_N])
def test_the_largest_boards_match_backtracking_with_every_queen_free(n):
    """Each row and even column keeps the colour that it has in one solution, and some other squares are blocked."""
    chance = random.Random(n)
    queens = some_solution(n, chance)
    row_colours = {row: (row + col) % 2 for row, col in queens}
    col_colours = {col: (row + col) % 2 for row, col in queens}

    def is_open(row, col):
        colour = (row + col) % 2
        return colour == row_colours[row] and (col % 2 or colour == col_colours[col]) and chance.random() < 0.75

    board = Board(n, blocked=tuple(square for square in np.ndindex(n, n) if not (square in queens or is_open(*square))))
    assert count_all(board) == count_solutions(board) > 10


@pytest.mark.parametrize("square", [(0, 0), (0, 1)])
def test_a_board_with_one_colour_blocked_has_no_solution(square):
    blocked = tuple((row, col) for row, col in np.ndindex(9, 9) if (row + col) % 2 == sum(square))
    assert count_all(Board(9, blocked=blocked)) == 0


@pytest.mark.parametrize("board", [Board(14), Board(15), Board(14, blocked=((3, 4),))])
def test_units_add_up_in_any_order_and_any_cuts(board):
    chance = random.Random(board.n)
    numbers = chance.sample(range(unit_count(board)), unit_count(board))
    cuts = [0, *sorted(chance.choices(range(len(numbers)), k=4)), len(numbers)]
    assert sum(count_units(board, numbers[start:stop]) for start, stop in pairwise(cuts)) == count_solutions(board)


def test_a_tally_comes_back_whatever_the_size_of_its_counts():
    @kernel
    def round_trip(tally, weights, planes):
        used = save_weighted(tally, weights, planes, 1)
        left_over = tally.sum()
        restore(tally, planes, 1, used)
        return used, left_over

    for used, most in enumerate([255, 65_535, 2**24 - 1, 2**32 - 1], start=1):
        counts = np.linspace(0, most // 3, 32).astype(np.uint32)
        tally = counts.copy()
        assert round_trip(tally, np.full(32, 3, np.uint32), new_planes(2, 32)) == (used, 0)
        assert tally.tolist() == (3 * counts).tolist()


def test_the_array_of_placements_grows_with_need_and_is_never_overrun(monkeypatch):
    board, arrays = Board(24), []
    units = units_of(board)
    expected = UnitCounter(board.n, units, room=2**22).count(units[1], lambda: None)

    def guarded(count, dtype):
        arrays.append(np.full(count + 2 * GUARD, 7, dtype))
        return arrays[-1][GUARD:-GUARD]

    monkeypatch.setattr("services.queens.counting.colours.placements.aligned", guarded)
    for room in range(512, 1024, 96):
        assert UnitCounter(board.n, units, room).count(units[1], lambda: None) == expected > 0
    assert max(map(len, arrays)) > 3 * 2**15
    assert all((array[:GUARD] == 7).all() and (array[-GUARD:] == 7).all() for array in arrays)


def test_a_large_count_stops_at_a_checkpoint_within_its_first_unit():
    calls = iter(range(3))

    def stop_soon():
        if next(calls, None) is None:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        count_units(Board(LARGEST_N), [1], stop_soon)
