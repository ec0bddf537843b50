"""`latin.solve`: one pandiagonal Latin or magic square, or the reason that there is none."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from services.core.checkpoint import Checkpoint
from services.core.limits import Limits
from services.kinds.kind import Estimate, JobRequest, Json, Kind, Output, Plan, Size
from services.kinds.stored_result import StoredResult
from services.kinds.wording import Wording
from services.latin.construction import latin_square, magic_square, reason_for_none
from services.latin.verification import is_pandiagonal_latin, is_pandiagonal_magic
from services.queens.torus.polya import has_solution
from services.results.latin_square import LatinSquare, chunks_of_square
from services.storage.chunk import Chunks

SECONDS_A_SQUARE = 4e-8
BYTES_A_SQUARE = 0.003
LEAST_BYTES = 100


class LatinSolveRequest(JobRequest):
    """Build a square in which each symbol stands once on every row, column and wrapped diagonal."""

    kind: Literal["latin.solve"]
    n: Size = Field(title="Order", description="The side of the square, and the number of its symbols.")
    magic: bool = Field(
        default=False,
        title="Magic square",
        description="Give the pandiagonal magic square that two orthogonal Latin squares make.",
    )


class LatinSolveResult(BaseModel):
    solvable: bool
    reason: str | None = Field(description="Why there is no such square.")


@dataclass(frozen=True)
class LatinProblem:
    n: int
    magic: bool = False


def _job_title(problem: LatinProblem) -> str:
    return f"Pandiagonal {'magic' if problem.magic else 'Latin'} square of order {problem.n:,}"


def _headline(problem: LatinProblem, result: Json) -> str:
    if not result["solvable"]:
        return "No Latin squares to make it from" if problem.magic else "No such square"
    return f"Every line adds up to {problem.n * (problem.n**2 + 1) // 2:,}" if problem.magic else "Built"


def _open(problem: LatinProblem, summary: Json, chunks: Chunks) -> LatinSquare | None:
    """Open the stored square, if there is one."""
    return LatinSquare.of(problem.n, problem.magic, chunks) if summary["solvable"] else None


class LatinSolve(Kind[LatinSolveRequest, LatinProblem]):
    name = "latin.solve"
    request_type = LatinSolveRequest
    problem_type = LatinProblem
    result_type = LatinSolveResult
    examples = ({"n": 7},)
    wording = Wording("Build a pandiagonal Latin square", _job_title, _headline)
    stored = StoredResult(["board"], _open)
    default_method = "construction"

    def problem(self, request: LatinSolveRequest, limits: Limits) -> LatinProblem:
        if has_solution(request.n):
            limits.enforce("max_latin_n", request.n, "For a Latin square, n", "/n")
        return LatinProblem(request.n, request.magic)

    def estimate(self, problem: LatinProblem) -> Estimate:
        if not has_solution(problem.n):
            return Estimate(0, solutions=0)
        squares = problem.n**2
        return Estimate(squares * SECONDS_A_SQUARE, 1, LEAST_BYTES + (squares * BYTES_A_SQUARE))

    def run(self, problem: LatinProblem, plan: Plan, shard: int, checkpoint: Checkpoint) -> Output:
        if not has_solution(problem.n):
            return Output({"solvable": False})
        cells = magic_square(problem.n) if problem.magic else latin_square(problem.n)
        is_right = is_pandiagonal_magic if problem.magic else is_pandiagonal_latin
        if not is_right(cells, checkpoint):
            raise RuntimeError("the construction gave a square that is not pandiagonal")
        return Output({"solvable": True}, chunks_of_square(cells, checkpoint))

    def result(self, problem: LatinProblem, summary: Json, base: int) -> Json:
        return {"solvable": summary["solvable"], "reason": None if summary["solvable"] else _reason(problem)}


def _reason(problem: LatinProblem) -> str:
    """Pandiagonal magic squares of orders such as 4 and 9 do exist, so the reason must not deny them."""
    caveat = " So no magic square of this order is made from such Latin squares." if problem.magic else ""
    return reason_for_none(problem.n) + caveat


KIND = LatinSolve()
