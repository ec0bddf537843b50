"""`queens.approximate`, against exact counts and published estimates."""

from decimal import Decimal
from statistics import mean, stdev

import pytest

from services.kinds.in_memory import solve_in_memory
from services.kinds.kind import Plan
from services.kinds.queens.approximate import KIND, ApproximateProblem
from tests.published import ESTIMATED_SOLUTIONS, SOLUTIONS


def approximate(n, relative_error, seed=0):
    return solve_in_memory(KIND, {"n": n, "relative_error": relative_error, "seed": seed}).result


def errors_off(result, truth):
    estimate = 10 ** result["log10_count"]
    return (estimate - truth) / (estimate * result["relative_error"])


def test_the_errors_are_as_large_as_they_are_said_to_be():
    """benchmarks/approximate.py does the same with many more jobs."""
    sizes = [*range(8, 28)] * 4
    scores = [errors_off(approximate(n, 0.05, seed), SOLUTIONS[n]) for seed, n in enumerate(sizes)]
    assert abs(mean(scores)) < 0.35
    assert 0.75 < stdev(scores) < 1.25


@pytest.mark.parametrize(("n", "truth"), [*((n, SOLUTIONS[n]) for n in range(4, 8)), *ESTIMATED_SOLUTIONS.items()])
def test_it_reaches_the_error_that_was_asked_and_agrees_with_the_published_figure(n, truth):
    result = approximate(n, 0.02)
    assert result["relative_error"] < 0.02
    assert abs(errors_off(result, truth)) < 3


@pytest.mark.parametrize(
    ("n", "log10_count", "headline"), [(1, 0, "1 solution"), (2, None, "0 solutions"), (3, None, "0 solutions")]
)
def test_the_smallest_boards_have_no_error(n, log10_count, headline):
    result = approximate(n, 1e-6)
    assert (result["log10_count"], result["count_text"]) == (log10_count, str(SOLUTIONS[n]))
    assert (result["relative_error"], "reason" in result) == (0, n > 1)
    assert KIND.wording.headline(None, result) == headline


def test_a_seed_gives_one_answer_on_every_machine_however_the_runs_are_shared_out(monkeypatch):
    result = approximate(20, 0.05, seed=7)
    assert (result["log10_count"], result["relative_error"]) == (10.576512226104574, 0.02449696217569838)
    assert approximate(20, 0.05, seed=8) != result
    monkeypatch.setattr(type(KIND), "plan", lambda kind, problem, estimate: Plan(problem.runs, shards=7))
    assert approximate(20, 0.05, seed=7) == result


@pytest.mark.parametrize(
    ("estimate", "relative_error", "text"),
    [
        ("2.392345e117", 0.01, "2.39e117"),
        ("2.392345e117", 0.001, "2.392e117"),
        ("1.094321e2158", 0.1, "1.1e2158"),
        ("92.0123", 0.01, "9.20e1"),
        ("9.996e30", 0.005, "1.00e31"),
        ("2.0004", 0.02, "2.00e0"),
    ],
)
def test_the_text_stops_at_the_first_digit_of_the_error(estimate, relative_error, text):
    summary = {"mean": estimate, "relative_error": relative_error, "runs": 100, "effective_runs": 90.0}
    result = KIND.result(ApproximateProblem(100, relative_error, 0), summary, base=0)
    assert result["count_text"] == text
    assert result["log10_count"] == float(Decimal(estimate).log10())
