"""What a solve may ask for: which boards each method serves, and up to what size."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from services.core.errors import InvalidRequest
from services.core.fields import omitted_at
from services.core.limits import Limits
from services.kinds.queens.request import BoardRequest
from services.queens.board import Board
from services.queens.solving.construction import SIDES_WITHOUT_SOLUTION
from services.queens.solving.genetic import DEFAULT_POPULATION
from services.queens.solving.one_solution import Choice, Method, methods_for

LARGEST_POPULATION = 10_000

COMPLETE = ("auto", "backtracking", "textbook")
"""The methods that can find that there is no solution."""
FOR_CONSTRAINTS = (*COMPLETE, "local_search")
"""The methods that take fixed queens and blocked squares."""
FOR_A_TORUS = ("auto", "construction", "backtracking")
LINEAR = ("construction", "local_search", "qs2", "qs3", "qs4")
"""The methods that take linear time on an open board."""
LIMITS_ON_N = {"qs1": "max_qs1_n", "genetic": "max_genetic_n"}


class SolveRequest(BoardRequest):
    kind: Literal["queens.solve"]
    method: Choice = Field(
        default="auto", description="Only `auto`, `backtracking` and `textbook` can find that there is none."
    )
    seed: int = Field(default=0, ge=0, lt=2**64, description="The same request and seed give the same board.")
    population: int = Field(
        default=DEFAULT_POPULATION,
        ge=2,
        le=LARGEST_POPULATION,
        description="For `genetic`: the boards in a generation.",
    )


@dataclass(frozen=True)
class SolveProblem:
    board: Board
    method: Choice
    seed: int
    population: int = omitted_at(DEFAULT_POPULATION)

    @property
    def methods(self) -> tuple[Method, ...]:
        return methods_for(self.board, self.method, self.seed)

    @property
    def takes_linear_time(self) -> bool:
        return self.board.is_open and self.methods[0] in LINEAR


def solve_problem(request: SolveRequest, limits: Limits) -> SolveProblem:
    _refuse_unfit_method(request)
    _enforce_limits_on_n(request, limits)
    board = request.board()
    if request.method == "textbook":
        rows = "the number of rows with no fixed queen" if board.fixed else "n"
        limits.enforce("max_textbook_rows", board.free_rows, f"For textbook, {rows}", "/n")
    return SolveProblem(board, request.method, request.seed, request.population)


def _refuse_unfit_method(request: SolveRequest) -> None:
    method = request.method
    if request.torus and method not in FOR_A_TORUS:
        detail = f'{method} cannot solve a torus. Use "auto", "construction" or "backtracking".'
        raise InvalidRequest(detail, "/method")
    if request.has_constraints and method not in FOR_CONSTRAINTS:
        detail = f'{method} works only on an open board. With fixed or blocked squares, use "auto".'
        raise InvalidRequest(detail, "/method")
    if request.n in SIDES_WITHOUT_SOLUTION and not request.torus and method not in COMPLETE:
        detail = f'{method} can find nothing for n={request.n}. For a verdict, use "auto" or "backtracking".'
        raise InvalidRequest(detail, "/method")
    if request.population != DEFAULT_POPULATION and method != "genetic":
        raise InvalidRequest('Only the method "genetic" has a population. Choose it, or leave this out.', "/population")


def _enforce_limits_on_n(request: SolveRequest, limits: Limits) -> None:
    """Refuse a board that is too large.

    The narrowest limit comes first, so that a refusal names a size that would be taken.
    """
    is_searched = request.has_constraints or request.method == "backtracking"
    if limit := LIMITS_ON_N.get(request.method):
        limits.enforce(limit, request.n, f"For {request.method}, n", "/n")
    elif is_searched and request.torus:
        request.enforce_search_limit(limits, "To search a torus, n")
    elif request.has_constraints:
        limits.enforce("max_completion_n", request.n, "With fixed or blocked squares, n", "/n")
    elif is_searched:
        limits.enforce("max_completion_n", request.n, 'For backtracking (but not "auto"), n', "/n")
    limits.enforce("max_solve_n", request.n, "n", "/n")
