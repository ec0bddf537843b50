"""The shapes of jobs and batches, as clients see them."""

from datetime import datetime
from typing import TYPE_CHECKING, Literal, Union

from pydantic import BaseModel, Field

from api.routes.results.opening import batch_links, result_links
from api.serving.addresses import public_path
from services.core.times import timestamp
from services.jobs.batches import DELETED, counts_of
from services.jobs.job import ErrorCode, State
from services.jobs.problems import load_problem
from services.jobs.querying.damage import DAMAGED_PROBLEM
from services.jobs.querying.progress import progress_of
from services.jobs.scheduling.reasons import DETAILS, Reason
from services.kinds.kind import Json
from services.kinds.registry import KINDS
from services.storage.database import AnyRow

if TYPE_CHECKING:
    AnyResult = Json
else:
    AnyResult = Union[tuple(kind.result_type for kind in KINDS.values())]  # noqa: UP007


class Progress(BaseModel):
    fraction: float
    shards_done: int
    shards_total: int
    eta_seconds: float | None = Field(description="From the job's recent pace; null until a shard has finished.")
    note: str | None = Field(description="Why finished shards are being run again, or were.")


class Waiting(BaseModel):
    reason: Reason
    detail: str


class JobError(BaseModel):
    code: ErrorCode
    detail: str


class Provenance(BaseModel):
    version: str = Field(description="The release of Bezzel that finished the result.")
    method: str | None
    plan_version: int


class Webhook(BaseModel):
    """The delivery of the latest ending."""

    url: str
    state: Literal["waiting", "pending", "delivered", "failed"] = Field(description="`waiting` until the work is done.")
    attempts: int
    next_attempt_at: datetime | None
    last_error: str | None


class Job(BaseModel):
    id: str
    kind: str
    title: str = Field(description="The problem in a few words.")
    headline: str | None = Field(description="The outcome in a few words, once the job has succeeded.")
    spec: Json = Field(description="The problem, with defaults filled in.")
    base: int
    label: str | None
    metadata: dict[str, str]
    batch_id: str | None
    timeout_seconds: float | None
    priority: int
    keep_seconds: float | None = Field(
        description="It is deleted so long after it is done, or its batch is. Null keeps it for good."
    )
    webhook: Webhook | None
    state: State
    done: bool
    reused: bool
    progress: Progress
    waiting: Waiting | None = Field(description="Why nothing is running an unfinished job.")
    result: AnyResult | None
    provenance: Provenance | None = Field(description="Null without a result, and for one stored by release 1.0.")
    error: JobError | None
    cpu_seconds: float
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    links: dict[str, str] = Field(description="The job's own routes, and the pages, files and pictures of its result.")


class JobPage(BaseModel):
    jobs: list[Job]
    next: str | None


class Sizes(BaseModel):
    min: int
    max: int


class ListedBatch(BaseModel):
    id: str
    label: str | None
    metadata: dict[str, str]
    kinds: list[str] = Field(description="Those of its jobs, in alphabetical order.")
    sizes: Sizes | None = Field(description="The shortest and the longest side of its jobs' boards.")
    priority: int = Field(description="The default for its jobs.")
    keep_seconds: float | None = Field(description="The default for its jobs.")
    counts: dict[State | Literal["deleted"], int] = Field(description="Its jobs in each state, and those `deleted`.")
    done: bool
    webhook: Webhook | None
    created_at: datetime
    finished_at: datetime | None
    links: dict[str, str]


class Batch(ListedBatch):
    job_ids: list[str] = Field(
        description="In the order of the request, with deleted jobs in their places. Empty with `job_ids=false`."
    )


class BatchPage(BaseModel):
    batches: list[ListedBatch]
    next: str | None


def job_reply(job: AnyRow, base: int | None = None) -> Json:
    kind, base = KINDS[job.kind], job.base if base is None else base
    path = public_path(f"/v1/jobs/{job.id}")
    title, spec = kind.wording.title, {}
    if job.error_detail != DAMAGED_PROBLEM:
        problem = load_problem(kind, job.problem)
        title, spec = kind.wording.job_title(problem), kind.spec(problem, base)
    links = {"self": path, "shards": f"{path}/shards", "ledger": f"{path}/ledger.ndjson"}
    result = headline = None
    if job.state == State.SUCCEEDED:
        result = kind.result(problem, job.summary, base)
        headline = kind.wording.headline(problem, result)
        links |= {name: f"{path}/{below}" for name, below in result_links(job, problem).items()}
    return {
        "id": job.id,
        "kind": job.kind,
        "title": title,
        "headline": headline,
        "spec": (spec | {"audit": job.audit}) if job.audit else spec,
        "base": base,
        "label": job.label,
        "metadata": job.metadata or {},
        "batch_id": job.batch_id,
        "timeout_seconds": job.timeout_seconds,
        "priority": job.priority,
        "keep_seconds": job.keep_seconds,
        "webhook": _webhook_reply(job, is_done=job.finished_at is not None),
        "state": job.state,
        "done": job.finished_at is not None,
        "reused": job.reused,
        "progress": progress_of(job)._asdict(),
        "waiting": job.waiting_reason and {"reason": job.waiting_reason, "detail": DETAILS[job.waiting_reason]},
        "result": result,
        "provenance": job.provenance,
        "error": {"code": job.error_code, "detail": job.error_detail} if job.error_code else None,
        "cpu_seconds": round(job.cpu_seconds, 4),
        "created_at": timestamp(job.created_at),
        "started_at": timestamp(job.started_at),
        "finished_at": timestamp(job.finished_at),
        "links": links,
    }


def member_reply(member: AnyRow, job: AnyRow | None, base: int | None = None) -> Json:
    """Describe one place in a batch: by its job, or by what is left of a job that was deleted."""
    if job is None:
        return {"id": member.id, "kind": member.kind, "label": member.label, "state": DELETED}
    return job_reply(job, base)


def batch_reply(batch: AnyRow) -> Json:
    """Describe a batch, without its `job_ids`."""
    path = public_path(f"/v1/batches/{batch.id}")
    is_done = batch.finished_at is not None
    files = {name: f"{path}/{below}" for name, below in batch_links(batch.kinds, is_done).items()}
    return {
        "id": batch.id,
        "label": batch.label,
        "metadata": batch.metadata or {},
        "kinds": batch.kinds,
        "sizes": {"min": batch.smallest_size, "max": batch.largest_size} if batch.smallest_size else None,
        "priority": batch.priority,
        "keep_seconds": batch.keep_seconds,
        "counts": counts_of(batch),
        "done": is_done,
        "webhook": _webhook_reply(batch, is_done),
        "created_at": timestamp(batch.created_at),
        "finished_at": timestamp(batch.finished_at),
        "links": {"self": path, "jobs": public_path(f"/v1/jobs?batch_id={batch.id}"), **files},
    }


def _webhook_reply(subject: AnyRow, is_done: bool) -> Json | None:
    if subject.webhook is None:
        return None
    if not (is_done and subject.delivery_state):
        return {"url": subject.webhook, "state": "waiting", "attempts": 0, "next_attempt_at": None, "last_error": None}
    return {
        "url": subject.webhook,
        "state": subject.delivery_state,
        "attempts": subject.delivery_attempts,
        "next_attempt_at": timestamp(subject.delivery_due_at),
        "last_error": subject.delivery_last_error,
    }
