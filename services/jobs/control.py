"""Stops, resumes, changes and deletes jobs: one at a time, or a whole batch in the same few statements."""

from collections import Counter
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, bindparam, case, delete, func, insert, select, update

from services.core.errors import TooManyJobs
from services.core.logs import log
from services.jobs.batches import IS_EMPTY, reopen_batches, settle_batches
from services.jobs.context import Context
from services.jobs.job import IS_UNFINISHED, ErrorCode, Queue, State, locking
from services.jobs.notifying.events import ENDED_JOB, EventType, ending_of, record_endings
from services.jobs.notifying.feed import lock_feed
from services.jobs.scheduling.workers import wake_workers
from services.storage.database import DiskFull, Now
from services.storage.labels import label_columns
from services.storage.tables import batches, deleted_jobs, jobs, results, shards

Which = ColumnElement[bool]
"""A condition on `jobs`."""

JOBS_PER_SMALL_DELETE = 100
INHERITED_FIELDS = ("priority", "keep_seconds")
PLACE_IN_BATCH = deleted_jobs.c.keys()

COUNT_UNFINISHED = select(func.count()).where(jobs.c.owner == bindparam("owner"), IS_UNFINISHED)
WAS_UNFINISHED = IS_UNFINISHED.label("was_unfinished")
RESUMABLE = jobs.c.state.in_([State.FAILED, State.CANCELLED])


def one_job(job_id: str) -> Which:
    return jobs.c.id == job_id


def whole_batch(batch_id: str) -> Which:
    return jobs.c.batch_id == batch_id


def cancel_jobs(context: Context, which: Which) -> None:
    with context.database.writing(may_use_reserve=True) as connection:
        _stop(connection, lock_jobs(connection, which), {"state": State.CANCELLED}, EventType.JOB_CANCELLED)


def fail_job(connection: Connection, job_id: str, code: ErrorCode, detail: str) -> None:
    """Fail a job that the caller has locked. The caller takes no other lock afterwards."""
    failed = {"state": State.FAILED, "error_code": code, "error_detail": detail}
    _stop(connection, one_job(job_id), failed, EventType.JOB_FAILED, error={"code": code, "detail": detail})
    log.warning("job failed", job_id=job_id, code=code, detail=detail)


def resume_jobs(
    context: Context, owner: str, which: Which, timeout_seconds: float | None = None, timeout_factor: float = 1
) -> None:
    """Queue failed and cancelled jobs again. Finished shards stay, and the timeout and the failures start afresh.

    `timeout_seconds` replaces every job's timeout. `timeout_factor` multiplies that of each job which timed out.
    """
    with context.database.writing() as connection:
        which = lock_jobs(connection, which) & RESUMABLE
        waiting: Counter[Queue] = Counter()
        shards_left = select(jobs.c.queue, jobs.c.shards_total - jobs.c.shards_done).where(which)
        for queue, left in connection.execute(shards_left):
            waiting[queue] += left
        connection.execute(update(shards).where(_shards_of(which), shards.c.subtotal.is_(None)).values(failures=0))
        cleared = dict.fromkeys(("error_code", "error_detail", "finished_at", "paced_at"))
        factor = case((jobs.c.error_code == ErrorCode.TIMEOUT, float(timeout_factor)), else_=1.0)
        timeout = timeout_seconds or (jobs.c.timeout_seconds * factor)
        queued = {"state": State.QUEUED, "turn_at": Now(), "run_seconds": 0, "timeout_seconds": timeout}
        resumed = connection.scalars(update(jobs).where(which).values(cleared | queued).returning(jobs.c.batch_id))
        batch_ids = set(filter(None, resumed))
        enforce_unfinished_limit(context, connection.execute(COUNT_UNFINISHED, {"owner": owner}).scalar_one())
        if batch_ids:
            lock_feed(connection, owner)
            reopen_batches(connection, batch_ids)
    wake_workers(context, waiting)


