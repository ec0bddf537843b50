"""Submit, read, list and control jobs."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any, Literal

from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from api.access.cost import Cost
from api.framework.routing import LARGEST_INDEX, BaseQuery, Later, Routes, next_page
from api.framework.state import context, limits, own_job, owner
from api.framework.validation import unknown_name
from api.routes.jobs import pruning, shards
from api.routes.jobs.replies import Job, JobPage, job_reply
from api.routes.jobs.submission import (
    SUBMIT_HEADERS,
    WAIT_HEADERS,
    AnyJobRequest,
    PageSize,
    ResumeRequest,
    UpdateRequest,
    WaitQuery,
    idempotency,
    job_request,
    requested_changes,
)
from api.serving.addresses import public_path
from services.core.errors import InvalidRequest, WrongState
from services.core.times import first_written_after, first_written_from
from services.jobs import control
from services.jobs.job import State
from services.jobs.notifying.long_polls import Awaited, Waiter
from services.jobs.notifying.webhooks.deliveries import redeliver
from services.jobs.querying import listing, queries
from services.jobs.submitting import drafts
from services.jobs.submitting.submit import submit_job
from services.kinds.kind import Json, Label
from services.kinds.registry import KINDS

routes = Routes("Jobs", shards.routes, pruning.routes)

EXAMPLE = {"kind": "queens.enumerate", "n": 8}
DATE = re.compile(r"\d{4}-\d\d-\d\d")


def _read_time(text: str, parse: ValidatorFunctionWrapHandler) -> Any:
    """Read a time that begins with a date. Pydantic alone would take a number, such as a year, for Unix seconds."""
    if DATE.match(text):
        with suppress(ValidationError):
            return parse(text)
    raise ValueError("it should be a date or time, such as 2026-03-01, 2026-03-01T14:30 or 2026-03-01T14:30%2B02:00")


Time = Annotated[datetime, WrapValidator(_read_time)]


class ReadQuery(WaitQuery, BaseQuery):
    pass


class ListQuery(BaseQuery):
    state: list[State] | State | None = Field(default=None, description="Repeat it for any of several states.")
    kind: str | None = Field(default=None, json_schema_extra={"enum": list(KINDS)})
    batch_id: Label | None = None
    label: Label | None = None
    q: Label | None = Field(default=None, description="Labels that contain this text, in any letter case.")
    created_after: Time | None = Field(default=None, description="In UTC, unless it states an offset.")
    created_before: Time | None = Field(default=None, description="In UTC, unless it states an offset.")
    in_batch: bool | None = Field(default=None, description="Only the jobs that are in a batch, or only the others.")
    one_per_batch: bool = Field(default=False, description="Of each batch, only the newest job that matches.")
    order: Literal["newest", "oldest"] = Field(default="newest", description="Which come first.")
    limit: PageSize = 100
    cursor: int | None = Field(default=None, ge=0, le=LARGEST_INDEX, description="As given in `next`.")

    @property
    def selection(self) -> listing.JobSelection:
        states = frozenset(map(State, self.state or State))
        return listing.JobSelection(states, self.in_batch, self.one_per_batch, oldest_first=self.order == "oldest")

    @property
    def filters(self) -> Json:
        filters = self.model_dump(include={"kind", "batch_id", "label"}, exclude_none=True)
        if self.q:  # an empty search box hides no job
            filters["q"] = self.q
        if self.created_after:
            filters["created_from"] = first_written_after(self.created_after)
        if self.created_before:
            filters["created_before"] = first_written_from(self.created_before)
        return filters


class Estimate(BaseModel):
    solutions: int | None = Field(description="Null where it cannot be guessed.")
    cpu_seconds: float
    stored_bytes: int
    units: int | None = Field(description="Of a count: its units of work. More parts than this leave some empty.")
    within_budget: bool
    max_job_cpu_seconds: float = Field(description="This service's limit on `cpu_seconds`.")
    max_job_bytes: int = Field(description="This service's limit on `stored_bytes`.")


@routes.post("/v1/jobs", reply=Job, status=202, documented_body=AnyJobRequest, headers=SUBMIT_HEADERS, example=EXAMPLE)
def create_job(body: Any, query: ReadQuery) -> Later:
    """Submit a job."""
    draft = drafts.draft_job(job_request(body), limits())
    job_id = submit_job(context(), owner(), draft, idempotency(body))

    def finish() -> ResponseReturnValue:
        query.hold(Waiter(Awaited.JOB, job_id))
        return job_reply(own_job(job_id), query.base), 202, {"Location": public_path(f"/v1/jobs/{job_id}")}

    return Later(finish)


@routes.get("/v1/jobs", reply=JobPage, example="state=succeeded&limit=10")
def list_jobs(query: ListQuery) -> Later:
    """List your jobs, newest first."""
    if query.kind is not None and query.kind not in KINDS:
        raise InvalidRequest(unknown_name(query.kind, KINDS), "/kind")
    database = context().database
    page = listing.find_job_page(database, owner(), query.selection, query.filters, query.cursor, query.limit)

    def finish() -> Json:
        return {
            "jobs": [job_reply(job, query.base) for job in listing.jobs_by_number(database, page.numbers)],
            "next": next_page(cursor=page.numbers[-1]) if page.has_more else None,
        }

    return Later(finish, Cost(json_bytes=page.size))


@routes.get("/v1/jobs/<job_id>", reply=Job, headers=WAIT_HEADERS, example="wait=30")
def get_job(job_id: str, query: ReadQuery) -> Json:
    """Read a job, or wait for it."""
    job = own_job(job_id)
    if job.finished_at is None and query.seconds:
        del job  # its problem may take megabytes
        query.hold(Waiter(Awaited.JOB, job_id))
        job = own_job(job_id)
    return job_reply(job, query.base)


@routes.patch("/v1/jobs/<job_id>", reply=Job, documented_body=UpdateRequest, example={"priority": 5})
def update_job(job_id: str, body: Any) -> Json:
    """Change a job's priority, retention, label or metadata, in any state."""
    job = own_job(job_id)
    if changes := requested_changes(body):
        control.change_job(context(), owner(), job.id, changes)
    return job_reply(own_job(job_id))


