"""Finds out by a trial which puzzles the maker can make for a board, and at what cost.

The trial is seeded and is measured in nodes, so it comes out the same on every machine.
"""

from functools import cache, lru_cache
from typing import NamedTuple

from services.kernels.random_numbers import seeded_rng
from services.queens.puzzles.making import Criteria, PuzzleMaker

TRIAL_NODES = 2_000_000  # about a tenth of a second
ATTEMPT_NODES = 200  # as much time as an attempt spends outside its searches
FEWEST_SUCCESSES = 5  # fewer would say too little about the attempts that a puzzle needs
ENOUGH_SUCCESSES = 20
SELECTION_NODES = 5 * TRIAL_NODES  # a split keeps only one attempt in ten
SPLIT_NODES = 400  # as much time as it takes to find a solution's split
NODE_SECONDS = 50e-9


class Selection(NamedTuple):
    """What a trial met: the efforts of the puzzles that fit `split` and `given`, and how many were also in range."""

    efforts: list[int]
    successes: int
    nodes: int


def fewest_given(n: int) -> int:
    """Return the smallest `given` that the trial met often enough."""
    return _trial(n)[FEWEST_SUCCESSES - 1]


@lru_cache(256)
def try_selection(n: int, criteria: Criteria) -> Selection:
    """Make attempts until enough of them meet the criteria, or the trial's nodes are spent."""
    maker, rng = PuzzleMaker(n), seeded_rng(0)
    efforts, successes, nodes = [], 0, 0
    while nodes < SELECTION_NODES and successes < ENOUGH_SUCCESSES:
        attempt = maker.attempt(rng, criteria)
        nodes += attempt.nodes + (attempt.effort or 0) + ATTEMPT_NODES + (SPLIT_NODES if criteria.split else 0)
        if attempt.effort is not None:
            efforts.append(attempt.effort)
            successes += criteria.allows_effort(attempt.effort)
    return Selection(sorted(set(efforts)), successes, nodes)


def is_selective(criteria: Criteria) -> bool:
    return criteria != Criteria(criteria.given)


def puzzle_seconds(n: int, criteria: Criteria) -> float:
    """Estimate the CPU time for one puzzle, as fitted to real runs. The trials must have met the criteria."""
    if is_selective(criteria):
        selection = try_selection(n, criteria)
        return NODE_SECONDS * selection.nodes / selection.successes
    attempt_seconds = 10e-6 + (n * n * 0.1e-6)
    return 15e-6 + (attempt_seconds * _attempts(n, criteria.given))


def _attempts(n: int, given: int | None) -> float:
    if given is None:
        return 1
    outcomes = _trial(n)
    return len(outcomes) / sum(left <= given for left in outcomes)


@cache
def _trial(n: int) -> list[int]:
    """List the queens that each attempt left, the fewest first."""
    maker, rng = PuzzleMaker(n), seeded_rng(0)
    outcomes, nodes = [], 0
    while nodes < TRIAL_NODES:
        attempt = maker.attempt(rng, Criteria(given=0))
        outcomes.append(attempt.given)
        nodes += attempt.nodes + ATTEMPT_NODES
    return sorted(outcomes)
