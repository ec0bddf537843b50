from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from services.core.checkpoint import carry_on
from services.queens.board import Board
from services.queens.torus import listing, search
from services.queens.torus.counting import count_by_search, search_units
from services.queens.torus.estimates import estimate_torus
from services.queens.torus.listing import solutions_in_order
from services.queens.torus.polya import has_solution, linear_solution
from services.queens.torus.solving import solve_torus
from services.queens.torus.verification import obeying, verified
from tests.naive_queens import naive_solutions
from tests.published import TORUS_SOLUTIONS


@st.composite
def small_tori(draw):
    n = draw(st.sampled_from([7, 11, 5, 1, 4, 9]))
    squares = st.tuples(st.integers(0, n - 1), st.integers(0, n - 1))
    fixed = draw(st.sets(squares, min_size=n // 8, max_size=2))
    return Board(n, tuple(sorted(fixed)), tuple(sorted(draw(st.sets(squares, max_size=n)))), torus=True)


def listed(board, pieces=1, first_half=False):
    found = (solutions_in_order(board, piece, pieces, carry_on, first_half) for piece in range(pieces))
    return [solution for piece in found for solutions in piece for solution in solutions.tolist()]


def counted(board):
    return count_by_search(board, range(search_units(board)), carry_on)


@given(small_tori(), st.sampled_from([1, 3, 50]), st.integers(0, 200))
def test_lists_counts_and_verdicts_match_the_naive_search(board, pieces, seed):
    expected = list(naive_solutions(board))
    assert listed(board, pieces) == expected
    assert counted(board) == estimate_torus(board).solutions == len(expected)
    found = solve_torus(board, "backtracking", seed, carry_on).columns
    assert (found.tolist() in expected) if expected else (found is None)


@pytest.mark.parametrize("n", range(1, 19))
def test_counts_match_the_published_ones(n):
    assert counted(Board(n, torus=True)) == TORUS_SOLUTIONS[n]


def test_polyas_theorem_agrees_with_the_published_counts():
    assert {n: has_solution(n) for n in TORUS_SOLUTIONS} == {n: count > 0 for n, count in TORUS_SOLUTIONS.items()}


@pytest.mark.parametrize("n", [5, 7, 13])
def test_the_first_half_and_its_mirror_image_are_the_whole_list(n):
    board = Board(n, torus=True)
    half = listed(board, pieces=9, first_half=True)
    assert half + [[n - 1 - col for col in solution] for solution in reversed(half)] == listed(board)


def test_a_list_of_many_small_trees_is_in_order():
    solutions = listed(Board(17, torus=True), pieces=3)
    assert len(solutions) == TORUS_SOLUTIONS[17]
    assert all(first < second for first, second in pairwise(solutions))


@pytest.mark.parametrize("free_rows", [0, 1, 18])
def test_the_largest_torus_is_completed(free_rows):
    solution = linear_solution(31, seed=5).tolist()
    board = Board(31, tuple(enumerate(solution))[free_rows:], torus=True)
    solutions = listed(board, pieces=4)
    assert solution in solutions
    assert len(solutions) == counted(board)


def test_a_search_that_is_often_interrupted_finds_the_same(monkeypatch):
    monkeypatch.setattr(search, "NODES_PER_CALL", 100)
    monkeypatch.setattr(search, "SOLUTIONS_PER_CALL", search.WIDTH + 1)
    assert counted(Board(13, torus=True)) == TORUS_SOLUTIONS[13]


@pytest.mark.parametrize("n", [19, 23, 29, 31])
def test_an_estimate_is_near_the_published_count(n):
    assert estimate_torus(Board(n, torus=True)).solutions == pytest.approx(TORUS_SOLUTIONS[n], rel=0.3)


@pytest.mark.parametrize("columns", [[0, 0, 0, 0, 0], [0, 1, 2, 3, 4], [4, 3, 2, 1, 0], [1, 3, 0, 2], [0, 2, 4, 1, 8]])
def test_the_verifier_refuses_what_is_no_solution(columns):
    with pytest.raises(RuntimeError):
        verified(np.array([columns], np.uint8))


@pytest.mark.parametrize("board", [Board(5, fixed=((1, 3),)), Board(5, blocked=((1, 2),))])
def test_the_verifier_refuses_a_solution_of_another_board(board):
    with pytest.raises(RuntimeError):
        obeying(board, np.array([[0, 2, 4, 1, 3]], np.uint8))


def test_a_tree_with_more_solutions_than_expected_is_sorted_in_pieces(monkeypatch):
    board = Board(11, torus=True)
    whole = listed(board)
    monkeypatch.setattr(listing, "MOST_SORTED", 5)
    assert max(map(len, solutions_in_order(board, 0, 1, carry_on))) <= 5
    assert listed(board) == whole
