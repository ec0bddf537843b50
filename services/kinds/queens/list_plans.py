"""Estimates the list of a flat board's solutions, cuts it into shards, and lists one shard.

A plan's details are `marks`: pairs of a position in the search, and the estimated work before it, counted in shards.
Between two marks the work is taken to be even.
"""

import math
from bisect import bisect_right
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from services.core.checkpoint import Checkpoint
from services.kinds.kind import MOST_SHARDS, SHARD_SECONDS, Estimate, Plan
from services.queens.listing.selection import Selection
from services.queens.listing.survey import NEGLIGIBLE_SECONDS, Stretch, cost_of, survey
from services.queens.search.estimates import estimate_board

SETUP_SECONDS = 0.001
ROOT_SECONDS = 0.0002  # to set up the search of one more tree
FILTER_SECONDS = 100e-9  # for each representative, to tell it from the other solutions found

STRETCH_SOLUTIONS = 2**25  # bounds a shard's size, however unevenly its stretch is filled
MOST_FULL_STRETCHES = 256  # past so many they grow instead, as the API estimates each while a request waits
SHORTEST_SHARD_SECONDS = 0.04
MOST_SHARDS_WITH_LIMIT = 10**9  # they are made only as needed


@lru_cache(maxsize=4096)
def estimate_list(selection: Selection, limit: int | None) -> Estimate:
    roots = selection.roots()
    costs = [cost_of(selection, root) for root in roots]
    seconds = sum(cost.seconds for cost in costs)
    if limit is not None and seconds > NEGLIGIBLE_SECONDS:
        seconds = sum(stretch.seconds for stretch in survey(selection, limit, limit))
    seconds += SETUP_SECONDS + (len(roots) * ROOT_SECONDS)
    found = sum(cost.solutions for cost in costs)
    if not found and any(cost.has_died_out for cost in costs):
        return Estimate(seconds + max(cost.unseen_seconds for cost in costs), solutions=None)
    if selection.unique and not selection.unchanged_by:
        found = math.ceil(estimate_board(selection.board).solutions / 8)
    most = limit or math.inf
    stored = min(found, most)
    solutions = min(2 * found, most) if selection.is_halved else stored
    if selection.unique:
        seconds += stored * FILTER_SECONDS
    return Estimate(seconds, solutions, _stored_bytes(selection, stored))


def plan_list(selection: Selection, limit: int | None, estimate: Estimate) -> Plan:
    roots = selection.roots()
    enough = None if limit is None else limit + 1
    shard_seconds = _shard_seconds(estimate.cpu_seconds)
    if estimate.cpu_seconds <= shard_seconds:
        return Plan(details={"marks": [["0", "0"], [str(len(roots)), "1"]]})
    expected = estimate.solutions or 0
    most_each = max(STRETCH_SOLUTIONS, expected / MOST_FULL_STRETCHES)
    stretches = survey(selection, expected, 2 * (enough or math.inf), most_each)
    if estimate.solutions is None:
        stretches = _lengthened(stretches, estimate.cpu_seconds)
    marks = _marks(stretches, shard_seconds)
    position, work = marks[-1]
    if position < len(roots):  # the limit ended the survey; a search that gets this far goes on at about the same pace
        at_this_pace = float(work * len(roots) / position)
        whole_list = estimate_list(selection, None).cpu_seconds / shard_seconds
        marks.append((Fraction(len(roots)), work + math.ceil(min(at_this_pace, whole_list))))
    shards = min(math.ceil(marks[-1][1]), MOST_SHARDS_WITH_LIMIT)
    return Plan(shards, shards, enough, {"marks": [[str(position), str(work)] for position, work in marks]})


def list_shard(selection: Selection, plan: Plan, shard: int, checkpoint: Checkpoint) -> Iterator[NDArray[np.uint8]]:
    return selection.pieces(start_of(plan, shard), start_of(plan, shard + 1), checkpoint)


def start_of(plan: Plan, shard: int) -> Fraction:
    """Return the position at which a shard starts, and the one before it stops."""
    marks = plan.details["marks"]
    if shard == plan.shards:
        return Fraction(marks[-1][0])
    after = bisect_right(marks, Fraction(shard), key=lambda mark: Fraction(mark[1]))
    (start, work_before), (stop, work_after) = (map(Fraction, mark) for mark in marks[after - 1 : after + 1])
    share = (shard - work_before) / (work_after - work_before)
    return start + (share * (stop - start))


def _lengthened(stretches: list[Stretch], seconds: float) -> list[Stretch]:
    """Work that the survey did not see may lie anywhere, so each stretch gets an equal share."""
    unseen = max(0, seconds - sum(stretch.seconds for stretch in stretches))
    return [stretch._replace(seconds=stretch.seconds + (unseen / len(stretches))) for stretch in stretches]


def _marks(stretches: list[Stretch], shard_seconds: float) -> list[tuple[Fraction, Fraction]]:
    marks = [(Fraction(0), Fraction(0))]
    for stretch in stretches:
        work = Fraction(math.ceil(100 * stretch.seconds / shard_seconds) or 1, 100)
        marks.append((stretch.stop, marks[-1][1] + work))
    return marks


def _shard_seconds(seconds: float) -> float:
    """Choose how long a shard should take.

    A short job gets short shards, so that no core waits long for the last one.
    """
    return max(min(SHARD_SECONDS, math.sqrt(seconds / 100)), SHORTEST_SHARD_SECONDS, seconds / MOST_SHARDS)


def _stored_bytes(selection: Selection, solutions: float) -> float:
    """Fitted to real lists. The codec knows nothing of constraints, so it pays for choices that they rule out."""
    board = selection.board
    on_an_open_board = 0.2 * board.n if selection.unchanged_by else 0.6 + (0.05 * board.n)
    for_constraints = (0.012 * board.n * len(board.fixed)) + (0.2 * len(board.blocked) / board.n)
    first_chunk = min(solutions, 1) * (20 + board.n)
    return first_chunk + (solutions * (on_an_open_board + for_constraints))
