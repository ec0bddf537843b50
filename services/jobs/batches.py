"""Keeps each batch's row in step with its jobs.

A batch that is done stores when it became so, how its jobs ended and when the first of them expires. Change those only
under the lock on its owner's feed, or its last two jobs could each see the other unfinished.
"""

from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, Connection, bindparam, case, exists, func, select, update

from services.jobs.job import IS_UNFINISHED, State
from services.storage.database import AnyRow, Now
from services.storage.tables import batches, deleted_jobs, jobs

DONE_STATES = (State.SUCCEEDED, State.FAILED, State.CANCELLED)
DELETED = "deleted"

_ITS_JOBS = jobs.c.batch_id == batches.c.id
_THESE_BATCHES = batches.c.id.in_(bindparam("ids", expanding=True))
IS_EMPTY = ~exists().where(_ITS_JOBS)


def _count_jobs(state: State) -> ColumnElement[int]:
    return select(func.count()).where(_ITS_JOBS, jobs.c.state == state).scalar_subquery()


_COUNT_DELETED = select(func.count()).where(deleted_jobs.c.batch_id == batches.c.id).scalar_subquery()
_IS_DONE = batches.c.finished_at.is_not(None)
COUNTS = [
    *(func.coalesce(batches.c[state], _count_jobs(state)).label(state.value) for state in DONE_STATES),
    case((_IS_DONE, 0), else_=_count_jobs(State.RUNNING)).label("running"),
    case((_IS_DONE, None), else_=_COUNT_DELETED).label(DELETED),
]
"""What `counts_of` reads. Jobs are counted only for a batch that is unfinished, and queued ones never."""

_FINISHED_AT = func.coalesce(batches.c.finished_at, Now())
_SHORTEST_KEEP = select(func.min(jobs.c.keep_seconds)).where(_ITS_JOBS).scalar_subquery()
_SETTLE = (
    update(batches)
    .where(_THESE_BATCHES, ~exists().where(_ITS_JOBS, IS_UNFINISHED))
    .values({state.value: _count_jobs(state) for state in DONE_STATES})
    .values(finished_at=_FINISHED_AT)
    .values(expires_at=_FINISHED_AT + case((IS_EMPTY, batches.c.keep_seconds), else_=_SHORTEST_KEEP))
    .returning(batches)
)
_REOPEN = update(batches).where(_THESE_BATCHES).values(dict.fromkeys(("finished_at", "expires_at", *DONE_STATES)))


def settle_batches(connection: Connection, batch_ids: Collection[str]) -> Sequence[AnyRow]:
    """Bring up to date those of the batches that have no unfinished job, and return their rows."""
    return connection.execute(_SETTLE, {"ids": list(batch_ids)}).all() if batch_ids else []


def reopen_batches(connection: Connection, batch_ids: Collection[str]) -> None:
    """Mark the batches as unfinished again, which stops the clock of their retention."""
    connection.execute(_REOPEN, {"ids": list(batch_ids)})


def counts_of(batch: AnyRow) -> dict[str, int]:
    """Count a batch's jobs by state. The row needs COUNTS, unless the batch is done."""
    done = {state.value: getattr(batch, state) for state in DONE_STATES}
    rest = batch.job_count - sum(done.values())
    if batch.finished_at is not None:
        return {"queued": 0, "running": 0, **done, DELETED: rest}
    queued = rest - batch.running - batch.deleted
    return {"queued": queued, "running": batch.running, **done, DELETED: batch.deleted}
