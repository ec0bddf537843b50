"""Stops, resumes and deletes jobs: one at a time, or a whole batch in the same few statements."""

from collections import Counter
from collections.abc import Collection
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, bindparam, delete, exists, func, select, true, update

from services.core.errors import TooManyJobs
from services.core.logs import log
from services.jobs.context import Context
from services.jobs.job import IS_UNFINISHED, ErrorCode, Queue, State
from services.jobs.notifying.events import ENDED_JOB, Ending, EventType, record_endings
from services.jobs.scheduling.workers import wake_workers
from services.storage.database import DiskFull, Now
from services.storage.tables import batches, jobs, results, shards

Which = ColumnElement[bool]
"""A condition on `jobs`."""

JOBS_PER_SMALL_DELETE = 100

UNFINISHED = jobs.c.finished_at.is_(None)
COUNT_UNFINISHED = select(func.count()).where(jobs.c.owner == bindparam("owner"), UNFINISHED)
RESUMABLE = jobs.c.state.in_([State.FAILED, State.CANCELLED])


def one_job(job_id: str) -> Which:
    return jobs.c.id == job_id


def whole_batch(batch_id: str) -> Which:
    return jobs.c.batch_id == batch_id


def cancel_jobs(context: Context, which: Which) -> None:
    with context.database.writing(may_use_reserve=True) as connection:
        _stop(connection, lock_jobs(connection, which), EventType.JOB_CANCELLED, state=State.CANCELLED)


def fail_job(connection: Connection, job_id: str, code: ErrorCode, detail: str) -> None:
    """The caller has locked the job, and takes no other lock afterwards."""
    _stop(connection, one_job(job_id), EventType.JOB_FAILED, state=State.FAILED, error_code=code, error_detail=detail)
    log.warning("job failed", job_id=job_id, code=code, detail=detail)


def resume_jobs(context: Context, owner: str, which: Which, timeout_seconds: float | None) -> None:
    """Finished shards stay. The timeout and the count of failures start afresh."""
    with context.database.writing() as connection:
        which = lock_jobs(connection, which) & RESUMABLE
        waiting: Counter[Queue] = Counter()
        shards_left = select(jobs.c.queue, jobs.c.shards_total - jobs.c.shards_done).where(which)
        for queue, left in connection.execute(shards_left):
            waiting[queue] += left
        connection.execute(update(shards).where(_shards_of(which), shards.c.subtotal.is_(None)).values(failures=0))
        cleared = dict.fromkeys(("error_code", "error_detail", "finished_at", "paced_at"))
        timeout = timeout_seconds or jobs.c.timeout_seconds
        queued = {"state": State.QUEUED, "turn_at": Now(), "run_seconds": 0, "timeout_seconds": timeout}
        connection.execute(update(jobs).where(which).values(cleared | queued))
        enforce_unfinished_limit(context, connection, owner)
    wake_workers(context, waiting)


def delete_jobs(context: Context, which: Which, batch_id: str | None = None) -> None:
    """Results are only marked here. The sweep frees those that no other job shares."""
    database = context.database
    delete_all = partial(delete_rows, which=which, batch_ids=[batch_id] if batch_id else [])
    try:
        database.freeing(delete_all)
    except DiskFull:  # the log has no room for so many at once
        with database.reading() as connection:
            numbers = connection.scalars(select(jobs.c.number).where(which)).all()
        for start in range(0, len(numbers), JOBS_PER_SMALL_DELETE):
            some = jobs.c.number.in_(numbers[start : start + JOBS_PER_SMALL_DELETE])
            database.freeing(partial(delete_rows, which=some))
        database.freeing(delete_all)


def delete_rows(connection: Connection, which: Which, batch_ids: Collection[str] = ()) -> int:
    """Also those of the batches that this leaves empty. Returns how many jobs were deleted."""
    end_leases(connection, _shards_of(lock_jobs(connection, which)))
    theirs = results.c.id.in_(_result_ids(which))
    connection.execute(select(results.c.id).where(theirs).order_by(results.c.id).with_for_update(key_share=True)).all()
    connection.execute(update(results).where(theirs).values(orphaned_at=Now()))
    # By the state, since SQLite 3.40 gets `IS NULL` wrong in RETURNING.
    deleted = connection.execute(delete(jobs).where(which).returning(*ENDED_JOB, IS_UNFINISHED)).all()
    if batch_ids:
        is_empty = ~exists().where(jobs.c.batch_id == batches.c.id)
        connection.execute(delete(batches).where(batches.c.id.in_(batch_ids), is_empty))
    endings = [Ending._make((EventType.JOB_DELETED, *job)) for job in deleted]
    record_endings(connection, endings)
    return len(deleted)


def end_leases(connection: Connection, which_shards: ColumnElement[bool]) -> None:
    leased = (which_shards, shards.c.subtotal.is_(None), shards.c.state == "leased")
    connection.execute(update(shards).where(*leased).values(state="pending", token=None, lease_expires_at=None))


def enforce_unfinished_limit(context: Context, connection: Connection, owner: str, adding: int = 0) -> None:
    unfinished = connection.execute(COUNT_UNFINISHED, {"owner": owner}).scalar_one() + adding
    what = "With this request, your number of unfinished jobs"
    context.settings.enforce("max_unfinished_jobs", unfinished, what, refusal=TooManyJobs)


def lock_jobs(connection: Connection, which: Which) -> Which:
    """Always in the same order, so that two of these cannot deadlock. Returns `which`."""
    in_order = select(jobs.c.number).where(which).order_by(jobs.c.number)
    connection.execute(in_order.with_for_update(key_share=True)).all()
    return which


def _stop(connection: Connection, which: Which, event: EventType, **ending: Any) -> None:
    end_leases(connection, _shards_of(which & UNFINISHED))
    idle = {"turn_at": None, "shards_leased": 0, "running_since": None}
    stopping = update(jobs).where(which, UNFINISHED).values(finished_at=Now(), **idle, **ending)
    stopped = connection.execute(stopping.returning(*ENDED_JOB, true())).all()
    record_endings(connection, [Ending._make((event, *job)) for job in stopped])


def _result_ids(which: Which) -> Select[str]:
    return select(jobs.c.result_id).where(which)


def _shards_of(which: Which) -> ColumnElement[bool]:
    return shards.c.result_id.in_(_result_ids(which))
