"""`queens.count`: how many solutions a board has."""

import hashlib
from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel, Field

from services.core.checkpoint import Checkpoint
from services.core.limits import Limits
from services.kinds.counts import CountResult, count_fields
from services.kinds.kind import SHARD_SECONDS, Estimate, Json, Kind, Output, Plan, Stored
from services.kinds.queens.count_choice import automatic_method
from services.kinds.queens.count_methods import Method, methods_for
from services.kinds.queens.count_request import CountProblem, CountRequest, count_problem
from services.kinds.queens.request import board_spec, board_title, evident_reason
from services.kinds.wording import Wording, counted
from services.queens.counting.rotations import (
    check_classes,
    classes_by_size,
    count_unchanged,
    piece_count,
)


class QueensCountResult(CountResult):
    unique: int | None = Field(default=None, description="Of an open board: solutions up to rotation and mirror.")
    classes: dict[str, int] | None = Field(default=None, description="Of an open board: symmetry classes by size.")
    torus_classes: int | None = Field(default=None, description="Solutions up to every symmetry of the torus.")
    method: Method
    audited: int | None = Field(default=None, description="Of an audit: how many shards were run twice or more.")
    audited_on_other_host: int | None = Field(default=None, description="How many of those a second host confirmed.")
    reason: str | None = Field(default=None, description="Why there is no solution, if that needs no search.")


class QueensPartResult(BaseModel):
    part_count: int = Field(description="This part's share of the count.")
    part_count_text: str = Field(description="The same in digits, for clients that round past 2^53.")
    partition: str = Field(description="The parts of one partition add up to the count. Never mix two.")
    method: Method
    audited: int | None = Field(default=None, description="Of an audit: how many shards were run twice or more.")
    audited_on_other_host: int | None = Field(default=None, description="How many of those a second host confirmed.")
    reason: str | None = Field(default=None, description="Why there is no solution, if that needs no search.")


def _job_title(problem: CountProblem) -> str:
    remarks = [] if problem.method == "auto" else [f"by {problem.method}"]
    if problem.parts is not None:
        remarks.append(f"part {problem.part:,} of {problem.parts:,}")
    return board_title("Count", problem.board, *remarks)


def _headline(problem: CountProblem, result: Json) -> str:
    if problem.parts is None:
        return counted(result["count"], "solution")
    return f"This part adds {result['part_count']:,}"


class QueensCount(Kind[CountRequest, CountProblem]):
    name = "queens.count"
    request_type = CountRequest
    problem_type = CountProblem
    result_type = QueensCountResult | QueensPartResult
    examples = (
        {"n": 12},
        {"n": 8, "method": "join"},
        {"n": 8, "fixed": ["b4"], "method": "backtracking"},
        {"n": 7, "torus": True},
        {"n": 8, "method": "dynamic"},
    )
    wording = Wording("Count queens solutions", _job_title, _headline)
    plan_version = 3

    def problem(self, request: CountRequest, limits: Limits) -> CountProblem:
        return count_problem(request, limits)

    def spec(self, problem: CountProblem, base: int) -> Json:
        spec = board_spec(problem.board, base)
        if problem.method != "auto":
            spec["method"] = problem.method
        if problem.parts is not None:
            spec |= {"part": problem.part, "parts": problem.parts}
        return spec

    def estimate(self, problem: CountProblem) -> Estimate:
        """Estimate the job's share of the whole count.

        A part has no unit, or one, where there are more parts than units.
        """
        method = _method_for(problem)
        counter = methods_for(problem)[method]
        whole = counter.estimate(problem.board)
        units = len(_units_of_part(problem, method))
        share = units / counter.units(problem.board)
        solutions = None if whole.solutions is None else whole.solutions * share
        return Estimate(whole.cpu_seconds * share, solutions, units=units)

    def plan(self, problem: CountProblem, estimate: Estimate) -> Plan:
        method = _method_for(problem)
        units = _units_of_part(problem, method)
        return Plan.spread(len(units), estimate, _shard_seconds(estimate), method=method)

    def run(self, problem: CountProblem, plan: Plan, shard: int, checkpoint: Checkpoint) -> Output:
        method, own = plan.details["method"], plan.units_of(shard)
        units = _units_of_part(problem, method)[own.start : own.stop]
        counter = methods_for(problem)[method]
        if problem.parts is None:
            subtotal = counter.totals(problem.board, units, checkpoint) | {"method": method}
        else:
            subtotal = {"count": counter.count_scattered(problem.board, units, checkpoint), "method": method}
        if problem.has_classes:
            pieces = range(shard, piece_count(problem.n), plan.shards)
            subtotal["half_turn"] = count_unchanged(problem.n, "half_turn", pieces, checkpoint)
            subtotal["quarter_turn"] = count_unchanged(problem.n, "quarter_turn", pieces, checkpoint)
        return Output(subtotal)

    def merge(self, problem: CountProblem, subtotals: Sequence[Json], stored: Stored) -> Json:
        totals: Counter[str] = Counter()
        for subtotal in subtotals:
            totals.update({name: value for name, value in subtotal.items() if name != "method"})
        method = subtotals[0]["method"]
        summary: Json = {**totals, "method": method}
        if problem.parts is not None:
            return summary | {"partition": self._partition(problem, method)}
        methods_for(problem)[method].check(totals)
        if problem.has_classes:
            check_classes(problem.n, *_turn_counts(summary))
        return summary

    def result(self, problem: CountProblem, summary: Json, base: int) -> Json:
        result = count_fields(summary["count"])
        if problem.parts is not None:
            result = {f"part_{name}": value for name, value in result.items()} | {"partition": summary["partition"]}
        if problem.has_classes:
            classes = classes_by_size(problem.n, *_turn_counts(summary))
            result |= {"unique": sum(classes.values()), "classes": {str(size): classes[size] for size in classes}}
        result |= {
            name: summary[name] for name in ("torus_classes", "audited", "audited_on_other_host") if name in summary
        }
        result["method"] = self.method(problem, summary)
        if reason := evident_reason(problem.board, base):
            result["reason"] = reason
        return result

    def method(self, problem: CountProblem, summary: Json) -> str:
        """Name the method that was used. Summaries of format 1 name none, as the board decided it."""
        return str(summary.get("method", "join" if problem.is_open else "backtracking"))

    def _partition(self, problem: CountProblem, method: Method) -> str:
        """Equal for two parts exactly when they were cut from one count in one way."""
        cut = board_spec(problem.board, 0), methods_for(problem)[method].units(problem.board), self.plan_version
        digest = hashlib.sha256(repr(cut).encode()).hexdigest()[:12]
        return f"{method}-{problem.n}-{problem.parts}-{digest}"


def _turn_counts(summary: Json) -> tuple[int, int, int]:
    return summary["count"], summary["half_turn"], summary["quarter_turn"]


def _method_for(problem: CountProblem) -> Method:
    if problem.method != "auto":
        return problem.method
    return automatic_method(problem.board, in_parts=problem.parts is not None)


def _units_of_part(problem: CountProblem, method: Method) -> range:
    """Return the units that the job is to count.

    Parts are cut as shards are, so line `s` of a ledger with `S` lines is also part `s` of `S`.
    """
    units = methods_for(problem)[method].units(problem.board)
    return Plan(units, problem.parts or 1).units_of(problem.part)


def _shard_seconds(estimate: Estimate) -> float:
    """Choose how long a shard should take.

    A short job gets short shards, so that no core waits long for the last one.
    """
    return float(min(SHARD_SECONDS, max(0.05, (estimate.cpu_seconds / 100) ** 0.5)))


KIND = QueensCount()
