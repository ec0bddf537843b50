"""Leases a bundle: several jobs of one shard each, which share one turn and one token.

A tiny job takes far less to solve than to claim and finish, so those two are done for many at once.
"""

import secrets
from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile

from sqlalchemy import Connection, bindparam, delete, select, update

from services.jobs.context import Context
from services.jobs.job import SELECT_JOB, LockedJob, State
from services.jobs.notifying.events import ENDED_JOB
from services.jobs.querying.damage import CHECKED_PROBLEM, has_sound_problem
from services.jobs.scheduling.claim import (
    MAKE_SHARD,
    Claim,
    NextShard,
    Slot,
    claim_from,
    lease_terms,
    shard_place,
    take_turn,
)
from services.jobs.scheduling.lease import Lease
from services.jobs.scheduling.turns import OF_OWNER, WAITING, Turns
from services.kinds.kind import Plan
from services.kinds.registry import KINDS
from services.storage.database import AnyRow
from services.storage.tables import jobs, results, shards

SHORTEST_TIMEOUT_SECONDS = 10
"""A job's running time includes its wait within the bundle, which must be slight beside its timeout."""

THESE_JOBS = jobs.c.id.in_(bindparam("job_ids", expanding=True))
THESE_SHARDS = shards.c.result_id.in_(bindparam("result_ids", expanding=True))

NEXT_IN_LINE = (
    SELECT_JOB.where(WAITING, OF_OWNER, jobs.c.priority == bindparam("priority"), jobs.c.line == bindparam("line"))
    .where(jobs.c.id != bindparam("first"))
    .order_by(jobs.c.turn_at)
    .limit(bindparam("most"))
    .with_for_update(key_share=True, skip_locked=True)
)
PROBLEMS = select(results.c.id, *CHECKED_PROBLEM).where(results.c.id.in_(bindparam("result_ids", expanding=True)))
_CLOCKS = "started_at", "paced_at", "running_since"
START_JOBS = (
    update(jobs)
    .where(THESE_JOBS)
    .values(state=State.RUNNING, shards_made=1, shards_leased=1, turn_at=None)
    .values(dict.fromkeys(_CLOCKS, bindparam("now")))
)
UNSTART_JOBS = (
    update(jobs)
    .where(THESE_JOBS)
    .values(state=State.QUEUED, shards_made=0, shards_leased=0, turn_at=bindparam("turn"))
    .values(dict.fromkeys(_CLOCKS))
)
LOCK_JOBS = select(*ENDED_JOB).where(THESE_JOBS).order_by(jobs.c.number).with_for_update(key_share=True)
STILL_HELD = select(shards.c.result_id, shards.c.token).where(THESE_SHARDS)


def claim_bundle(context: Context, turns: Turns, slot: Slot, size_for: Callable[[LockedJob], int]) -> list[Claim]:
    """The job whose turn it is, and those behind it in its line. One that suits no bundle is claimed alone."""
    return take_turn(context, turns, partial(_claim_from_line, context, slot, size_for)) or []


def suits_a_bundle(job: LockedJob) -> bool:
    """A job that has been tried before runs alone, so one that crashes its process harms its bundle only once."""
    kind = KINDS.get(job.kind)
    is_planned = kind is not None and job.plan_version == kind.plan_version
    is_patient = job.timeout_seconds is None or job.timeout_seconds >= SHORTEST_TIMEOUT_SECONDS
    is_untried = job.shards_made == 0 and job.cpu_seconds == 0
    return is_planned and is_patient and is_untried and job.shards_total == 1 and not job.audit


def lock_held(connection: Connection, claims: Sequence[Claim]) -> dict[str, AnyRow]:
    """Locks their jobs, and gives the ENDED_JOB of each one whose lease still holds, by its id."""
    locked = connection.execute(LOCK_JOBS, {"job_ids": [claim.lease.job_id for claim in claims]}).all()
    tokens = connection.execute(STILL_HELD, {"result_ids": [claim.lease.result_id for claim in claims]})
    current = {(shard.result_id, shard.token) for shard in tokens}
    held = {claim.lease.job_id for claim in claims if (claim.lease.result_id, claim.lease.token) in current}
    return {job.id: job for job in locked if job.id in held}


def unclaim(context: Context, claims: Sequence[Claim]) -> None:
    """For jobs of a bundle that were never begun. They are as they were, at the front of their line."""
    with context.database.writing() as connection:
        held = lock_held(connection, claims)
        result_ids = [claim.lease.result_id for claim in claims if claim.lease.job_id in held]
        connection.execute(delete(shards).where(THESE_SHARDS), {"result_ids": result_ids})
        connection.execute(UNSTART_JOBS, {"job_ids": list(held), "turn": claims[0].job.turn_at})


def _claim_from_line(
    context: Context, slot: Slot, size_for: Callable[[LockedJob], int], connection: Connection, first: LockedJob
) -> list[Claim]:
    if suits_a_bundle(first):
        bundled = [first, *takewhile(suits_a_bundle, _next_in_line(connection, first, size_for(first) - 1))]
        if claims := _lease_all(context, connection, bundled, slot):
            return claims
    alone = claim_from(context, slot, connection, first)
    return [alone] if alone else []


def _next_in_line(connection: Connection, first: LockedJob, most: int) -> list[LockedJob]:
    line = {"queue": first.queue, "owner": first.owner, "priority": first.priority, "line": first.line}
    rows = connection.execute(NEXT_IN_LINE, line | {"first": first.id, "most": most}).all() if most else []
    return [LockedJob(*row) for row in rows]


def _lease_all(context: Context, connection: Connection, bundled: Sequence[LockedJob], slot: Slot) -> list[Claim]:
    """Up to the first whose problem is damaged, which is failed when it is claimed alone."""
    problems = {row.id: row for row in connection.execute(PROBLEMS, {"result_ids": [job.result_id for job in bundled]})}
    token = secrets.token_hex(16)
    claims = []
    for job in bundled:
        kind, result = KINDS[job.kind], problems[job.result_id]
        if not has_sound_problem(kind, result):
            break
        lease = Lease(job.id, job.result_id, 0, token)
        claims.append(Claim(lease, slot, kind, result.problem, result.problem_key, Plan(**job.plan), job, NextShard(0)))
    if claims:
        now = bundled[0].now
        terms = lease_terms(context, slot, token, now)
        connection.execute(MAKE_SHARD, [shard_place(claim.job, claim.plan, 0) | terms for claim in claims])
        connection.execute(START_JOBS, {"job_ids": [claim.job.id for claim in claims], "now": now})
    return claims
