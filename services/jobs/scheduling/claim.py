"""Leases shards to a slot. A shard's row is made when it is first claimed."""

import secrets
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, insert, select, update

from services.jobs.context import Context
from services.jobs.finishing.audit import Run, is_next_to_run, load_runs
from services.jobs.job import LEAVE_FOR_NEWER_WORKER_SECONDS, ErrorCode, LockedJob, Queue
from services.jobs.querying.damage import DAMAGED_PROBLEM, has_sound_problem
from services.jobs.scheduling.candidates import Excluded, lock_next_jobs
from services.jobs.scheduling.lease import THIS_SHARD, Lease, enforce_cpu_limit, save_jobs
from services.jobs.scheduling.order import Candidate
from services.jobs.scheduling.replan import plan_again
from services.jobs.scheduling.workers import LIVE_WORKERS, Slot
from services.kinds.kind import Kind, Plan
from services.kinds.registry import KINDS
from services.storage.checksums import stored_json
from services.storage.database import AnyRow
from services.storage.tables import shards

MOST_AWAITING_OTHERS = 100
"""A worker starts no new shard of a job while so many of its runs await an audit by someone else."""

PENDING = (
    select(shards.c.number, shards.c.attempts, shards.c.failures, stored_json(shards.c.runs))
    .where(shards.c.result_id == bindparam("result"), shards.c.subtotal.is_(None), shards.c.state == "pending")
    .order_by(shards.c.number)
    .limit(bindparam("most"))
)
LEASE_AGAIN = update(shards).where(THIS_SHARD).values(attempts=shards.c.attempts + 1)
MAKE_SHARD = insert(shards).values(attempts=1, failures=0, entries=0)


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


class Claimed(NamedTuple):
    claims: list[Claim]
    passed_over: list[str]
    """The ids of the jobs that had nothing for this worker."""


def claim_shards(
    context: Context, slot: Slot, queue: Queue, candidate: Candidate, excluded: Excluded, limit: int
) -> Claimed:
    """Lease one shard from each of the first `limit` jobs of the candidate's group, in one transaction.

    It need not be durable: if a crash undoes it, the token is gone and the shard is claimed again.
    """
    claimed, locked, token = Claimed([], []), [], secrets.token_hex(16)
    with context.database.writing(is_durable=False) as connection:
        for row in lock_next_jobs(connection, queue, candidate, excluded, limit):
            locked.append(job := LockedJob.of(row))
            if _can_run_here(context, connection, job, row) and (shard := _next_shard(connection, job, slot)):
                lease = Lease(job.id, job.result_id, shard.number, token)
                problem = KINDS[job.kind], row.problem, row.problem_key, Plan(**job.plan)
                claimed.claims.append(Claim(lease, slot, *problem, job, shard))
            else:
                job.turn_at = max(job.turn_at or 0, job.now)
                claimed.passed_over.append(job.id)
        _lease(context, connection, claimed.claims)
        save_jobs(connection, locked)
    return claimed


def shard_place(job: LockedJob, plan: Plan, number: int) -> dict[str, Any]:
    units = plan.units_of(number)
    return {"result_id": job.result_id, "number": number, "start": units.start, "stop": units.stop}


def _can_run_here(context: Context, connection: Connection, job: LockedJob, result: AnyRow) -> bool:
    """Check the job, and plan it again if its plan is an older release's. One that can run nowhere is failed."""
    kind = KINDS.get(job.kind)
    if kind is None or job.plan_version > kind.plan_version:
        job.turn_at = job.now + LEAVE_FOR_NEWER_WORKER_SECONDS
        return False
    enforce_cpu_limit(job, context.settings)
    if not has_sound_problem(kind, result):
        job.fail(ErrorCode.DAMAGED_RESULT, DAMAGED_PROBLEM)
    if not job.failure and job.plan_version < kind.plan_version:
        plan_again(connection, job, kind, result.problem)
    if not job.failure and not _is_readable(job.plan):
        job.fail(ErrorCode.DAMAGED_RESULT, "The job's stored plan is damaged. Submit the job again.")
    return not job.failure


def _is_readable(stored_plan: Any) -> bool:
    try:
        Plan(**stored_plan)
    except TypeError:
        return False
    return True


def _next_shard(connection: Connection, job: LockedJob, slot: Slot) -> NextShard | None:
    """Find the first shard that waits to be run again and suits this worker, or else a new one."""
    if job.shards_pending:
        most = MOST_AWAITING_OTHERS if job.is_audited else 1
        live_workers = connection.execute(LIVE_WORKERS).all() if job.is_audited else []
        rivals = [(worker.name, worker.machine) for worker in live_workers]
        for row in connection.execute(PENDING, {"result": job.result_id, "most": most}).all():
            runs = load_runs(row.runs)
            if is_next_to_run((slot.worker, slot.machine), runs, rivals):
                return NextShard(row.number, row.attempts, row.failures, runs)
    if job.shards_made == job.shards_total or job.shards_pending >= MOST_AWAITING_OTHERS:
        return None
    return NextShard(job.shards_made)


def _lease(context: Context, connection: Connection, claims: list[Claim]) -> None:
    made, retried = [], []
    for claim in claims:
        job, number = claim.job, claim.shard.number
        terms = {"state": "leased", "token": claim.lease.token, **claim.slot._asdict()}
        terms |= {"running_since": job.now, "lease_expires_at": job.now + context.settings.lease_seconds}
        if number < job.shards_made:
            retried.append({"result": job.result_id, "shard": number, **terms})
        else:
            made.append(shard_place(job, claim.plan, number) | terms)
            job.shards_made += 1
        job.lease_one()
    if made:
        connection.execute(MAKE_SHARD, made)
    if retried:
        connection.execute(LEASE_AGAIN, retried)
