"""A claimed shard, and what its holder does to keep it."""

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, select, update

from services.core.limits import Limits
from services.core.settings import Settings
from services.jobs.context import Context
from services.jobs.control import fail_job
from services.jobs.job import ErrorCode, LockedJob, lock_by_id, write_changes
from services.jobs.notifying.events import Ending, record_endings
from services.storage.database import Now
from services.storage.tables import jobs, shards

LONGEST_BACKOFF_SECONDS = 30

THIS_SHARD = (shards.c.result_id == bindparam("result")) & (shards.c.number == bindparam("shard"))
# The token is random because ids and attempt numbers can repeat.
HELD = THIS_SHARD & (shards.c.token == bindparam("held_token"))
RENEW = update(shards).where(HELD).values(lease_expires_at=Now() + bindparam("lease_seconds"))
LET_GO = update(shards).where(HELD).values(state="pending", token=None, lease_expires_at=None)
COUNT_FAILURE = LET_GO.values(failures=shards.c.failures + 1).returning(shards.c.failures)
STILL_HELD = (
    select(jobs.c.id, shards.c.token, jobs.c.priority)
    .join_from(jobs, shards, shards.c.result_id == jobs.c.result_id)
    .where(jobs.c.id.in_(bindparam("job_ids", expanding=True)))
    .where(shards.c.number.in_(bindparam("numbers", expanding=True)))
)


class LeaseLost(Exception):
    pass


@dataclass(frozen=True)
class Lease:
    job_id: str
    result_id: str
    shard: int
    token: str

    @property
    def parameters(self) -> dict[str, Any]:
        """Give the parameters of the condition HELD."""
        return {"result": self.result_id, "shard": self.shard, "held_token": self.token}


class Usage(NamedTuple):
    seconds: float = 0
    """How long the shard has run, less its pauses."""
    cpu_seconds: float = 0
    """Those that its job has not yet been charged."""


def held_priorities(connection: Connection, leases: Collection[Lease]) -> dict[Lease, int]:
    """Give the job's present priority for each lease that still holds.

    Cancel, delete, failure and rescue all take the token away, so that is the only flag to watch.
    """
    asked = {"job_ids": [lease.job_id for lease in leases], "numbers": list({lease.shard for lease in leases})}
    found = {(job_id, token): priority for job_id, token, priority in connection.execute(STILL_HELD, asked).all()}
    return {lease: found[lease.job_id, lease.token] for lease in leases if (lease.job_id, lease.token) in found}


def lock_held_job(connection: Connection, lease: Lease) -> LockedJob:
    """Lock the lease's job, or raise LeaseLost."""
    locked = lock_by_id(connection, [lease.job_id])
    if not held_priorities(connection, [lease]):
        raise LeaseLost
    return locked[lease.job_id]


def renew(context: Context, leases: Collection[Lease]) -> None:
    """Extend those of the leases that still hold. This locks no job, so any number of slots can share one."""
    for lease in leases:  # in a transaction each, or this could deadlock with the cancel of a batch
        with context.database.writing(is_durable=False) as connection:
            connection.execute(RENEW, lease.parameters | {"lease_seconds": context.settings.lease_seconds})


def record_usage(context: Context, lease: Lease, usage: Usage, is_paused: bool) -> None:
    """Charge the job for a shard that goes on, and stop or start that shard's clock. Raises LeaseLost."""
    with context.database.writing() as connection:
        job = lock_held_job(connection, lease)
        clock = {"running_since": None if is_paused else job.now - usage.seconds}
        connection.execute(RENEW, lease.parameters | clock | {"lease_seconds": context.settings.lease_seconds})
        job.cpu_seconds += usage.cpu_seconds
        enforce_cpu_limit(job, context.settings)
        save_jobs(connection, [job])


def enforce_cpu_limit(job: LockedJob, limits: Limits) -> None:
    """Fail the job if it has used more than its limit, whatever its estimate said."""
    if job.cpu_seconds > limits.max_job_cpu_seconds:
        job.fail(ErrorCode.OVER_BUDGET, limits.overrun("max_job_cpu_seconds", f"{job.cpu_seconds:,.1f} CPU seconds"))


def count_failure(
    connection: Connection, settings: Settings, job: LockedJob, lease: Lease, code: ErrorCode, cause: str
) -> None:
    """Put a held shard back after a backoff, and fail its job if the shard has failed too often."""
    failures = connection.execute(COUNT_FAILURE, lease.parameters).scalar_one()
    job.release_one(delay=_backoff_seconds(failures))
    if failures >= settings.max_shard_failures:
        detail = f"Shard {lease.shard} failed {failures} times. The last time, {cause}. Resume the job to try again."
        job.fail(code, detail)


def save_jobs(connection: Connection, locked: Sequence[LockedJob], successes: Sequence[Ending] = ()) -> None:
    """Write the jobs' changes, and record those that have ended. The caller takes no other lock afterwards."""
    write_changes(connection, locked)
    record_endings(connection, successes)
    for job in locked:
        if job.failure:
            fail_job(connection, job.id, *job.failure)


def _backoff_seconds(failures: int) -> float:
    """Choose a delay: none after the first failure, and from then on about twice as long each time."""
    doublings = min(failures - 1, 30)  # a float would overflow in the end
    longest = min((2.0**doublings - 1) / 2, LONGEST_BACKOFF_SECONDS)
    return longest * random.uniform(0.5, 1)
