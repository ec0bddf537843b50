"""`queens.approximate`: an estimate of how many solutions an open board has, with its error."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, Field

from services.core.checkpoint import Checkpoint
from services.core.limits import Limits
from services.kinds.kind import Estimate, JobRequest, Json, Kind, Output, Plan, Size, Stored
from services.kinds.queens.request import evident_reason
from services.kinds.wording import Wording, counted
from services.queens.board import Board
from services.queens.monte_carlo.approximation import (
    Sums,
    add_up,
    approximation_from,
    run_estimate,
    run_seconds,
    runs_needed,
    sums_of,
)
from services.queens.solving.construction import SIDES_WITHOUT_SOLUTION

SHARD_SECONDS = 0.2  # short, as most jobs take only seconds


class ApproximateRequest(JobRequest):
    """Estimate the number of solutions by random sampling, with an error bar. It is not an exact count."""

    kind: Literal["queens.approximate"]
    n: Size = Field(title="Board size", description="The side of the board.")
    relative_error: float = Field(
        default=0.01,
        ge=1e-6,
        le=0.5,
        title="Relative error",
        description="The standard error to aim for, as a share of the count: 0.01 is 1%. Half the error takes four "
        "times as long.",
    )
    seed: int = Field(default=0, ge=0, lt=2**64, title="Seed", description="The same seed gives the same estimate.")


class ApproximateResult(BaseModel):
    log10_count: float | None = Field(description="The estimate's logarithm to base 10, or null for no solutions.")
    count_text: str = Field(description="The estimate, such as 2.39e117, rounded at the first digit of its error.")
    relative_error: float = Field(
        description="One standard error, as a share of the estimate, as the runs measured it."
    )
    runs: int = Field(description="The independent runs of which the estimate is the mean.")
    effective_runs: float = Field(description="How many runs of equal weight would be worth as much.")
    reason: str | None = Field(default=None, description="Why there is no solution, if that needs no search.")


@dataclass(frozen=True)
class ApproximateProblem:
    n: int
    relative_error: float
    seed: int

    @property
    def runs(self) -> int:
        return runs_needed(self.n, self.relative_error)


def _job_title(problem: ApproximateProblem) -> str:
    return f"Estimate the count of {counted(problem.n, 'queen')}, to {_percent(problem.relative_error)}"


def _headline(problem: ApproximateProblem, result: Json) -> str:
    if not result["relative_error"]:
        return counted(int(result["count_text"]), "solution")
    return f"About {result['count_text']} solutions, ± {_percent(result['relative_error'])}"


def _percent(share: float) -> str:
    return f"{100 * share:.2g}%"


class QueensApproximate(Kind[ApproximateRequest, ApproximateProblem]):
    name = "queens.approximate"
    request_type = ApproximateRequest
    problem_type = ApproximateProblem
    result_type = ApproximateResult
    examples = ({"n": 12, "relative_error": 0.05},)
    wording = Wording("Estimate a count of queens", _job_title, _headline)
    default_method = "monte_carlo"

    def problem(self, request: ApproximateRequest, limits: Limits) -> ApproximateProblem:
        limits.enforce("max_monte_carlo_n", request.n, "For an approximate count, n", "/n")
        return ApproximateProblem(request.n, request.relative_error, request.seed)

    def estimate(self, problem: ApproximateProblem) -> Estimate:
        return Estimate(problem.runs * run_seconds(problem.n))

    def plan(self, problem: ApproximateProblem, estimate: Estimate) -> Plan:
        return Plan.spread(problem.runs, estimate, SHARD_SECONDS)

    def run(self, problem: ApproximateProblem, plan: Plan, shard: int, checkpoint: Checkpoint) -> Output:
        sums = sums_of(run_estimate(problem.n, problem.seed, number, checkpoint) for number in plan.units_of(shard))
        return Output({"runs": sums.runs, "sum": f"{sums.estimates:e}", "sum_of_squares": f"{sums.squares:e}"})

    def merge(self, problem: ApproximateProblem, subtotals: Sequence[Json], stored: Stored) -> Json:
        sums = add_up(Sums(each["runs"], Decimal(each["sum"]), Decimal(each["sum_of_squares"])) for each in subtotals)
        if problem.n in SIDES_WITHOUT_SOLUTION and not sums.estimates:
            return {"mean": "0", "relative_error": 0.0, "effective_runs": 0.0, "runs": sums.runs}
        found = approximation_from(sums)
        return found._asdict() | {"mean": f"{found.mean:e}", "runs": sums.runs}

    def result(self, problem: ApproximateProblem, summary: Json, base: int) -> Json:
        mean, relative_error = Decimal(summary["mean"]), summary["relative_error"]
        result = {
            "log10_count": float(mean.log10()) if mean else None,
            "count_text": _rounded_text(mean, relative_error),
            "relative_error": relative_error,
            "runs": summary["runs"],
            "effective_runs": round(summary["effective_runs"], 1),
        }
        reason = evident_reason(Board(problem.n), base)
        return result | {"reason": reason} if reason else result


def _rounded_text(mean: Decimal, relative_error: float) -> str:
    """Write an estimate down to the first digit of its error, with an exponent so that it cannot pass for a count."""
    if not relative_error:
        return str(int(mean))
    error = mean * Decimal(relative_error)
    decimals = max(1, mean.adjusted() - error.adjusted())
    return f"{mean:.{decimals}e}".replace("e+", "e")


KIND = QueensApproximate()
