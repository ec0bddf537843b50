"""Samples pass three tests of fairness, and each test fails for a sample that is not fair."""

import numpy as np
import pytest

from services.queens.monte_carlo.chain import Chain
from services.queens.monte_carlo.sampling import gap_visits
from tests.published import SOLUTIONS
from tests.uniformity import (
    SUSPICIOUS,
    by_job,
    by_local_search,
    by_one_chain,
    exact_shares,
    frequency_score,
    neighbour_score,
    square_score,
    start_score,
)

COUNT = 5000


@pytest.fixture(scope="module")
def sample_of_17():
    return by_job(17, COUNT)


@pytest.mark.parametrize(("n", "count"), [(4, 200), (6, 200), (8, COUNT), (10, COUNT)])
def test_every_solution_is_equally_frequent(n, count):
    assert abs(frequency_score(by_job(n, count), SOLUTIONS[n])) < SUSPICIOUS


@pytest.mark.parametrize("n", [8, 10])
def test_solutions_are_not_equally_frequent_by_local_search_or_with_a_short_gap(n):
    assert frequency_score(by_local_search(n, COUNT), SOLUTIONS[n]) > SUSPICIOUS
    assert frequency_score(by_one_chain(n, COUNT, gap=1), SOLUTIONS[n]) > SUSPICIOUS


def test_the_squares_match_the_occupancy_unless_the_gap_is_short(sample_of_17):
    shares = exact_shares(17)
    assert abs(square_score(sample_of_17, shares)) < SUSPICIOUS
    assert square_score(by_one_chain(17, COUNT, gap=5), shares) > SUSPICIOUS


def test_neighbours_share_no_more_queens_than_chance_unless_the_gap_is_short(sample_of_17):
    assert abs(neighbour_score(sample_of_17)) < SUSPICIOUS
    assert abs(neighbour_score(by_job(200, 500))) < SUSPICIOUS
    assert neighbour_score(by_one_chain(17, COUNT, gap=30)) > SUSPICIOUS
    assert neighbour_score(by_one_chain(200, 500, gap=150)) > SUSPICIOUS


def test_the_first_sample_is_like_later_ones_unless_the_gap_is_short():
    assert abs(start_score(300, chains=100, gap=gap_visits(300))) < SUSPICIOUS
    assert abs(start_score(300, chains=100, gap=1)) > SUSPICIOUS


def test_a_board_that_is_no_solution_is_never_given(monkeypatch):
    monkeypatch.setattr(Chain, "columns", lambda chain: np.arange(chain.n, dtype=np.uint32))
    with pytest.raises(RuntimeError, match="not a solution"):
        by_job(8, 1)
