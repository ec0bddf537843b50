"""`tiling.solve`: one tiling of a board, or the reason that there is none."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from services.checkpoint import Checkpoint
from services.errors import NotFound
from services.kinds.kind import Estimate, Json, Kind, Output, Plan, Stored
from services.kinds.tiling_board import TilingRequest, board_spec, enforce_sweep_limits
from services.limits import Limits
from services.storage.chunk import Chunks
from services.storage.codecs import board_block
from services.storage.tiled_board import TiledBoard
from services.tiling.blocks import Bands, Layout
from services.tiling.board import Board
from services.tiling.obstacles import Cause, Obstacle, find_obstacle
from services.tiling.reasons import reason
from services.tiling.search import search_seconds
from services.tiling.solve import Method, method_for, solve

SECONDS_A_SQUARE = 1.5e-9
BYTES_A_SQUARE = {"recursion": 0.05, "strips": 0.002, "search": 1.5}


class TilingSolveRequest(TilingRequest):
    """Cover a board with L-shaped tiles of three squares."""

    kind: Literal["tiling.solve"]


class TilingSolveResult(BaseModel):
    solvable: bool
    tiles: int = Field(description="They are numbered from 1. An impossible board has none.")
    method: Method
    reason: str | None = Field(description="Why the board is impossible.")


class TilingSolve(Kind[TilingSolveRequest, Board]):
    name = "tiling.solve"
    request_type = TilingSolveRequest
    problem_type = Board
    result_type = TilingSolveResult
    reader_type = TiledBoard
    examples = ({"size": 8, "missing": [0, 1]},)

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
            return Output({"obstacle": {**tiling._asdict(), "cause": tiling.cause.value}})
        chunks = []
        for index in plan.units_of(shard):
            checkpoint()
            chunks.append(board_block.encode(tiling.block(index)))
        rows, cols, by_quadrants = tiling.layout
        return Output(
            {"layout": {"rows": rows._asdict(), "cols": cols._asdict(), "by_quadrants": by_quadrants}}, chunks
        )

    def merge(self, problem: Board, subtotals: Sequence[Json], stored: Stored) -> Json:
        return {"method": method_for(problem), **subtotals[0]}

    def result(self, problem: Board, summary: Json, base: int) -> Json:
        if "layout" in summary:
            return {
                "solvable": True,
                "tiles": problem.squares_to_cover // 3,
                "method": summary["method"],
                "reason": None,
            }
        obstacle = Obstacle(**summary["obstacle"] | {"cause": Cause(summary["obstacle"]["cause"])})
        return {"solvable": False, "tiles": 0, "method": summary["method"], "reason": reason(problem, obstacle, base)}

    def open(self, problem: Board, summary: Json, chunks: Chunks) -> TiledBoard:
        if not (layout := summary.get("layout")):
            raise NotFound('This board cannot be tiled, so there is no tiling to show. The job\'s "reason" says why.')
        return TiledBoard(
            problem, Layout(Bands(**layout["rows"]), Bands(**layout["cols"]), layout["by_quadrants"]), chunks
        )


KIND = TilingSolve()
