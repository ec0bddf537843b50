"""Check a board of queens."""

from itertools import islice
from typing import Annotated, Any

from pydantic import BaseModel, Discriminator, Field, Tag

from api.framework.routing import Routes
from api.framework.state import limits
from services.kinds.kind import LARGEST_NUMBER, Base, Json, Size, Strict
from services.kinds.queens.request import Squares, Torus
from services.queens.showing.notations import Notation
from services.queens.symmetry import SYMMETRIES, Symmetry, classify
from services.reading.boards import read_board
from services.reading.faults import Code, find_faults
from services.reading.placement import Placement, Question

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


WrittenBoard = Annotated[
    Annotated[Numbers, Tag("numbers")]
    | Annotated[Lines, Tag("lines")]
    | Annotated[Lists, Tag("lists")]
    | Annotated[str, Tag("text")],
    Discriminator(_form),
]


class QueensCheckRequest(Strict):
    board: WrittenBoard = Field(description="In any notation, as JSON or as text: typed, pasted or read from a file.")
    notation: Notation | None = Field(default=None, description="Needed only where two readings fit.")
    n: Size | None = Field(default=None, description="Needed only for a list that leaves queens out.")
    base: Base = 0
    fixed: Squares = Field(default=[], description="Queens that must be there.")
    blocked: Squares = Field(default=[], description="Squares that must be empty.")
    torus: Torus = False

    def question(self) -> Question:
        """Return the fields for the reader. A `base` that was not sent is left for an export's heading to give."""
        base = self.base if "base" in self.model_fields_set else None
        return Question(self.notation, self.n, base, self.fixed, self.blocked, self.torus)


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
    question, base = body.question(), body.base
    limits().enforce("max_solve_n", body.n or 0, "n", "/n")
    queens, read_as = read_board(body.board, question, limits())
    limits().enforce("max_solve_n", queens.n, "n", "/board")
    faults = [fault.as_json(base) for fault in islice(find_faults(queens, question.rules(queens.n)), MOST_FAULTS)]
    verdict = {"valid": not faults, "complete": queens.is_complete, "faults": faults}
    if queens.is_complete and not faults:
        verdict |= _classified(queens, base)
    return verdict | {"read_as": read_as}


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
    _classified(read_board([0], Question())[0], 0)
