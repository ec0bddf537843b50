"""Deletes many jobs at once, by age, state or label."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from api.framework.routing import Routes
from api.framework.state import context, owner
from services.core.errors import InvalidRequest
from services.jobs.maintenance import retention
from services.kinds.kind import Json, Label, Strict

routes = Routes("Jobs")

SECONDS_PER_REQUEST = 2
IDS_IN_A_DRY_RUN = 20

DoneState = Literal["succeeded", "failed", "cancelled"]


class PruneRequest(Strict):
    """A job must be done, and meet every condition that is given."""

    older_than_seconds: float | None = Field(
        default=None, ge=0, le=10**10, description="Done for at least so long. In a batch, the whole batch must be."
    )
    state: DoneState | Annotated[list[DoneState], Field(min_length=1, max_length=100)] | None = None
    label: Label | None = None
    q: Label | None = Field(default=None, min_length=1, description="The label contains this, in any letter case.")
    dry_run: bool = Field(default=False, description="Only count them.")


class Pruning(BaseModel):
    count: int = Field(description="How many jobs were deleted, or in a dry run would be.")
    more: bool = Field(description="The request ran out of time. Send it again.")
    job_ids: list[str] = Field(description=f"In a dry run, the oldest {IDS_IN_A_DRY_RUN}.")


@routes.post("/v1/prunings", reply=Pruning, example={"older_than_seconds": 86_400, "dry_run": True})
def prune_jobs(body: PruneRequest) -> Json:
    """Delete jobs that are done, by age, state or label."""
    if not body.model_dump(exclude={"dry_run"}, exclude_none=True):
        raise InvalidRequest("Give older_than_seconds, state, label or q. An age of 0 takes every job that is done.")
    states = [body.state] if isinstance(body.state, str) else body.state
    which = retention.prunable(owner(), body.older_than_seconds or 0, states, body.label, body.q)
    if body.dry_run:
        count, oldest = retention.preview(context().database, which, IDS_IN_A_DRY_RUN)
        return {"count": count, "more": False, "job_ids": oldest}
    pruned = retention.delete_for_a_while(context().database, which, SECONDS_PER_REQUEST)
    return {"count": pruned.jobs, "more": pruned.more, "job_ids": []}