def change_job(context: Context, owner: str, job_id: str, changes: Mapping[str, Any]) -> None:
    """Set any of a job's `priority`, `keep_seconds`, `label` and `metadata`."""
    with context.database.writing() as connection:
        changing = update(jobs).where(one_job(job_id)).values(_as_columns(changes))
        batch_id = connection.scalar(changing.returning(jobs.c.batch_id))
        if batch_id and "keep_seconds" in changes:
            lock_feed(connection, owner)
            settle_batches(connection, [batch_id])


def change_batch(context: Context, owner: str, batch_id: str, changes: Mapping[str, Any]) -> None:
    """Set the same fields of a batch. Its jobs take the new `priority` and `keep_seconds` too."""
    inherited = {name: changes[name] for name in INHERITED_FIELDS if name in changes}
    with context.database.writing() as connection:
        if inherited:
            connection.execute(update(jobs).where(lock_jobs(connection, whole_batch(batch_id))).values(inherited))
        lock_feed(connection, owner)
        connection.execute(update(batches).where(batches.c.id == batch_id).values(_as_columns(changes)))
        settle_batches(connection, [batch_id])


def _as_columns(changes: Mapping[str, Any]) -> dict[str, Any]:
    return {**changes, **label_columns(changes["label"])} if "label" in changes else dict(changes)


def delete_jobs(context: Context, which: Which, batch_id: str | None = None) -> None:
    """Delete the jobs, and the batch if one is named. The sweep later frees the results that no other job shares."""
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
    """Delete the jobs, and those of the batches that this leaves empty. Return how many jobs were deleted."""
    end_leases(connection, _shards_of(lock_jobs(connection, which)))
    theirs = results.c.id.in_(_result_ids(which))
    connection.execute(select(results.c.id).where(theirs).order_by(results.c.id).with_for_update(key_share=True)).all()
    connection.execute(update(results).where(theirs).values(orphaned_at=Now()))
    # By the state, since SQLite 3.40 gets `IS NULL` wrong in RETURNING.
    deleted = connection.execute(delete(jobs).where(which).returning(*ENDED_JOB, jobs.c.number, WAS_UNFINISHED)).all()
    if places := [{name: getattr(job, name) for name in PLACE_IN_BATCH} for job in deleted if job.batch_id]:
        connection.execute(insert(deleted_jobs), places)
    record_endings(connection, [ending_of(job, EventType.JOB_DELETED, job.was_unfinished) for job in deleted])
    if batch_ids:  # last, since `batch.done` is made from the batch's row
        connection.execute(delete(batches).where(batches.c.id.in_(batch_ids), IS_EMPTY))
    return len(deleted)


def end_leases(connection: Connection, which_shards: ColumnElement[bool]) -> None:
    leased = (which_shards, shards.c.subtotal.is_(None), shards.c.state == "leased")
    connection.execute(update(shards).where(*leased).values(state="pending", token=None, lease_expires_at=None))


def enforce_unfinished_limit(context: Context, unfinished: int) -> None:
    what = "With this request, your number of unfinished jobs"
    context.settings.enforce("max_unfinished_jobs", unfinished, what, refusal=TooManyJobs)


def lock_jobs(connection: Connection, which: Which) -> Which:
    """Lock the jobs, and return `which`."""
    connection.execute(locking(select(jobs.c.number).where(which))).all()
    return which


def _stop(
    connection: Connection, which: Which, columns: Mapping[str, Any], event_type: EventType, **outcome: Any
) -> None:
    end_leases(connection, _shards_of(which & IS_UNFINISHED))
    idle = {"turn_at": None, "shards_leased": 0, "running_since": None}
    stopping = update(jobs).where(which, IS_UNFINISHED).values(finished_at=Now(), **idle, **columns)
    stopped = connection.execute(stopping.returning(*ENDED_JOB)).all()
    record_endings(connection, [ending_of(job, event_type, **outcome) for job in stopped])


def _result_ids(which: Which) -> Select[str]:
    return select(jobs.c.result_id).where(which)


def _shards_of(which: Which) -> ColumnElement[bool]:
    return shards.c.result_id.in_(_result_ids(which))
