"""Estimates a list of solutions, and cuts its search into shards.

A plan's details are `marks`: pairs of a position in the search, and the estimated work before it, counted in shards.
Between two marks the work is taken to be even.
"""

import math
from bisect import bisect_right
from fractions import Fraction
from functools import lru_cache

from services.kinds.kind import MOST_SHARDS, SHARD_SECONDS, Estimate, Plan
from services.queens.estimates import estimate_board
from services.queens.selection import Selection
from services.queens.survey import Stretch, survey, whole_stretch

STRETCHES = 6  # at least so many, unless the work is negligible
STRETCH_SOLUTIONS = 2**25  # bounds a shard's memory, however unevenly its stretch is filled
SHORTEST_SHARD_SECONDS = 0.04
MOST_SHARDS_WITH_LIMIT = 10**9  # they are made only as needed


@lru_cache(maxsize=4096)
def estimate_list(selection: Selection, limit: int | None) -> Estimate:
    solutions = estimate_board(selection.board).solutions
    if selection.unique:
        solutions = max(solutions / 8, min(solutions, 1))
    stored = solutions / 2 if selection.is_halved else solutions
    if limit is not None and limit < stored:
        stretches, stored = survey(selection.roots(), limit / STRETCHES, limit), limit
    else:
        stretches = [whole_stretch(root, Fraction(1)) for root in selection.roots()]
    seconds = sum(stretch.seconds for stretch in stretches)
    return Estimate(seconds, min(solutions, limit or math.inf), stored * _bytes_each(selection))


def plan_list(selection: Selection, limit: int | None, estimate: Estimate) -> Plan:
    roots, enough = selection.roots(), None if limit is None else limit + 1
    shard_seconds = _shard_seconds(estimate.cpu_seconds)
    if estimate.cpu_seconds <= shard_seconds:
        return Plan(details={"marks": [["0", "0"], [str(len(roots)), "1"]]})
    most_solutions = min(STRETCH_SOLUTIONS, (estimate.solutions or 0) / STRETCHES)
    stretches = survey(roots, most_solutions, 2 * (enough or math.inf))
    marks = _marks(stretches, len(roots), shard_seconds)
    shards = min(math.ceil(marks[-1][1]), MOST_SHARDS_WITH_LIMIT)
    return Plan(shards, shards, enough, {"marks": [[str(position), str(work)] for position, work in marks]})


def start_of(plan: Plan, shard: int) -> Fraction:
    """The position at which a shard starts, and the one before it stops."""
    marks = plan.details["marks"]
    if shard == plan.shards:
        return Fraction(marks[-1][0])
    after = bisect_right(marks, Fraction(shard), key=lambda mark: Fraction(mark[1]))
    (start, work_before), (stop, work_after) = (map(Fraction, mark) for mark in marks[after - 1 : after + 1])
    return start + (stop - start) * (shard - work_before) / (work_after - work_before)


def _marks(stretches: list[Stretch], end: int, shard_seconds: float) -> list[tuple[Fraction, Fraction]]:
    marks = [(Fraction(0), Fraction(0))]
    for stretch in stretches:
        work = Fraction(math.ceil(100 * stretch.seconds / shard_seconds) or 1, 100)
        marks.append((stretch.stop, marks[-1][1] + work))
    position, work = marks[-1]
    if position < end:  # a limit ended the survey; should the search get this far, it goes on at the same pace
        marks.append((Fraction(end), Fraction(math.ceil(work * end / position))))
    return marks


def _shard_seconds(seconds: float) -> float:
    """A short job gets short shards, so that no core waits long for the last one."""
    return max(min(SHARD_SECONDS, math.sqrt(seconds / 200)), SHORTEST_SHARD_SECONDS, seconds / MOST_SHARDS)


def _bytes_each(selection: Selection) -> float:
    return selection.board.n
