"""`tiling.solve`: one tiling of a board, or the reason that there is none."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from services.core.checkpoint import Checkpoint
from services.core.limits import Limits
from services.kinds.kind import Estimate, Json, Kind, Output, Plan, Stored
from services.kinds.stored_result import StoredResult
from services.kinds.tiling.request import TilingRequest, board_spec, board_title, enforce_sweep_limits
from services.kinds.wording import Wording, counted
from services.results.codecs import board_block
from services.results.tiled_board import TiledBoard
from services.storage.chunk import Chunks
from services.tiling.blocks import Bands, Layout
from services.tiling.board import Board
from services.tiling.solving.obstacles import Obstacle, find_obstacle
from services.tiling.solving.reasons import reason
from services.tiling.solving.search import search_seconds
from services.tiling.solving.solve import Method, method_for, solve

SECONDS_A_SQUARE = 0.7e-9
BYTES_A_SQUARE = {"recursion": 0.06, "strips": 0.002, "search": 1.5}


class TilingSolveRequest(TilingRequest):
    """Cover a board with L-shaped tiles of three squares."""

    kind: Literal["tiling.solve"]


class TilingSolveResult(BaseModel):
    solvable: bool
    tiles: int = Field(description="They are numbered from 1. An impossible board has none.")
    method: Method
    reason: str | None = Field(description="Why the board is impossible.")


def _job_title(problem: Board) -> str:
    return board_title("Tile", problem)


def _headline(problem: Board, result: Json) -> str:
    return counted(result["tiles"], "tile") if result["solvable"] else "No tiling"


def _open(problem: Board, summary: Json, chunks: Chunks) -> TiledBoard | None:
    """Open the stored tiling. An impossible board has none."""
    return TiledBoard(_layout_from(summary["layout"]), chunks, problem) if "layout" in summary else None


class TilingSolve(Kind[TilingSolveRequest, Board]):
    name = "tiling.solve"
    request_type = TilingSolveRequest
    problem_type = Board
    result_type = TilingSolveResult
    examples = ({"size": 8, "missing": [0, 1]},)
    wording = Wording("Tile a board", _job_title, _headline)
    stored = StoredResult(["board", "tiles"], _open)

    def problem(self, request: TilingSolveRequest, limits: Limits) -> Board:
        board = request.board()
        limits.enforce("max_tiling_squares", board.rows * board.cols, "The number of squares", request.size_pointer)
        if method_for(board) == "search":
            enforce_sweep_limits(board, limits, "With several squares missing", "/missing")
        return board

    def spec(self, problem: Board, base: int) -> Json:
        return board_spec(problem, base)

    def estimate(self, problem: Board) -> Estimate:
        method, squares = method_for(problem), problem.rows * problem.cols
        if method != "search" and find_obstacle(problem):
            return Estimate(0, solutions=0)
        seconds = search_seconds(problem) if method == "search" else squares * SECONDS_A_SQUARE
        return Estimate(seconds, 1, squares * BYTES_A_SQUARE[method])

    def plan(self, problem: Board, estimate: Estimate) -> Plan:
        if method_for(problem) == "search" or isinstance(tiling := solve(problem), Obstacle):
            return Plan()
        return Plan.spread(tiling.layout.blocks, estimate)

    def run(self, problem: Board, plan: Plan, shard: int, checkpoint: Checkpoint) -> Output:
        tiling = solve(problem, checkpoint)
        if isinstance(tiling, Obstacle):
            return Output({"obstacle": tiling._asdict()})
        chunks = []
        for index in plan.units_of(shard):
            checkpoint()
            chunks.append(board_block.encode(tiling.block(index)))
        return Output({"layout": _layout_fields(tiling.layout)}, chunks)

    def merge(self, problem: Board, subtotals: Sequence[Json], stored: Stored) -> Json:
        return {"method": method_for(problem), **subtotals[0]}

    def result(self, problem: Board, summary: Json, base: int) -> Json:
        why_not = reason(problem, Obstacle(**summary["obstacle"]), base) if "obstacle" in summary else None
        tiles = 0 if why_not else problem.squares_to_cover // 3
        return {"solvable": not why_not, "tiles": tiles, "method": summary["method"], "reason": why_not}


def _layout_fields(layout: Layout) -> Json:
    return {"rows": layout.rows._asdict(), "cols": layout.cols._asdict(), "by_quadrants": layout.by_quadrants}


def _layout_from(fields: Json) -> Layout:
    return Layout(Bands(**fields["rows"]), Bands(**fields["cols"]), fields["by_quadrants"])


KIND = TilingSolve()
