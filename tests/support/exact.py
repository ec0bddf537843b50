"""Judges the answers to the rigged jobs."""

from functools import cache

from services.queens.board import Board
from tests.naive_queens import naive_solutions
from tests.published import SOLUTIONS


@cache
def _all_solutions(n):
    return list(naive_solutions(Board(n)))


def assert_exact(read, job):
    """The published count and, for a list, every solution once and in order. `read` gets a path's JSON."""
    job = read(job["links"]["self"])
    assert job["state"] == "succeeded", job
    n = job["spec"]["n"]
    assert job["result"]["count"] == SOLUTIONS[n]
    if job["kind"] == "queens.enumerate":
        assert read(f"/v1/jobs/{job['id']}/solutions", limit=SOLUTIONS[n] + 1)["solutions"] == _all_solutions(n)
