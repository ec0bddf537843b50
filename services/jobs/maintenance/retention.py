"""Deletes jobs that are done: those that have outlived their `keep_seconds`, and those that their owner prunes."""

import time
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, and_, case, delete, func, select

from services.jobs.batches import DONE_STATES, IS_EMPTY
from services.jobs.context import Context
from services.jobs.control import JOBS_PER_SMALL_DELETE, Which, delete_rows
from services.storage.database import Database, Now
from services.storage.labels import folded, label_contains
from services.storage.tables import batches, jobs

BATCHES_PER_PASS = 100

_END_OF_BATCH = select(batches.c.finished_at).where(batches.c.id == jobs.c.batch_id).scalar_subquery()
AGE_COUNTS_FROM = case((jobs.c.batch_id.is_(None), jobs.c.finished_at), else_=_END_OF_BATCH)
"""A job's own end, or that of its whole batch. It is null until then."""
HAS_EXPIRED = Now() >= AGE_COUNTS_FROM + jobs.c.keep_seconds

# The same test for jobs in no batch, in the form that their index answers.
EXPIRY = jobs.c.finished_at + jobs.c.keep_seconds
HAS_EXPIRED_ALONE = jobs.c.keep_seconds.is_not(None) & jobs.c.batch_id.is_(None) & (Now() >= EXPIRY)

IS_DUE = batches.c.expires_at <= Now()
DUE_BATCHES = select(batches.c.id, IS_EMPTY.label("is_empty")).where(IS_DUE).order_by(batches.c.expires_at)


class Pruned(NamedTuple):
    jobs: int
    more: bool


def expire_jobs(context: Context, seconds: float = 0.25) -> None:
    """Delete the jobs that have outlived their `keep_seconds`. In a batch, those count from the whole batch's end."""
    database = context.database
    # Without the order, PostgreSQL would scan every job rather than use the index.
    delete_for_a_while(database, HAS_EXPIRED_ALONE, seconds, order=EXPIRY)
    with database.reading() as connection:
        due = connection.execute(DUE_BATCHES.limit(BATCHES_PER_PASS)).all()
    if with_jobs := [batch.id for batch in due if not batch.is_empty]:
        expired = jobs.c.batch_id.in_(with_jobs) & HAS_EXPIRED
        delete_for_a_while(database, expired, seconds, order=jobs.c.batch_id)
    if emptied := [batch.id for batch in due if batch.is_empty]:
        database.free_rows(delete(batches).where(batches.c.id.in_(emptied), IS_DUE))


def prunable(
    owner: str, older_than_seconds: float, states: Collection[str] | None, label: str | None, q: str | None
) -> Which:
    """Select an owner's jobs that are done and meet each condition that is given."""
    conditions = [jobs.c.owner == owner, jobs.c.state.in_(states or DONE_STATES)]
    if older_than_seconds:
        conditions.append(Now() - older_than_seconds >= AGE_COUNTS_FROM)
    if label is not None:
        conditions.append(jobs.c.label == label)
    if q is not None:
        conditions.append(label_contains(jobs, folded(q)))
    return and_(*conditions)


def preview(database: Database, which: Which, most: int) -> tuple[int, Sequence[str]]:
    """Count the jobs, and list the ids of the oldest."""
    with database.reading() as connection:
        count = connection.execute(select(func.count()).where(which)).scalar_one()
        return count, connection.scalars(select(jobs.c.id).where(which).order_by(jobs.c.number).limit(most)).all()


def delete_for_a_while(
    database: Database, which: Which, seconds: float, order: ColumnElement[Any] | None = None
) -> Pruned:
    """Delete jobs in small transactions, of which there is at least one. A batch goes with the last of its jobs."""
    deadline = time.monotonic() + seconds
    some = select(jobs.c.number, jobs.c.batch_id).where(which).order_by(order).limit(JOBS_PER_SMALL_DELETE)
    deleted = 0
    while True:
        with database.reading() as connection:  # finding nothing takes no write lock
            batch_of = {job.number: job.batch_id for job in connection.execute(some)}
        if not batch_of or (deleted and time.monotonic() >= deadline):
            return Pruned(deleted, more=bool(batch_of))
        still_wanted = jobs.c.number.in_(batch_of) & which  # one may have been resumed since
        batch_ids = set(filter(None, batch_of.values()))
        deleted += database.freeing(partial(delete_rows, which=still_wanted, batch_ids=batch_ids))
