"""`latin.count`: how many pandiagonal Latin squares of one order have their first row in order."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from services.core.checkpoint import Checkpoint
from services.core.errors import InvalidRequest
from services.core.limits import Limits
from services.kinds.counts import CountResult, count_fields
from services.kinds.kind import Estimate, JobRequest, Json, Kind, Output, Plan, Size
from services.kinds.wording import Wording, counted
from services.latin.construction import reason_for_none
from services.latin.every_square import LARGEST_N, every_square, search_seconds
from services.queens.torus.polya import has_solution


class LatinCountRequest(JobRequest):
    """Count the pandiagonal Latin squares whose first row is in order."""

    kind: Literal["latin.count"]
    n: Size = Field(title="Order", description="The side of the square, and the number of its symbols.")


class LatinCountResult(CountResult):
    reason: str | None = Field(default=None, description="Why there is no such square.")


@dataclass(frozen=True)
class Order:
    n: int


def _job_title(problem: Order) -> str:
    return f"Count pandiagonal Latin squares of order {problem.n:,}"


def _headline(problem: Order, result: Json) -> str:
    return f"{counted(result['count'], 'square')} with the first row in order"


class LatinCount(Kind[LatinCountRequest, Order]):
    name = "latin.count"
    request_type = LatinCountRequest
    problem_type = Order
    result_type = LatinCountResult
    examples = ({"n": 7},)
    wording = Wording("Count pandiagonal Latin squares", _job_title, _headline)
    default_method = "exact_cover"

    def problem(self, request: LatinCountRequest, limits: Limits) -> Order:
        if has_solution(request.n) and request.n > LARGEST_N:
            detail = f"Pandiagonal Latin squares can be counted up to n={LARGEST_N}. To build one, use latin.solve."
            raise InvalidRequest(detail, "/n")
        return Order(request.n)

    def estimate(self, problem: Order) -> Estimate:
        return Estimate(search_seconds(problem.n)) if has_solution(problem.n) else Estimate(0, solutions=0)

    def run(self, problem: Order, plan: Plan, shard: int, checkpoint: Checkpoint) -> Output:
        squares = every_square(problem.n, checkpoint) if has_solution(problem.n) else ()
        return Output({"count": len(squares)})

    def result(self, problem: Order, summary: Json, base: int) -> Json:
        result = count_fields(summary["count"])
        if not has_solution(problem.n):
            result["reason"] = reason_for_none(problem.n)
        return result


KIND = LatinCount()
