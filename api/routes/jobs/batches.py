"""Many jobs as one request."""

from typing import Any, Literal

from flask.typing import ResponseReturnValue
from pydantic import Field

from api.framework.routing import Later, Routes
from api.framework.state import context, limits, owner
from api.routes.jobs.replies import Batch, batch_reply
from api.routes.jobs.submission import (
    SUBMIT_HEADERS,
    WAIT_HEADERS,
    AnyJobRequest,
    ResumeRequest,
    WaitQuery,
    idempotency,
    job_request,
)
from api.routes.results import batch_results
from api.serving.addresses import public_path
from services.jobs import control
from services.jobs.notifying.long_polls import Awaited, Waiter
from services.jobs.notifying.webhooks.hosts import require_allowed
from services.jobs.querying import queries
from services.jobs.submitting.drafts import draft_batch
from services.jobs.submitting.submit import submit_batch
from services.kinds.kind import Json, Strict, WebhookUrl
from services.storage.database import AnyRow

routes = Routes("Batches", batch_results.routes)

EXAMPLE = {"jobs": [{"kind": "queens.count", "n": n} for n in (8, 9, 10)]}


class BatchRequest(Strict):
    jobs: list[AnyJobRequest] = Field(min_length=1)
    webhook: WebhookUrl | None = None


class UncheckedBatch(Strict):
    """Its length is checked before any of its jobs are."""

    jobs: list[Any] = Field(min_length=1)
    webhook: WebhookUrl | None = None


class BatchQuery(WaitQuery):
    job_ids: bool = Field(default=True, description="False leaves the ids out, so that a large batch is cheap to poll.")


def _batch(batch_id: str) -> AnyRow:
    return queries.find_batch(context().database, owner(), batch_id)


def _reply(batch_id: str, with_ids: bool = True) -> Json:
    database = context().database
    members = queries.batch_members(database, batch_id) if with_ids else []
    return batch_reply(_batch(batch_id), queries.batch_counts(database, batch_id), [member.id for member in members])


@routes.post(
    "/v1/batches", reply=Batch, status=202, documented_body=BatchRequest, headers=SUBMIT_HEADERS, example=EXAMPLE
)
def create_batch(body: UncheckedBatch, query: BatchQuery) -> Later:
    """Submit a batch.

    Either all of its jobs are accepted, or none.
    """
    limits().enforce("max_batch_jobs", len(body.jobs), "The number of jobs", "/jobs")
    require_allowed(body.webhook, limits())
    requests = [job_request(job, f"/jobs/{position}") for position, job in enumerate(body.jobs)]
    once = idempotency([body.jobs, body.webhook] if body.webhook else body.jobs)  # release 1's keys still match
    batch_id = submit_batch(context(), owner(), draft_batch(requests, limits()), once, body.webhook)

    def finish() -> ResponseReturnValue:
        query.hold(Waiter(Awaited.BATCH, batch_id))
        return _reply(batch_id, query.job_ids), 202, {"Location": public_path(f"/v1/batches/{batch_id}")}

    return Later(finish)


@routes.get("/v1/batches/<batch_id>", reply=Batch, headers=WAIT_HEADERS, example="wait=30")
def get_batch(batch_id: str, query: BatchQuery) -> Json:
    """Read a batch, or wait for all of its jobs."""
    query.hold(Waiter(Awaited.BATCH, _batch(batch_id).id))
    return _reply(batch_id, query.job_ids)


@routes.post("/v1/batches/<batch_id>/cancel", reply=Batch)
def cancel_batch(batch_id: str) -> Json:
    """Cancel a batch's unfinished jobs."""
    control.cancel_jobs(context(), control.whole_batch(_batch(batch_id).id))
    return _reply(batch_id)


@routes.post("/v1/batches/<batch_id>/resume", reply=Batch, example={"timeout_seconds": 3600})
def resume_batch(batch_id: str, body: ResumeRequest) -> Json:
    """Resume a batch's failed and cancelled jobs."""
    control.resume_jobs(context(), owner(), control.whole_batch(_batch(batch_id).id), body.timeout_seconds)
    return _reply(batch_id)


@routes.delete("/v1/batches/<batch_id>", status=204)
def delete_batch(batch_id: str) -> tuple[Literal[""], int]:
    """Delete a batch and its jobs."""
    control.delete_jobs(context(), control.whole_batch(_batch(batch_id).id), batch_id)
    return "", 204
