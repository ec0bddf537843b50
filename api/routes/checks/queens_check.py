"""Check a board of queens."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any

from pydantic import BaseModel, Discriminator, Field, Tag

from api.framework.routing import Routes
from api.framework.state import limits
from api.routes.checks.limited_reading import LimitedReading
from services.kinds.kind import LARGEST_NUMBER, Base, Json, Size, Strict
from services.kinds.queens.request import Squares, Torus
from services.queens.showing.notations import Notation
from services.queens.symmetry import SYMMETRIES, Symmetry, classify
from services.reading.boards import described, read_board, rules_of
from services.reading.faults import Code, Fault, find_faults
from services.reading.placement import Placement, Question
from services.reading.reading import Reading

routes = Routes("Checking")

MOST_FAULTS = 100

Number = Annotated[int, Field(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
Numbers = Annotated[list[Number | None], Field(fail_fast=True)]
Lines = Annotated[list[str], Field(fail_fast=True)]
Lists = Annotated[list[Annotated[list[Number | bool | str | None], Field(fail_fast=True)]], Field(fail_fast=True)]


def _form(board: Any) -> str:
    if isinstance(board, str):
        return "text"
    first = board[0] if isinstance(board, list) and board else None
    return "lines" if isinstance(first, str) else "lists" if isinstance(first, list) else "numbers"


class QueensCheckRequest(Strict):
    board: Annotated[
        Annotated[Numbers, Tag("numbers")]
        | Annotated[Lines, Tag("lines")]
        | Annotated[Lists, Tag("lists")]
        | Annotated[str, Tag("text")],
        Discriminator(_form),
        Field(description="In any notation, as JSON or as text: typed, pasted or read from a file."),
    ]
    notation: Notation | None = Field(default=None, description="Needed only where two readings fit.")
    n: Size | None = Field(default=None, description="Needed only for a list that leaves queens out.")
    base: Base = 0
    fixed: Squares = Field(default=[], description="Queens that must be there.")
    blocked: Squares = Field(default=[], description="Squares that must be empty.")
    torus: Torus = False


class QueensFault(BaseModel):
    code: Code
    squares: list[tuple[int, int]]
    detail: str


class QueensVerdict(BaseModel):
    valid: bool = Field(description="There is no fault.")
    complete: bool = Field(description="There are n queens.")
    faults: list[QueensFault] = Field(description=f"The first {MOST_FAULTS}.")
    solution: list[int] | None = Field(default=None, description="This and the next three come if both are true.")
    representative: list[int] | None = None
    symmetry: Symmetry | None = None
    class_size: int | None = None
    read_as: str = Field(description="How the board was understood, and what was passed over.")


@routes.post("/v1/queens/check", reply=QueensVerdict, example={"board": "b4 d3 a2 c1"})
def check_queens(body: QueensCheckRequest) -> Json:
    """Check a board of queens, and name its faults."""
    reading, base = LimitedReading(limits()), body.base
    queens, all_faults = read_and_judge(body, reading)
    faults = [fault.as_json(base) for fault in islice(all_faults, MOST_FAULTS)]
    verdict = {"valid": not faults, "complete": queens.is_complete, "faults": faults}
    if queens.is_complete and not faults:
        verdict |= _classified(queens, base)
    return verdict | {"read_as": reading.sentence(described(queens, base))}


def read_and_judge(body: QueensCheckRequest, reading: Reading) -> tuple[Placement, Iterator[Fault]]:
    """The faults are found as they are asked for."""
    limits().enforce("max_solve_n", body.n or 0, "n", "/n")
    question = Question(body.notation, body.n, body.base, body.fixed, body.blocked, body.torus)
    queens = read_board(body.board, question, reading)
    limits().enforce("max_solve_n", queens.n, "n", "/board")
    return queens, find_faults(queens, rules_of(question, queens.n))


def _classified(queens: Placement, base: int) -> Json:
    solution = queens.solution()
    [representative], [symmetry], [size] = classify(solution.reshape(1, -1))
    return {
        "solution": (solution + base).tolist(),
        "representative": (representative.astype(int) + base).tolist(),
        "symmetry": SYMMETRIES[symmetry],
        "class_size": int(size),
    }


def warm_up() -> None:
    _classified(read_board([0], Question(), Reading()), 0)
