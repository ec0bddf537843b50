"""Commits how claimed shards ended: finished, handed back or failed."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, update

from services.core.logs import log
from services.core.release import VERSION
from services.core.settings import Settings
from services.jobs.context import Context
from services.jobs.finishing import audit
from services.jobs.finishing.chunks import Instalment, write_instalments
from services.jobs.finishing.merge import merge_complete_jobs
from services.jobs.job import ErrorCode, LockedJob, Queue, State, lock_by_id
from services.jobs.scheduling.claim import Claim
from services.jobs.scheduling.lease import HELD, LET_GO, Usage, count_failure, held_priorities, save_jobs
from services.jobs.scheduling.workers import LIVE_WORKERS, LONGEST_QUICK_SECONDS
from services.kinds.kind import Json
from services.storage.checksums import shard_checksum
from services.storage.tables import shards
from services.storage.totals import Totals, add_to_totals

MARK_DONE = update(shards).where(HELD).values(state="done", token=None, lease_expires_at=None, version=VERSION)


@dataclass(frozen=True)
class Finished:
    problem: Any
    subtotal: Json
    last: Instalment


class HandedBack:
    """The shard waits for another slot, and no failure is counted."""


@dataclass(frozen=True)
class Failed:
    code: ErrorCode
    detail: str
    is_final: bool = False
    """Whether another try would end the same way, so that the job fails at once."""


Outcome = Finished | HandedBack | Failed


class Report(NamedTuple):
    claim: Claim
    outcome: Outcome
    usage: Usage


def end_shards(context: Context, reports: Sequence[Report]) -> None:
    """Commit the outcomes, which are of different jobs of one key, in one transaction. If it raises, none is stored.

    A shard whose lease has been lost only adds to its job's CPU time.
    """
    leases = [report.claim.lease for report in reports]
    adds_results = any(isinstance(report.outcome, Finished) for report in reports)
    with context.database.writing(may_use_reserve=not adds_results) as connection:
        locked = lock_by_id(connection, [lease.job_id for lease in leases])
        held = held_priorities(connection, leases)
        ending = _Ending(connection, context.settings)
        for claim, outcome, usage in reports:
            job = locked.get(claim.job.id)
            if job and job.state != State.SUCCEEDED:
                job.cpu_seconds += usage.cpu_seconds
            if job and claim.lease in held:
                ending.add(job, claim, outcome, usage)
            else:
                log.info("shard abandoned", job_id=claim.job.id, shard=claim.lease.shard)
        ending.store_finished()
        successes = merge_complete_jobs(connection, ending.finished)
        if ending.totals.shards:
            add_to_totals(connection, ending.totals)
        save_jobs(connection, list(locked.values()), successes)
    for queue in ending.queues_to_wake:
        context.publisher.wake(queue)
    for job, _, _ in ending.finished:
        if job.finished_at:
            log.info("job succeeded", job_id=job.id, cpu_seconds=round(job.cpu_seconds, 3))


class _Ending:
    """One transaction's work. It gathers the rows of finished shards, so that they take one statement in all."""

    def __init__(self, connection: Connection, settings: Settings) -> None:
        self.connection, self.settings = connection, settings
        self.totals = Totals()
        self.queues_to_wake: set[str] = set()
        self.finished: list[tuple[LockedJob, Claim, Any]] = []
        self._instalments: list[tuple[LockedJob, Claim, Instalment]] = []
        self._done_rows: list[dict[str, Any]] = []

    def add(self, job: LockedJob, claim: Claim, outcome: Outcome, usage: Usage) -> None:
        match outcome:
            case Finished():
                self._finish(job, claim, outcome, usage)
            case HandedBack():
                self._hand_back(job, claim, usage)
            case Failed(code, detail, is_final=True):
                job.fail(code, detail)
            case Failed(code, detail):
                count_failure(self.connection, self.settings, job, claim.lease, code, detail)

    def store_finished(self) -> None:
        if self.finished:
            size = write_instalments(self.connection, self.settings, self._instalments)
            self.totals = self.totals.plus(stored_bytes=size)
            self.connection.execute(MARK_DONE, self._done_rows)

    def _hand_back(self, job: LockedJob, claim: Claim, usage: Usage) -> None:
        was_begun = usage.seconds > 0
        self.connection.execute(LET_GO, claim.lease.parameters | {"attempts": claim.shard.attempts + was_begun})
        job.release_one()
        if not was_begun and not job.shards_leased:
            job.run_seconds = min(job.run_seconds, claim.job.run_seconds)
        elif job.shards_total == 1:  # all of its work is lost, and through no fault of its own
            job.refund(usage.seconds)
        if usage.seconds > LONGEST_QUICK_SECONDS:
            job.queue = Queue.MAIN
        if not was_begun and not job.shards_leased and job.started_at == claim.job.now:
            job.state, job.started_at = State.QUEUED, None
        self.queues_to_wake.add(job.queue)

    def _finish(self, job: LockedJob, claim: Claim, outcome: Finished, usage: Usage) -> None:
        runs = _audited_runs(claim, outcome.subtotal)
        disagreements = int(audit.is_first_disagreement(runs))
        self.totals = self.totals.plus(shards=1, shard_seconds=usage.seconds, disagreements=disagreements)
        if runs and not audit.is_settled(runs, self._witnesses(job, runs)):
            self._await_another_run(job, claim, runs)
            return
        job.finish_one(outcome.last.stop)
        for worker in audit.outvoted_workers(runs):
            job.outvoted = sorted({*(job.outvoted or ()), worker})
            log.error("a worker gave a wrong subtotal", job_id=job.id, shard=claim.lease.shard, worker=worker)
        self.finished.append((job, claim, outcome.problem))
        self._instalments.append((job, claim, outcome.last))
        self._done_rows.append(_done_row(claim, outcome) | {"seconds": usage.seconds, "runs": audit.dump_runs(runs)})

    def _witnesses(self, job: LockedJob, runs: Sequence[audit.Run]) -> set[str]:
        """Name the workers whose word counts. Once the totals have proved one wrong, those that have left have none."""
        names = {run.worker for run in runs}
        if job.inconsistency:
            names &= {worker.name for worker in self.connection.execute(LIVE_WORKERS)}
        return names

    def _await_another_run(self, job: LockedJob, claim: Claim, runs: Sequence[audit.Run]) -> None:
        shard = claim.lease.shard
        self.connection.execute(LET_GO, claim.lease.parameters | {"runs": audit.dump_runs(runs)})
        job.release_one()
        if len(runs) > 1:
            log.warning("runs of a shard disagree", job_id=job.id, shard=shard, runs=audit.dump_runs(runs))
        if len(runs) >= audit.MOST_RUNS:
            workers = " and ".join(sorted({run.worker for run in runs}))
            detail = f"The runs of shard {shard} on {workers} disagree. Start another worker, then resume the job."
            job.fail(ErrorCode.SOLVER_ERROR, detail)


def _done_row(claim: Claim, outcome: Finished) -> dict[str, Any]:
    """Make the parameters of MARK_DONE. Only the first shard's place among the entries is known before the merge."""
    lease, entries = claim.lease, outcome.last.stop
    units = claim.plan.units_of(lease.shard)
    first_entry = 0 if entries and lease.shard == 0 else None
    place = {"start": units.start, "stop": units.stop, "entries": entries, "first_entry": first_entry}
    text = json.dumps(outcome.subtotal)
    checksum = shard_checksum(lease.result_id, lease.shard, units.start, units.stop, entries, first_entry, text)
    return lease.parameters | place | {"subtotal": outcome.subtotal, "checksum": checksum}


def _audited_runs(claim: Claim, subtotal: Json) -> list[audit.Run]:
    """List the earlier runs and this one, or none if the shard is not audited."""
    lease, earlier = claim.lease, claim.shard.runs
    if not earlier and not audit.is_chosen(lease.result_id, lease.shard, claim.plan.shards, claim.job.audit):
        return []
    as_stored = json.loads(json.dumps(subtotal))
    return [*earlier, audit.Run(claim.slot.worker, VERSION, as_stored, claim.slot.machine)]
