"""Many jobs as one request."""

from typing import Any, Literal

from flask.typing import ResponseReturnValue
from pydantic import Field

from api.framework.routing import Later, Query, Routes, next_page
from api.framework.state import context, limits, owner
from api.routes.jobs.replies import Batch, BatchPage, batch_reply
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
from services.jobs import control
from services.jobs.notifying.long_polls import Awaited, Waiter
from services.jobs.notifying.webhooks.deliveries import redeliver
from services.jobs.notifying.webhooks.hosts import require_allowed
from services.jobs.querying import listing, queries
from services.jobs.submitting.drafts import draft_batch
from services.jobs.submitting.submit import BatchFields, submit_batch
from services.kinds.kind import Json, KeepSeconds, Label, Metadata, Priority, Strict, WebhookUrl
from services.storage.database import AnyRow

routes = Routes("Batches")

EXAMPLE = {"jobs": [{"kind": "queens.count", "n": n} for n in (8, 9, 10)]}


class UncheckedBatch(Strict):
    """Its length is checked before any of its jobs are."""

    jobs: list[Any] = Field(min_length=1)
    label: Label | None = None
    metadata: Metadata | None = None
    priority: Priority = Field(default=0, description="The default for its jobs.")
    keep_seconds: KeepSeconds | None = Field(default=None, description="The default for its jobs.")
    webhook: WebhookUrl | None = None

    def with_defaults(self, job: Any) -> Any:
        """Give a job the batch's value of each inherited field that it leaves out. A null is the job's own value."""
        if not isinstance(job, dict):
            return job
        return {name: getattr(self, name) for name in control.INHERITED_FIELDS} | job

    @property
    def identity(self) -> Any:
        """Return what an Idempotency-Key stands for.

        Stored keys hold its hash, so a new field counts only where it is set.
        """
        if later_fields := self.model_dump(exclude={"jobs", "webhook"}, exclude_defaults=True):
            return [self.jobs, self.webhook, later_fields]
        return [self.jobs, self.webhook] if self.webhook else self.jobs


class BatchRequest(UncheckedBatch):
    jobs: list[AnyJobRequest] = Field(min_length=1)


class BatchListQuery(Query):
    q: Label | None = Field(default=None, description="Batches whose own label contains this, in any letter case.")
    done: bool | None = None
    limit: PageSize = 100
    cursor: Label | None = Field(default=None, description="As given in `next`.")


class BatchQuery(WaitQuery):
    job_ids: bool = Field(default=True, description="False leaves the ids out, so that a large batch is cheap to poll.")


def _batch(batch_id: str) -> AnyRow:
    return queries.find_batch(context().database, owner(), batch_id)


def _reply(batch_id: str, with_ids: bool = True) -> Json:
    reply = batch_reply(_batch(batch_id))
    members = queries.batch_members(context().database, batch_id) if with_ids else []
    return reply | {"job_ids": [member.id for member in members]}


@routes.post(
    "/v1/batches", reply=Batch, status=202, documented_body=BatchRequest, headers=SUBMIT_HEADERS, example=EXAMPLE
)
def create_batch(body: UncheckedBatch, query: BatchQuery) -> Later:
    """Submit a batch.

    Either all of its jobs are accepted, or none.
    """
    limits().enforce("max_batch_jobs", len(body.jobs), "The number of jobs", "/jobs")
    require_allowed(body.webhook, limits())
    requests = [job_request(body.with_defaults(job), f"/jobs/{position}") for position, job in enumerate(body.jobs)]
    once = idempotency(body.identity)
    fields = BatchFields(**body.model_dump(exclude={"jobs"}))
    batch_id = submit_batch(context(), owner(), draft_batch(requests, limits()), fields, once)

    def finish() -> ResponseReturnValue:
        query.hold(Waiter(Awaited.BATCH, batch_id))
        return _reply(batch_id, query.job_ids), 202, {"Location": public_path(f"/v1/batches/{batch_id}")}

    return Later(finish)


@routes.get("/v1/batches", reply=BatchPage, example="done=false&limit=10")
def list_batches(query: BatchListQuery) -> Json:
    """List your batches, newest first."""
    page, cursor = listing.list_batches(context().database, owner(), **query.model_dump())
    return {"batches": [batch_reply(batch) for batch in page], "next": cursor and next_page(cursor=cursor)}


@routes.get("/v1/batches/<batch_id>", reply=Batch, headers=WAIT_HEADERS, example="wait=30")
def get_batch(batch_id: str, query: BatchQuery) -> Json:
    """Read a batch, or wait for all of its jobs."""
    if query.seconds and _batch(batch_id).finished_at is None:
        query.hold(Waiter(Awaited.BATCH, batch_id))
    return _reply(batch_id, query.job_ids)


@routes.patch("/v1/batches/<batch_id>", reply=Batch, documented_body=UpdateRequest, example={"priority": 5})
def update_batch(batch_id: str, body: Any) -> Json:
    """Change a batch's own label or metadata, or the priority or retention of all its jobs."""
    batch = _batch(batch_id)
    if changes := requested_changes(body):
        control.change_batch(context(), owner(), batch.id, changes)
    return _reply(batch_id)


@routes.post("/v1/batches/<batch_id>/cancel", reply=Batch)
def cancel_batch(batch_id: str) -> Json:
    """Cancel a batch's unfinished jobs."""
    control.cancel_jobs(context(), control.whole_batch(_batch(batch_id).id))
    return _reply(batch_id)


@routes.post("/v1/batches/<batch_id>/resume", reply=Batch, example={"timeout_seconds": 3600})
def resume_batch(batch_id: str, body: ResumeRequest) -> Json:
    """Resume a batch's failed and cancelled jobs."""
    control.resume_jobs(context(), owner(), control.whole_batch(_batch(batch_id).id), **body.model_dump())
    return _reply(batch_id)


@routes.post("/v1/batches/<batch_id>/webhook/redeliver", reply=Batch)
def redeliver_batch_webhook(batch_id: str) -> Json:
    """Send a batch's latest event to its webhook again, under the same `webhook-id`."""
    redeliver(context().database, owner(), _batch(batch_id))
    return _reply(batch_id)


@routes.delete("/v1/batches/<batch_id>", status=204)
def delete_batch(batch_id: str) -> tuple[Literal[""], int]:
    """Delete a batch and its jobs."""
    control.delete_jobs(context(), control.whole_batch(_batch(batch_id).id), batch_id)
    return "", 204
