import random
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.queens.board import Board
from services.queens.solving import complete_search, one_solution
from services.queens.solving.one_solution import find_one
from services.queens.solving.verification import is_solution
from tests.published import SOLUTIONS
from tests.searches import OutOfTurns, solves, stop_after


def attack(first, second):
    rise, run = first[0] - second[0], first[1] - second[1]
    return rise == 0 or run == 0 or abs(rise) == abs(run)


def naively_solvable(board):
    def extend(rows):
        return not rows or any(extend([safe_from([queen], row) for row in rows[1:]]) for queen in rows[0])

    def safe_from(queens, squares):
        return [square for square in squares if not any(attack(square, queen) for queen in queens)]

    free_rows = set(range(board.n)).difference(row for row, _ in board.fixed)
    rows = [{(row, col) for col in range(board.n)}.difference(board.blocked) for row in free_rows]
    return extend(sorted((safe_from(board.fixed, row) for row in rows), key=len))


def random_board(n, fixed, blocked_share, seed):
    chance, queens = random.Random(seed), []
    for _ in range(20 * n):
        square = chance.randrange(n), chance.randrange(n)
        if len(queens) < fixed and not any(attack(square, queen) for queen in queens):
            queens.append(square)
    squares = ((row, col) for row in range(n if blocked_share else 0) for col in range(n))
    blocked = {square for square in squares if chance.random() < blocked_share}.difference(queens)
    return Board(n, tuple(sorted(queens)), tuple(sorted(blocked)))


small_boards = st.builds(
    random_board, st.integers(1, 10), st.integers(0, 3), st.sampled_from([0, 0.1, 0.3, 0.5]), st.integers(0, 10**6)
)


def test_construction_solves_every_remainder():
    for n in [1, *range(4, 200)]:
        assert solves(Board(n), find_one(Board(n), "construction").columns)


@pytest.mark.parametrize("method", ["local_search", "backtracking"])
@pytest.mark.parametrize("n", [1, *range(4, 13), 63, 64, 65, 129, 1000])
def test_a_search_solves_an_open_board_from_any_seed(method, n):
    for seed in (0, 1, 2, 2**64 - 1):
        assert solves(Board(n), find_one(Board(n), method, seed).columns)


@pytest.mark.parametrize("n", range(1, 10))
def test_verdicts_on_open_boards_are_the_published_ones(n):
    assert (find_one(Board(n)).columns is not None) == (SOLUTIONS[n] > 0)


@settings(max_examples=400)
@given(small_boards, st.integers(0, 99))
def test_verdicts_match_a_naive_search(board, seed):
    solvable = naively_solvable(board)
    for method in ["auto", "backtracking"] + ["local_search"] * solvable:
        columns = find_one(board, method, seed, stop_after(10_000)).columns
        assert solves(board, columns) if solvable else columns is None


@pytest.mark.parametrize("seed", range(12))
def test_verdicts_match_a_naive_search_on_large_boards_that_are_nearly_full(seed):
    full = list(enumerate(find_one(Board(150), "local_search", seed).columns.tolist()))
    random.Random(seed).shuffle(full)
    board = Board(150, tuple(sorted(full[14:])), tuple(full[: seed % 2]))
    assert (find_one(board, "backtracking").columns is not None) == naively_solvable(board)


def test_a_search_of_more_rows_than_a_word_has_bits_can_be_exhausted():
    crowded_rows, their_columns = (3, 70, 90), (10, 80)
    blocked = tuple((row, col) for row in crowded_rows for col in range(100) if col not in their_columns)
    assert find_one(Board(100, blocked=blocked), "backtracking").columns is None


def test_a_search_that_keeps_starting_again_still_ends(monkeypatch):
    monkeypatch.setattr(complete_search, "HOPELESS_SHARE", 2)
    monkeypatch.setattr("services.queens.solving.partial_board.MOST_WORK_PER_STEP", 20)
    for seed in range(20):
        board = random_board(10, 0, 0.55, seed)
        assert (find_one(board, "backtracking").columns is not None) == naively_solvable(board)


@pytest.mark.parametrize("method", ["auto", "local_search", "backtracking"])
@pytest.mark.parametrize(
    "board", [random_board(400, 200, 0, 1), random_board(150, 0, 0.7, 1)], ids=["fixed", "blocked"]
)
def test_loose_boards_are_completed(board, method):
    assert solves(board, find_one(board, method, 0, stop_after(2000)).columns)


def test_local_search_shuffles_a_large_board_in_runs():
    board = Board(50_001)
    assert solves(board, find_one(board, "local_search").columns.tolist())


@pytest.mark.parametrize("board", [Board(4, fixed=((0, 0),)), Board(1, blocked=((0, 0),)), Board(3)])
def test_local_search_never_says_that_there_is_no_solution(board):
    with pytest.raises(OutOfTurns):
        find_one(board, "local_search", 0, stop_after(200))


@pytest.mark.parametrize("board", [Board(10_000_000), Board(10_000, fixed=((0, 0),))], ids=["open", "fixed"])
def test_a_long_search_can_be_stopped_early(board):
    with pytest.raises(OutOfTurns):
        find_one(board, "local_search", 0, stop_after(3))


@pytest.mark.parametrize(
    ("method", "columns"),
    [
        ("local_search", [1, 3, 8, 10, 4, 9, 5, 0, 11, 6, 2, 7]),
        ("backtracking", [5, 1, 11, 7, 2, 6, 8, 10, 0, 3, 9, 4]),
        ("qs1", [7, 11, 3, 8, 0, 4, 10, 1, 6, 9, 5, 2]),
        ("qs2", [9, 2, 8, 5, 11, 1, 6, 0, 3, 7, 4, 10]),
        ("qs3", [9, 2, 8, 5, 11, 1, 6, 0, 3, 7, 4, 10]),
        ("qs4", [9, 7, 1, 4, 11, 0, 6, 10, 5, 2, 8, 3]),
        ("genetic", [5, 3, 1, 7, 10, 2, 0, 8, 11, 4, 6, 9]),
    ],
)
def test_a_seed_gives_the_same_board_on_every_machine(method, columns):
    assert find_one(Board(12), method, 7).columns.tolist() == columns
    assert find_one(Board(12), method, 8).columns.tolist() != columns


def test_a_wrong_answer_is_never_given(monkeypatch):
    monkeypatch.setattr(one_solution, "construct", lambda n: np.arange(n, dtype=np.uint32))
    with pytest.raises(RuntimeError, match="not a solution"):
        find_one(Board(8))


@pytest.mark.parametrize("board", [Board(5), Board(5, fixed=((0, 1),)), Board(5, blocked=((2, 2),))])
def test_verification_matches_a_comparison_of_all_pairs(board):
    for columns in [*permutations(range(6), 5), (0, 2, 4, 1, 0), (1, 3, 0, 2)]:
        queens = list(enumerate(columns))
        expected = solves(board, columns) and not any(attack(*pair) for pair in combinations(queens, 2))
        assert is_solution(board, np.array(columns, np.uint32)) == expected
