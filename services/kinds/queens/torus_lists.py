"""Estimates the list of a torus's solutions, cuts it into shards, and lists one shard."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from services.core.checkpoint import Checkpoint
from services.kinds.kind import SHARD_SECONDS, Estimate, Plan
from services.queens.listing.selection import Selection
from services.queens.torus.estimates import estimate_torus
from services.queens.torus.listing import SMALL_TREE_SECONDS, solutions_in_order

SETUP_SECONDS = 0.001
BYTES_A_QUEEN = 0.2
MOST_SHARDS = 10**9  # they are made only as needed


def estimate_torus_list(selection: Selection, limit: int | None) -> Estimate:
    seconds = _whole_seconds(selection)
    solutions = estimate_torus(selection.board).solutions
    if solutions is None:
        return Estimate(SETUP_SECONDS + seconds, solutions=None)
    stored = solutions / 2 if selection.is_halved else solutions
    if limit is not None and limit < stored:
        seconds = min(seconds, (seconds * limit / stored) + SMALL_TREE_SECONDS)
        stored = limit
    listed = min(solutions, limit or solutions)
    return Estimate(SETUP_SECONDS + seconds, listed, stored * selection.board.n * BYTES_A_QUEEN)


def plan_torus_list(selection: Selection, limit: int | None, estimate: Estimate) -> Plan:
    """Cut the search into equal pieces. Solutions are spread so evenly on a torus that those are equal work."""
    shards = min(max(1, math.ceil(_whole_seconds(selection) / SHARD_SECONDS)), MOST_SHARDS)
    return Plan(shards, shards, None if limit is None else limit + 1)


def list_torus(selection: Selection, plan: Plan, shard: int, checkpoint: Checkpoint) -> Iterator[NDArray[np.uint8]]:
    for solutions in solutions_in_order(selection.board, shard, plan.shards, checkpoint, selection.is_halved):
        yield np.ascontiguousarray(solutions.T)


def _whole_seconds(selection: Selection) -> float:
    seconds = estimate_torus(selection.board).seconds
    return seconds / 2 if selection.is_halved else seconds
