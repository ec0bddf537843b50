"""Stores what a shard found. The last one merges the result."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, update

from services.core.logs import log
from services.core.release import VERSION
from services.jobs.context import Context
from services.jobs.control import fail_job
from services.jobs.finishing import audit
from services.jobs.finishing.merge import merge_if_complete
from services.jobs.job import ErrorCode, LockedJob, lock_job
from services.jobs.notifying.events import record_endings, success_of
from services.jobs.scheduling.budget import discard_chunks, store_chunks
from services.jobs.scheduling.claim import Claim
from services.jobs.scheduling.lease import HELD, LET_GO, LeaseLost, lock_held_job
from services.kinds.kind import Json
from services.storage.checksums import shard_checksum
from services.storage.chunk import Chunk
from services.storage.tables import chunks, shards
from services.storage.totals import Totals, add_to_totals

MARK_DONE = update(shards).where(HELD).values(state="done", token=None, lease_expires_at=None, version=VERSION)


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    """Those that the job has not yet been charged."""


class Instalment(NamedTuple):
    """Consecutive chunks of a shard. `first` is their first entry, counted within the shard."""

    first: int = 0
    chunks: Sequence[Chunk] = ()

    @property
    def stop(self) -> int:
        return self.first + sum(chunk.entries for chunk in self.chunks)


def store_instalment(context: Context, claim: Claim, instalment: Instalment) -> None:
    """For a shard that is still running. It replaces what an earlier attempt left there. Raises NoRoom."""
    shard = claim.lease.shard
    with context.database.writing() as connection:
        job = lock_held_job(connection, claim.lease)
        overwritten = chunks.c.first.between(instalment.first, instalment.stop - 1)
        discard_chunks(connection, job, chunks.c.shard == shard, overwritten)
        store_chunks(connection, job, context.settings, shard, *instalment)
        job.save(connection)


def finish_shard(context: Context, claim: Claim, problem: Any, subtotal: Json, last: Instalment, cost: Cost) -> None:
    """All in one transaction, and only if the lease still holds. Raises NoRoom."""
    runs = _audited_runs(claim, subtotal)
    more = Totals(shards=1, shard_seconds=cost.seconds, disagreements=int(audit.is_first_disagreement(runs)))
    with context.database.writing() as connection:
        if not (job := lock_job(connection, claim.lease.job_id)):
            raise LeaseLost
        job.cpu_seconds += cost.cpu_seconds
        if runs and not audit.is_settled(runs):
            add_to_totals(connection, job.result_id, more)
            _await_another_run(connection, job, claim, runs)
        else:
            _mark_done(connection, job, claim, subtotal, last.stop, runs, cost)
            _store_last_instalment(context, connection, job, claim, last)
            summary = merge_if_complete(connection, job, claim, problem)
            job.save(connection)
            add_to_totals(connection, job.result_id, more)
            if summary is not None:
                record_endings(connection, [success_of(job, problem, summary)])
    if job.finished_at:
        log_success(job.id, job.cpu_seconds)


def log_success(job_id: str, cpu_seconds: float) -> None:
    log.info("job succeeded", job_id=job_id, cpu_seconds=round(cpu_seconds, 3))


def done_row(claim: Claim, subtotal: Json, entries: int, cost: Cost, first_entry: int | None = None) -> dict[str, Any]:
    """The parameters of MARK_DONE."""
    lease = claim.lease
    units = claim.plan.units_of(lease.shard)
    place = {"start": units.start, "stop": units.stop, "entries": entries, "first_entry": first_entry}
    checksum = shard_checksum(
        lease.result_id, lease.shard, units.start, units.stop, entries, first_entry, json.dumps(subtotal)
    )
    return lease.key | place | {"subtotal": subtotal, "checksum": checksum, "seconds": cost.seconds}


def _audited_runs(claim: Claim, subtotal: Json) -> list[audit.Run]:
    """The earlier runs and this one, or none if the shard is not audited."""
    lease, earlier = claim.lease, claim.shard.runs
    if not earlier and not audit.is_chosen(lease.result_id, lease.shard, claim.plan.shards, claim.job.audit):
        return []
    as_stored = json.loads(json.dumps(subtotal))
    return [*earlier, audit.Run(claim.slot.worker, VERSION, as_stored)]


def _await_another_run(connection: Connection, job: LockedJob, claim: Claim, runs: Sequence[audit.Run]) -> None:
    shard = claim.lease.shard
    if not connection.execute(LET_GO, claim.lease.key | {"runs": audit.dump_runs(runs)}).rowcount:
        raise LeaseLost
    job.release_one()
    job.save(connection)
    if len(runs) > 1:
        log.warning("runs of a shard disagree", job_id=job.id, shard=shard, runs=audit.dump_runs(runs))
    if len(runs) >= audit.MOST_RUNS:
        workers = " and ".join(sorted({run.worker for run in runs}))
        detail = f"The runs of shard {shard} on {workers} disagree. Start another worker, then resume the job."
        fail_job(connection, job.id, ErrorCode.SOLVER_ERROR, detail)


def _mark_done(
    connection: Connection,
    job: LockedJob,
    claim: Claim,
    subtotal: Json,
    entries: int,
    runs: Sequence[audit.Run],
    cost: Cost,
) -> None:
    done = done_row(claim, subtotal, entries, cost) | {"runs": audit.dump_runs(runs)}
    if not connection.execute(MARK_DONE, done).rowcount:
        raise LeaseLost
    job.finish_one(entries)
    for worker in audit.outvoted_workers(runs):
        job.outvoted = sorted({*(job.outvoted or ()), worker})
        log.error("a worker gave a wrong subtotal", job_id=job.id, shard=claim.lease.shard, worker=worker)


def _store_last_instalment(
    context: Context, connection: Connection, job: LockedJob, claim: Claim, last: Instalment
) -> None:
    shard = claim.lease.shard
    if claim.shard.attempts:  # an earlier one may have left chunks
        discard_chunks(connection, job, chunks.c.shard == shard, chunks.c.first >= last.first)
    if last.chunks:
        store_chunks(connection, job, context.settings, shard, *last)
