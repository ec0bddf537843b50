"""Finishes the jobs of a bundle in one transaction. Each has one shard, so its result is merged in memory."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, update

from services.core.limits import Limits
from services.jobs.context import Context
from services.jobs.finishing.finish import MARK_DONE, Cost, done_row, log_success
from services.jobs.finishing.merge import SET_SUMMARY, summary_row
from services.jobs.job import State
from services.jobs.notifying.events import record_endings, success_of
from services.jobs.scheduling.budget import require_room
from services.jobs.scheduling.bundle_claim import lock_held
from services.jobs.scheduling.claim import Claim
from services.kinds.kind import Json, Stored
from services.storage.chunk import Chunk
from services.storage.chunk_table import WRITE, chunk_rows
from services.storage.database import NOW
from services.storage.tables import jobs
from services.storage.totals import Totals, add_to_totals

SUCCEED = (
    update(jobs)
    .where(jobs.c.id == bindparam("job"))
    .values(state=State.SUCCEEDED, shards_leased=0, shards_done=1, running_since=None)
)


class Solved(NamedTuple):
    claim: Claim
    problem: Any
    subtotal: Json
    chunks: Sequence[Chunk]
    cost: Cost

    @property
    def stored(self) -> Stored:
        return Stored(sum(chunk.entries for chunk in self.chunks), sum(len(chunk.data) for chunk in self.chunks))


def finish_bundle(context: Context, solved: Sequence[Solved]) -> None:
    """Those whose leases still hold, or none if it raises. Raises NoRoom, and whatever a kind's merge does."""
    summaries = {each.claim.job.id: _summary(each) for each in solved}
    with context.database.writing() as connection:
        ended = lock_held(connection, [each.claim for each in solved])
        if not (held := [each for each in solved if each.claim.job.id in ended]):
            return
        now = connection.execute(NOW).scalar_one()
        size = _store_chunks(connection, context.settings, held)
        connection.execute(MARK_DONE, [_shard_row(each) for each in held])
        connection.execute(SET_SUMMARY, [summaries[each.claim.job.id] for each in held])
        connection.execute(SUCCEED, [_job_row(each, now) for each in held])
        seconds = sum(each.cost.seconds for each in held)
        add_to_totals(connection, held[0].claim.lease.result_id, Totals(size, len(held), seconds))
        successes = [
            success_of(ended[each.claim.job.id], each.problem, summaries[each.claim.job.id]["summary"]) for each in held
        ]
        record_endings(connection, successes)
    for each in held:
        log_success(each.claim.job.id, each.cost.cpu_seconds)


def _summary(solved: Solved) -> dict[str, Any]:
    claim = solved.claim
    as_stored = json.loads(json.dumps(solved.subtotal))
    summary = claim.kind.merge(solved.problem, [as_stored], solved.stored)
    return summary_row(claim.job, claim, solved.problem, summary)


def _store_chunks(connection: Connection, limits: Limits, held: Sequence[Solved]) -> int:
    """Returns their size in bytes."""
    sizes = [each.stored.size for each in held]
    if rows := [row for each in held for row in chunk_rows(each.claim.lease.result_id, 0, 0, each.chunks)]:
        require_room(connection, limits, job_bytes=max(sizes), adding=sum(sizes))
        connection.execute(WRITE, rows)
    return sum(sizes)


def _shard_row(solved: Solved) -> dict[str, Any]:
    entries = solved.stored.entries
    return done_row(solved.claim, solved.subtotal, entries, solved.cost, first_entry=0 if entries else None)


def _job_row(solved: Solved, now: float) -> dict[str, Any]:
    entries, size = solved.stored
    used = {"cpu_seconds": solved.cost.cpu_seconds, "run_seconds": solved.cost.seconds}
    return {"job": solved.claim.job.id, "entries": entries, "stored_bytes": size, "finished_at": now, **used}
