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


_LIVE_COUNTS = {
    State.RUNNING.value: _count_jobs(State.RUNNING),
    **{state.value: _count_jobs(state) for state in DONE_STATES},
    DELETED: select(func.count()).where(deleted_jobs.c.batch_id == batches.c.id).scalar_subquery(),
}
COUNTS = [func.coalesce(batches.c[name], live).label(name) for name, live in _LIVE_COUNTS.items()]
"""What `counts_of` reads. Jobs are counted only for a batch that is unfinished, and queued ones never."""
BATCH_COLUMNS = [*(column for column in batches.c if column.name not in _LIVE_COUNTS), *COUNTS]

_FINISHED_AT = func.coalesce(batches.c.finished_at, Now())
_SHORTEST_KEEP = select(case((func.count() > 0, func.min(jobs.c.keep_seconds)), else_=batches.c.keep_seconds))
"""A batch whose jobs have all been deleted one by one expires by its own `keep_seconds`."""
_SETTLE = (
    update(batches)
    .where(_THESE_BATCHES, ~exists().where(_ITS_JOBS, IS_UNFINISHED))
    .values(_LIVE_COUNTS)
    .values(finished_at=_FINISHED_AT)
    .values(expires_at=_FINISHED_AT + _SHORTEST_KEEP.where(_ITS_JOBS).scalar_subquery())
    .returning(batches)
)
_REOPEN = update(batches).where(_THESE_BATCHES).values(dict.fromkeys(("finished_at", "expires_at", *_LIVE_COUNTS)))


def settle_batches(connection: Connection, batch_ids: Collection[str]) -> Sequence[AnyRow]:
    """Bring up to date those of the batches that have no unfinished job, and return their rows."""
    return connection.execute(_SETTLE, {"ids": list(batch_ids)}).all() if batch_ids else []


def reopen_batches(connection: Connection, batch_ids: Collection[str]) -> None:
    """Mark the batches as unfinished again, which stops the clock of their retention."""
    connection.execute(_REOPEN, {"ids": list(batch_ids)})


def counts_of(batch: AnyRow) -> dict[str, int]:
    """Count a batch's jobs by state, from a row with `job_count` and COUNTS."""
    counted = {name: int(getattr(batch, name)) for name in _LIVE_COUNTS}
    return {State.QUEUED.value: int(batch.job_count) - sum(counted.values()), **counted}
