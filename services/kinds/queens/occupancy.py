"""`queens.occupancy`: how many of a board's solutions have a queen on each square."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from services.core.checkpoint import Checkpoint
from services.core.limits import Limits
from services.kinds.kind import Estimate, Json, Kind, Output, Plan, Stored
from services.kinds.queens.list_methods import listing_method
from services.kinds.queens.request import BoardRequest, board_spec, board_title, evident_reason
from services.kinds.stored_result import StoredResult
from services.kinds.wording import Wording, count_headline
from services.queens.board import Board
from services.queens.listing.selection import Selection
from services.queens.occupancy.anchors import Anchored, weighted_tally, with_images
from services.queens.occupancy.heat_map import Occupancy
from services.queens.occupancy.tally import solutions_in, tally
from services.queens.search.estimates import estimate_board
from services.storage.chunk import Chunks


class OccupancyRequest(BoardRequest):
    """Count the solutions through each square, without storing them."""

    kind: Literal["queens.occupancy"]


class OccupancyResult(BaseModel):
    count: int = Field(description="All the solutions. Each row and each column of `cells` adds up to it.")
    cells: list[list[int]] = Field(description="Row by row, the solutions that have a queen on each square.")
    reason: str | None = Field(default=None, description="Why there is no solution, if that needs no search.")


def _job_title(problem: Board) -> str:
    return board_title("Occupancy of", problem)


def _open(problem: Board, summary: Json, chunks: Chunks) -> Occupancy:
    return Occupancy(problem, np.array(summary["cells"], np.int64))


def _selection(problem: Board) -> Selection:
    """Choose the solutions to search for. An open board needs only some, as the rest are their images."""
    return Anchored(problem) if problem.is_open and not problem.torus else Selection(problem)


class QueensOccupancy(Kind[OccupancyRequest, Board]):
    name = "queens.occupancy"
    request_type = OccupancyRequest
    problem_type = Board
    result_type = OccupancyResult
    examples = ({"n": 8},)
    wording = Wording("Map where queens stand", _job_title, count_headline("solution"))
    stored = StoredResult(["occupancy"], _open)
    default_method = "backtracking"
    plan_version = 2

    def problem(self, request: OccupancyRequest, limits: Limits) -> Board:
        limits.enforce("max_search_n", request.n, "For an occupancy, n", "/n")
        return request.board()

    def spec(self, problem: Board, base: int) -> Json:
        return board_spec(problem, base)

    def estimate(self, problem: Board) -> Estimate:
        """Estimate it as a list, as the tally takes about as long as a list's encoding."""
        selection = _selection(problem)
        estimate = listing_method(problem).estimate(selection, None)._replace(stored_bytes=0)
        if isinstance(selection, Anchored) and estimate.solutions:
            return estimate._replace(solutions=estimate_board(problem).solutions)
        return estimate

    def plan(self, problem: Board, estimate: Estimate) -> Plan:
        return listing_method(problem).plan(_selection(problem), None, estimate)

    def run(self, problem: Board, plan: Plan, shard: int, checkpoint: Checkpoint) -> Output:
        selection = _selection(problem)
        pieces = listing_method(problem).pieces(selection, plan, shard, checkpoint)
        add_up = weighted_tally if isinstance(selection, Anchored) else tally
        return Output({"cells": add_up(problem.n, pieces).tolist()})

    def merge(self, problem: Board, subtotals: Sequence[Json], stored: Stored) -> Json:
        cells = np.zeros((problem.n, problem.n), np.int64)
        for subtotal in subtotals:
            cells += subtotal["cells"]
        selection = _selection(problem)
        if isinstance(selection, Anchored):
            cells = with_images(cells)
        elif selection.is_halved:
            cells = cells + np.fliplr(cells)
        if problem.is_open and not np.array_equal(cells, cells.T):
            raise ValueError("the occupancy of an open board is not symmetric")
        return {"count": solutions_in(cells), "cells": cells.tolist()}

    def result(self, problem: Board, summary: Json, base: int) -> Json:
        reason = evident_reason(problem, base)
        return summary | {"reason": reason} if reason else summary


KIND = QueensOccupancy()
