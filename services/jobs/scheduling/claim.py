"""Leases the next shard of a queue. A shard's row is made when it is first claimed."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, bindparam, insert, select, update

from services.jobs.context import Context
from services.jobs.control import fail_job
from services.jobs.finishing.audit import Run, is_next_to_run, load_runs
from services.jobs.job import LEAVE_FOR_NEWER_WORKER_SECONDS, ErrorCode, LockedJob, Queue
from services.jobs.querying.damage import CHECKED_PROBLEM, DAMAGED_PROBLEM, has_sound_problem
from services.jobs.scheduling.budget import fail_if_out_of_cpu
from services.jobs.scheduling.lease import THIS_SHARD, Lease
from services.jobs.scheduling.replan import plan_again
from services.jobs.scheduling.turns import NOTHING_EXCLUDED, Excluded, Turns
from services.jobs.scheduling.workers import LIVE_WORKERS
from services.kinds.kind import Kind, Plan
from services.kinds.registry import KINDS
from services.storage.checksums import stored_json
from services.storage.tables import results, shards

MOST_JOBS_TRIED = 8
MOST_AWAITING_OTHERS = 100
"""A worker starts no new shard of a job while so many of its runs await an audit by someone else."""

PROBLEM = select(*CHECKED_PROBLEM).where(results.c.id == bindparam("result"))
PENDING = (
    select(shards.c.number, shards.c.attempts, shards.c.failures, stored_json(shards.c.runs))
    .where(shards.c.result_id == bindparam("result"), shards.c.subtotal.is_(None), shards.c.state == "pending")
    .order_by(shards.c.number)
    .limit(bindparam("most"))
)
LEASE_AGAIN = update(shards).where(THIS_SHARD).values(attempts=shards.c.attempts + 1)
MAKE_SHARD = insert(shards).values(attempts=1, failures=0, entries=0)


Taken = TypeVar("Taken")


class Slot(NamedTuple):
    worker: str
    queue: Queue
    thread: int = 0
    """Tells one of a worker's slots from the others."""


class NextShard(NamedTuple):
    number: int
    attempts: int = 0
    failures: int = 0
    runs: tuple[Run, ...] = ()


@dataclass(frozen=True)
class Claim:
    lease: Lease
    slot: Slot
    kind: Kind[Any, Any]
    stored_problem: str
    problem_key: str
    plan: Plan
    job: LockedJob
    """As it was at the claim."""
    shard: NextShard
    """As it was before the claim."""


def claim_shard(
    context: Context, turns: Turns, slot: Slot, excluded: Excluded = NOTHING_EXCLUDED, staying: str | None = None
) -> Claim | None:
    return take_turn(context, turns, partial(claim_from, context, slot), excluded, staying)


def take_turn(
    context: Context,
    turns: Turns,
    take_from: Callable[[Connection, LockedJob], Taken | None],
    excluded: Excluded = NOTHING_EXCLUDED,
    staying: str | None = None,
) -> Taken | None:
    """`staying` is an owner whose turn goes on. A job that has nothing for this worker is passed over."""
    for _ in range(MOST_JOBS_TRIED):
        with context.database.reading() as connection:  # finding nothing takes no write lock
            if (owner := turns.next_owner(connection, excluded, staying)) is None:
                return None
        with context.database.writing() as connection:
            if not (job := turns.lock_next_job(connection, owner, excluded)):
                return None
            if taken := take_from(connection, job):
                return taken
        excluded = excluded._replace(job_ids=(*excluded.job_ids, job.id))
    return None


def claim_from(context: Context, slot: Slot, connection: Connection, job: LockedJob) -> Claim | None:
    kind = KINDS.get(job.kind)
    if kind is None or job.plan_version > kind.plan_version:
        job.send_to_back(connection, delay=LEAVE_FOR_NEWER_WORKER_SECONDS)
        return None
    result = connection.execute(PROBLEM, {"result": job.result_id}).one()
    if not has_sound_problem(kind, result):
        fail_job(connection, job.id, ErrorCode.DAMAGED_RESULT, DAMAGED_PROBLEM)
        return None
    if fail_if_out_of_cpu(connection, job, context.settings):
        return None
    if job.plan_version < kind.plan_version and not plan_again(connection, job, kind, result.problem):
        return None
    if (shard := _next_shard(connection, job, slot.worker)) is None:
        job.send_to_back(connection)
        return None
    plan = Plan(**job.plan)
    lease = Lease(job.id, job.result_id, shard.number, secrets.token_hex(16))
    terms = lease_terms(context, slot, lease.token, job.now)
    if shard.number < job.shards_made:
        connection.execute(LEASE_AGAIN, {"result": job.result_id, "shard": shard.number, **terms})
    else:
        connection.execute(MAKE_SHARD, shard_place(job, plan, shard.number) | terms)
        job.shards_made += 1
    job.lease_one()
    job.save(connection)
    return Claim(lease, slot, kind, result.problem, result.problem_key, plan, job, shard)


def lease_terms(context: Context, slot: Slot, token: str, now: float) -> dict[str, Any]:
    expiry = now + context.settings.lease_seconds
    return {"state": "leased", "token": token, "lease_expires_at": expiry, **slot._asdict()}


def shard_place(job: LockedJob, plan: Plan, number: int) -> dict[str, Any]:
    units = plan.units_of(number)
    return {"result_id": job.result_id, "number": number, "start": units.start, "stop": units.stop}


def _next_shard(connection: Connection, job: LockedJob, worker: str) -> NextShard | None:
    """The first that waits to be run again and suits this worker, or else a new one."""
    if job.shards_pending:
        most = MOST_AWAITING_OTHERS if job.audit else 1
        live_workers = [live.name for live in connection.execute(LIVE_WORKERS)] if job.audit else []
        for row in connection.execute(PENDING, {"result": job.result_id, "most": most}).all():
            runs = load_runs(row.runs)
            if is_next_to_run(worker, runs, live_workers):
                return NextShard(row.number, row.attempts, row.failures, runs)
    if job.shards_made == job.shards_total or job.shards_pending >= MOST_AWAITING_OTHERS:
        return None
    return NextShard(job.shards_made)
