"""Turns valid requests into planned jobs, before any transaction opens."""

from collections.abc import Sequence
from dataclasses import dataclass
from time import thread_time
from typing import Any

from services.core.errors import InvalidRequest, OverBudget, Refusal
from services.core.limits import Limits
from services.jobs.job import Queue
from services.jobs.notifying.webhooks.hosts import require_allowed
from services.jobs.problems import dump_problem, problem_key
from services.kinds.kind import Estimate, JobRequest, Kind, Plan
from services.kinds.registry import KINDS

SIZE_FIELDS = ("n", "size", "rows", "cols")
QUICK_SECONDS = 0.05
FREE_PLANNING_SECONDS = 0.003
"""For each job of a batch. It is several times what a tiny job takes, so that any number of those is accepted."""


@dataclass(frozen=True)
class Work:
    kind: Kind[Any, Any]
    problem: str
    problem_key: str
    plan: Plan
    queue: Queue


@dataclass(frozen=True)
class Draft:
    request: JobRequest
    work: Work
    timeout_seconds: float | None

    @property
    def sizes(self) -> list[int]:
        """List the sides of the job's board."""
        return [size for name in SIZE_FIELDS if (size := getattr(self.request, name, None))]


def estimate(request: JobRequest, limits: Limits) -> Estimate:
    kind = KINDS[request.kind]
    return with_audit(kind.estimate(kind.problem(request, limits)), request)


def with_audit(cost: Estimate, request: JobRequest) -> Estimate:
    return cost._replace(cpu_seconds=cost.cpu_seconds * (1 + request.audit_share))


def estimate_fields(cost: Estimate, limits: Limits) -> dict[str, Any]:
    return {
        "solutions": None if cost.solutions is None else round(cost.solutions),
        "cpu_seconds": float(f"{cost.cpu_seconds:.3g}"),
        "stored_bytes": round(cost.stored_bytes),
        "units": cost.units,
        "within_budget": cost.cpu_seconds <= limits.max_job_cpu_seconds and cost.stored_bytes <= limits.max_job_bytes,
        "max_job_cpu_seconds": limits.max_job_cpu_seconds,
        "max_job_bytes": limits.max_job_bytes,
    }


def draft_job(request: JobRequest, limits: Limits, planned: dict[tuple[str, float], Work] | None = None) -> Draft:
    """Check a request against the limits, and plan it.

    `planned` remembers work by problem key and share of audit, as a batch often repeats itself.
    """
    planned = {} if planned is None else planned
    require_allowed(request.webhook, limits)
    try:
        return _draft(request, limits, planned)
    except Refusal as refusal:
        if "setting" in refusal.facts and request.alternative:
            refusal.detail += f" {request.alternative}"
        raise


def _draft(request: JobRequest, limits: Limits, planned: dict[tuple[str, float], Work]) -> Draft:
    kind = KINDS[request.kind]
    problem = kind.problem(request, limits)
    text = dump_problem(kind, problem)
    key = problem_key(kind, text)
    if not (work := planned.get((key, request.audit_share))):
        cost = kind.estimate(problem)
        _enforce_budget(with_audit(cost, request), limits)
        queue = Queue.QUICK if cost.cpu_seconds < QUICK_SECONDS else Queue.MAIN
        work = planned[key, request.audit_share] = Work(kind, text, key, kind.plan(problem, cost), queue)
    return Draft(request, work, request.timeout_seconds or kind.default_timeout(problem, limits))


def draft_batch(requests: Sequence[JobRequest], limits: Limits) -> list[Draft]:
    planned: dict[tuple[str, float], Work] = {}
    drafts, started = [], thread_time()
    for position, request in enumerate(requests):
        if position:
            _enforce_planning_time(thread_time() - started, position, limits)
        try:
            drafts.append(draft_job(request, limits, planned))
        except Refusal as refusal:
            refusal.pointer = f"/jobs/{position}{refusal.pointer or ''}"
            raise
    return drafts


def _enforce_planning_time(seconds: float, jobs: int, limits: Limits) -> None:
    if seconds - jobs * FREE_PLANNING_SECONDS > limits.max_batch_planning_seconds:
        setting = "BEZZEL_MAX_BATCH_PLANNING_SECONDS"
        detail = (
            f"Estimating the first {jobs:,} took {seconds:.1f} CPU seconds, which is all that one batch may take. "
            f"Send them in batches of {max(1, jobs // 2):,}, or raise {setting}."
        )
        raise InvalidRequest(detail, "/jobs", setting=setting)


def _enforce_budget(cost: Estimate, limits: Limits) -> None:
    try:
        limits.enforce("max_job_cpu_seconds", cost.cpu_seconds, "The estimate in CPU seconds", refusal=OverBudget)
        limits.enforce("max_job_bytes", cost.stored_bytes, "The estimate in stored bytes", refusal=OverBudget)
    except OverBudget as refusal:
        refusal.facts["estimate"] = estimate_fields(cost, limits)
        raise
