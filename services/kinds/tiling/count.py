"""`tiling.count`: how many tilings a board has."""

from typing import Literal

from services.core.checkpoint import Checkpoint
from services.core.limits import Limits
from services.kinds.counts import CountResult, count_fields
from services.kinds.kind import Estimate, Json, Kind, Output, Plan
from services.kinds.tiling.request import TilingRequest, board_spec, board_title, enforce_sweep_limits
from services.kinds.wording import Wording, count_headline
from services.tiling.board import Board
from services.tiling.counting.count import count_seconds, count_tilings


class TilingCountRequest(TilingRequest):
    """Count the ways to cover a board with L-shaped tiles of three squares."""

    kind: Literal["tiling.count"]


def _job_title(problem: Board) -> str:
    return board_title("Count tilings of", problem)


class TilingCount(Kind[TilingCountRequest, Board]):
    name = "tiling.count"
    request_type = TilingCountRequest
    problem_type = Board
    result_type = CountResult
    examples = ({"size": 8, "missing": [0, 1]},)
    wording = Wording("Count tilings", _job_title, count_headline("tiling"))
    default_method = "profiles"

    def problem(self, request: TilingCountRequest, limits: Limits) -> Board:
        board = request.board()
        enforce_sweep_limits(board, limits, "For a count", request.size_pointer)
        return board

    def spec(self, problem: Board, base: int) -> Json:
        return board_spec(problem, base)

    def estimate(self, problem: Board) -> Estimate:
        return Estimate(count_seconds(problem))

    def run(self, problem: Board, plan: Plan, shard: int, checkpoint: Checkpoint) -> Output:
        return Output({"count": count_tilings(problem, checkpoint)})

    def result(self, problem: Board, summary: Json, base: int) -> Json:
        return count_fields(summary["count"])


KIND = TilingCount()
