"""What a count may ask for, and the problem that a request becomes."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Literal

from pydantic import Field

from services.core.errors import InvalidRequest
from services.core.fields import omitted_at
from services.core.limits import Limits
from services.kinds.queens.count_methods import LANE_BITS, Choice, Method, methods_for
from services.kinds.queens.request import BoardRequest
from services.queens.board import Board

MOST_PARTS = 10_000_000


class CountRequest(BoardRequest):
    """Count the solutions without listing them."""

    kind: Literal["queens.count"]
    method: Choice = Field(default="auto", description="`auto` takes the fastest. Name one to confirm another's count.")
    part: int | None = Field(default=None, ge=0, lt=MOST_PARTS, description="Count only this part, from 0.")
    parts: int | None = Field(default=None, ge=1, le=MOST_PARTS, description="How many parts the count is cut into.")
    audit: float = Field(default=0, ge=0, le=1, description="The share of shards to run twice, on two workers.")

    @property
    def audit_share(self) -> float:
        return self.audit

    @property
    def alternative(self) -> str | None:
        if self.has_constraints or self.torus:
            return None
        return "For an estimate with an error bar, submit queens.approximate."


@dataclass(frozen=True)
class CountProblem(Board):
    """It extends the board, rather than holding one, as a stored count's problem may be a bare board."""

    method: Choice = omitted_at("auto")
    part: int = omitted_at(0)
    parts: int | None = omitted_at(None)

    @cached_property
    def board(self) -> Board:
        return Board(**{field.name: getattr(self, field.name) for field in fields(Board)})

    @property
    def has_classes(self) -> bool:
        return self.is_open and self.parts is None and not self.torus


def count_problem(request: CountRequest, limits: Limits) -> CountProblem:
    _refuse_unfit_part(request)
    board = _board_within_limits(request, limits)
    if request.method != "auto":
        _refuse_unfit_method(request.method, board, request.parts is not None, limits)
    return CountProblem(**vars(board), method=request.method, part=request.part or 0, parts=request.parts)


def _board_within_limits(request: CountRequest, limits: Limits) -> Board:
    if request.n <= LANE_BITS or request.torus or not request.fixed:
        request.enforce_search_limit(limits, "For a count, n")
        return request.board()
    limits.enforce("max_completion_n", request.n, "For a count with fixed queens, n", "/n")
    board = request.board()
    what = f"Past n={LANE_BITS}, the number of rows with no fixed queen"
    limits.enforce("max_free_rows", board.free_rows, what, "/fixed")
    return board


def _refuse_unfit_method(name: Method, board: Board, in_parts: bool, limits: Limits) -> None:
    method = methods_for(board).get(name)
    if method is None:
        surface = "a torus" if board.torus else "a flat board"
        raise InvalidRequest(f'"{name}" cannot count {surface}. Use "auto" as the method.', "/method")
    if obstacle := method.obstacle(board):
        raise InvalidRequest(f'{obstacle} Use "auto" as the method.', "/method")
    if in_parts and not method.has_parts:
        raise InvalidRequest(f'"{name}" cannot cut a count into parts. Use "auto" as the method.', "/method")
    method.enforce(board, limits)


def _refuse_unfit_part(request: CountRequest) -> None:
    if request.part is None and request.parts is None:
        return
    if request.part is None or request.parts is None:
        absent = "part" if request.part is None else "parts"
        raise InvalidRequest('Give "part" and "parts" together, such as part 0 of 1000 parts.', f"/{absent}")
    if request.part >= request.parts:
        raise InvalidRequest(f"With {request.parts:,} parts, they run from 0 to {request.parts - 1:,}.", "/part")
