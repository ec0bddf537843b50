"""The request fields that the queens kinds share."""

from typing import Annotated

from pydantic import Field

from services.core.algebraic import read_squares
from services.core.limits import Limits
from services.core.squares import in_base
from services.kinds.kind import JobRequest, Json, Pair, Size
from services.kinds.wording import counted, how_many
from services.queens.board import Board
from services.queens.solving.construction import SIDES_WITHOUT_SOLUTION
from services.queens.torus import polya

Squares = Annotated[list[Pair | str], Field(fail_fast=True)]
Torus = Annotated[bool, Field(title="On a torus", description="Diagonals wrap round the edges of the board.")]


class BoardRequest(JobRequest):
    n: Size = Field(title="Board size", description="The side of the board.")
    fixed: Squares = Field(
        default=[],
        title="Fixed queens",
        description='Queens already placed, as [row, col] or a name like "b4".',
        examples=[["b4", "d5"]],
    )
    blocked: Squares = Field(
        default=[],
        title="Blocked squares",
        description="Squares that take no queen and stop no attack.",
        examples=[["a1", "h8"]],
    )
    torus: Torus = False

    @property
    def has_constraints(self) -> bool:
        return bool(self.fixed or self.blocked)

    def enforce_search_limit(self, limits: Limits, what: str) -> None:
        """Refuse a board that is too large to search.

        A torus that Pólya's theorem settles needs no search, so it may be as large as any board.
        """
        limit = "max_solve_n" if is_settled(Board(self.n, torus=self.torus)) else "max_search_n"
        limits.enforce(limit, self.n, what, "/n")

    def board(self) -> Board:
        return Board(
            self.n,
            read_squares(self.fixed, self.n, self.base, "/fixed"),
            read_squares(self.blocked, self.n, self.base, "/blocked"),
            self.torus,
        )


def board_title(verb: str, board: Board, *remarks: str) -> str:
    """Write a title such as "List 8 queens, 1 fixed, unique"."""
    constraints = how_many(fixed=board.fixed, blocked=board.blocked)
    place = " on a torus" if board.torus else ""
    return ", ".join([f"{verb} {counted(board.n, 'queen')}{place}", *constraints, *remarks])


def board_spec(board: Board, base: int) -> Json:
    """Describe the board for a job's reply. An open board's spec is its `n` alone."""
    lists = {"fixed": board.fixed, "blocked": board.blocked}
    squares = {name: [in_base(square, base) for square in listed] for name, listed in lists.items() if listed}
    return {"n": board.n} | squares | ({"torus": True} if board.torus else {})


def is_settled(board: Board) -> bool:
    """Say whether it is a torus that has no solution by Pólya's theorem, whatever is fixed or blocked."""
    return board.torus and not polya.has_solution(board.n)


def evident_reason(board: Board, base: int) -> str | None:
    """Say why the board has no solution, if that needs no search."""
    if is_settled(board):
        return polya.reason_for_none(board.n)
    clash = board.clash()
    if clash:
        return clash.reason(base)
    if board.n in SIDES_WITHOUT_SOLUTION:
        return f"No {board.n} queens fit on a {board.n} × {board.n} board without two attacking each other."
    return None
