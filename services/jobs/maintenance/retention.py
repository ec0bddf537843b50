"""Deletes jobs that are done: those that have outlived their `keep_seconds`, and those that their owner prunes."""

import time
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, and_, func, select

from services.jobs.context import Context
from services.jobs.control import JOBS_PER_SMALL_DELETE, Which, delete_rows
from services.jobs.querying.queries import matching
from services.storage.database import Database, Now
from services.storage.tables import jobs

EXPIRY = jobs.c.finished_at + jobs.c.keep_seconds
HAS_EXPIRED = jobs.c.keep_seconds.is_not(None) & (Now() >= EXPIRY)


class Pruned(NamedTuple):
    jobs: int
    more: bool


def expire_jobs(context: Context, seconds: float = 0.25) -> None:
    """Without the order, PostgreSQL would scan every job rather than use the index."""
    delete_for_a_while(context.database, HAS_EXPIRED, seconds, order=EXPIRY)


def prunable(owner: str, filters: Mapping[str, str], older_than_seconds: float) -> Which:
    """An unfinished job has no `finished_at`, and so is never among them."""
    return and_(*matching(owner, filters), jobs.c.finished_at <= Now() - older_than_seconds)


def preview(database: Database, which: Which, most: int) -> tuple[int, Sequence[str]]:
    """How many jobs there are, and the ids of the oldest."""
    with database.reading() as connection:
        count = connection.execute(select(func.count()).where(which)).scalar_one()
        return count, connection.scalars(select(jobs.c.id).where(which).order_by(jobs.c.number).limit(most)).all()


def delete_for_a_while(
    database: Database, which: Which, seconds: float, order: ColumnElement[Any] = jobs.c.number
) -> Pruned:
    """In small transactions, and at least one. A batch goes with the last of its jobs."""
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