@routes.post("/v1/jobs/<job_id>/cancel", reply=Job)
def cancel_job(job_id: str) -> Json:
    """Cancel a job.

    Its finished shards are kept for a resume. Cancelling twice is harmless.
    """
    control.cancel_jobs(context(), control.one_job(own_job(job_id).id))
    if (job := own_job(job_id)).state in (State.SUCCEEDED, State.FAILED):
        raise WrongState(f"This job has already {job.state}, so there is nothing to cancel. Delete it to be rid of it.")
    return job_reply(job)


@routes.post("/v1/jobs/<job_id>/resume", reply=Job, example={"timeout_seconds": 3600})
def resume_job(job_id: str, body: ResumeRequest) -> Json:
    """Continue a failed or cancelled job from its finished shards."""
    if (state := own_job(job_id).state) not in (State.FAILED, State.CANCELLED):
        raise WrongState(f"This job's state is {state}. Only a failed or cancelled job can be resumed.")
    control.resume_jobs(context(), owner(), control.one_job(job_id), **body.model_dump())
    return job_reply(own_job(job_id))


@routes.post("/v1/jobs/<job_id>/webhook/redeliver", reply=Job)
def redeliver_job_webhook(job_id: str) -> Json:
    """Send a job's latest event to its webhook again, under the same `webhook-id`."""
    redeliver(context().database, owner(), own_job(job_id))
    return job_reply(own_job(job_id))


@routes.delete("/v1/jobs/<job_id>", status=204)
def delete_job(job_id: str) -> tuple[Literal[""], int]:
    """Delete a job.

    It is cancelled, and its result is freed unless another job shares it.
    """
    job = queries.find_job(context().database, owner(), job_id)
    control.delete_jobs(context(), control.one_job(job.id))
    return "", 204


@routes.post("/v1/estimates", reply=Estimate, documented_body=AnyJobRequest, example=EXAMPLE | {"n": 17})
def estimate_job(body: Any) -> Json:
    """Estimate a job without running it."""
    return drafts.estimate_fields(drafts.estimate(job_request(body), limits()), limits())
