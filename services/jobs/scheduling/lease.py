"""A claimed shard, and what its holder may do short of finishing it."""

import random
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, select, update

from services.jobs.context import Context
from services.jobs.control import fail_job
from services.jobs.job import ErrorCode, LockedJob, Queue, lock_job
from services.storage.database import Now
from services.storage.tables import shards

THIS_SHARD = (shards.c.result_id == bindparam("result")) & (shards.c.number == bindparam("shard"))
# The token is random because ids and attempt numbers can repeat.
HELD = THIS_SHARD & (shards.c.token == bindparam("held_token"))
FAILURES = select(shards.c.failures).where(HELD)
RENEW = update(shards).where(HELD).values(lease_expires_at=Now() + bindparam("lease_seconds"))
LET_GO = update(shards).where(HELD).values(state="pending", token=None, lease_expires_at=None)
LONGEST_BACKOFF_SECONDS = 30


class LeaseLost(Exception):
    pass


@dataclass(frozen=True)
class Lease:
    job_id: str
    result_id: str
    shard: int
    token: str

    @property
    def key(self) -> dict[str, Any]:
        """The parameters of HELD."""
        return {"result": self.result_id, "shard": self.shard, "held_token": self.token}


def is_held(context: Context, lease: Lease) -> bool:
    """Cancel, delete, failure and rescue all take the token away, so this is the only flag to watch."""
    with context.database.reading() as connection:
        return connection.scalar(FAILURES, lease.key) is not None


def lock_held_job(connection: Connection, lease: Lease) -> LockedJob:
    """Raises LeaseLost unless the lease still holds."""
    job = lock_job(connection, lease.job_id)
    if not job or connection.scalar(FAILURES, lease.key) is None:
        raise LeaseLost
    return job


def renew(context: Context, lease: Lease) -> bool:
    with context.database.writing() as connection:
        return bool(connection.execute(RENEW, lease.key | {"lease_seconds": context.settings.lease_seconds}).rowcount)


def hand_back(context: Context, lease: Lease) -> None:
    """For a worker that is stopping. It is no failure of the shard."""
    with context.database.writing() as connection:
        if (job := lock_job(connection, lease.job_id)) and connection.execute(LET_GO, lease.key).rowcount:
            job.release_one()
            job.save(connection)


def move_to_main_queue(context: Context, lease: Lease) -> None:
    """For a job that has proved too long for the quick slot. It is no failure of the shard."""
    with context.database.writing() as connection:
        if (job := lock_job(connection, lease.job_id)) and connection.execute(LET_GO, lease.key).rowcount:
            job.queue = Queue.MAIN
            job.release_one()
            job.save(connection)
    context.publisher.wake(Queue.MAIN)


def give_up(context: Context, lease: Lease, code: ErrorCode, detail: str) -> None:
    """Fail the job at once, as another try would end the same way."""
    with suppress(LeaseLost), context.database.writing(may_use_reserve=True) as connection:
        fail_job(connection, lock_held_job(connection, lease).id, code, detail)


def report_failure(context: Context, lease: Lease, code: ErrorCode, cause: str) -> None:
    with context.database.writing() as connection:
        if job := lock_job(connection, lease.job_id):
            count_failure(context, connection, job, lease, code, cause)


def count_failure(
    context: Context,
    connection: Connection,
    job: LockedJob,
    lease: Lease,
    code: ErrorCode,
    cause: str,
    idle_since: float | None = None,
) -> None:
    """Put the shard back after a backoff, or fail its job if it has failed too often."""
    counting = LET_GO.values(failures=shards.c.failures + 1).returning(shards.c.failures)
    if (failures := connection.scalar(counting, lease.key)) is None:
        return
    job.release_one(delay=_backoff_seconds(failures))
    job.save(connection, idle_since)
    if failures >= context.settings.max_shard_failures:
        detail = f"Shard {lease.shard} failed {failures} times. The last time, {cause}. Resume the job to try again."
        fail_job(connection, job.id, code, detail)


def _backoff_seconds(failures: int) -> float:
    """None after the first failure. From then on it about doubles."""
    doublings = min(failures - 1, 30)  # a float would overflow in the end
    longest = min((2.0**doublings - 1) / 2, LONGEST_BACKOFF_SECONDS)
    return longest * random.uniform(0.5, 1)
