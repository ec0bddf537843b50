"""Makes a job's result from its shards, once each has been checked. It runs under the job's lock."""

import json
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, select, update

from services.core.release import VERSION
from services.jobs.finishing.review import review_shards
from services.jobs.finishing.shard_pages import ShardPages, Subtotals
from services.jobs.job import LockedJob
from services.jobs.scheduling.budget import discard_chunks
from services.jobs.scheduling.claim import Claim
from services.jobs.scheduling.lease import THIS_SHARD
from services.kinds.kind import Json, Stored
from services.storage.checksums import shard_checksum, summary_checksum
from services.storage.tables import chunks, results, shards

PLACE_SHARD = update(shards).where(THIS_SHARD)
STORED = select(func.sum(chunks.c.entries), func.sum(func.length(chunks.c.data))).where(
    chunks.c.result_id == bindparam("result")
)
SET_SUMMARY = update(results).where(results.c.id == bindparam("result"))


def merge_if_complete(connection: Connection, job: LockedJob, claim: Claim, problem: Any) -> Json | None:
    """Return the summary, if the job is complete.

    A shard that cannot be trusted goes back in line instead. The caller saves the job.
    """
    enough = claim.plan.enough_entries
    if enough is not None and job.entries >= enough:
        _drop_surplus(connection, job, claim, enough)
    if job.shards_done < job.shards_total:
        return None
    pages = ShardPages(connection, job)
    audited = review_shards(connection, job, claim.plan, pages)
    if job.shards_done < job.shards_total:
        return None
    stored = _place_entries(connection, job, pages) if job.entries else Stored(0, 0)
    summary = claim.kind.merge(problem, Subtotals(pages), stored)
    if job.audit:
        summary = summary | {"audited": audited}
    connection.execute(SET_SUMMARY, summary_row(job, claim, problem, summary))
    job.succeed()
    return summary


def summary_row(job: LockedJob, claim: Claim, problem: Any, summary: Json) -> dict[str, Any]:
    """The parameters of SET_SUMMARY."""
    checksum = summary_checksum(claim.problem_key, json.dumps(summary))
    provenance = {"version": VERSION, "method": claim.kind.method(problem, summary), "plan_version": job.plan_version}
    merged = {"summary": summary, "checksum": checksum, "provenance": provenance, "audit": job.audit}
    return {"result": job.result_id, **merged}


def _drop_surplus(connection: Connection, job: LockedJob, claim: Claim, enough: int) -> None:
    """Earlier shards that are still running can only add entries, so nothing after the `enough`th is ever needed."""
    pages = ShardPages(connection, job)
    review_shards(connection, job, claim.plan, pages)
    before = 0
    for shard in pages.finished():
        if before + shard.entries >= enough:
            discard_chunks(connection, job, chunks.c.shard == shard.number, chunks.c.first >= enough - before)
            _end_plan_at(connection, job, claim, shard.number)
            return
        before += shard.entries


def _end_plan_at(connection: Connection, job: LockedJob, claim: Claim, last: int) -> None:
    """Removing a later shard's row ends its lease too."""
    discard_chunks(connection, job, chunks.c.shard > last)
    connection.execute(delete(shards).where(shards.c.result_id == job.result_id, shards.c.number > last))
    job.shards_total = job.shards_made = last + 1
    review_shards(connection, job, claim.plan, ShardPages(connection, job))  # to count those that are left


def _place_entries(connection: Connection, job: LockedJob, pages: ShardPages) -> Stored:
    """Give each shard the index of its first entry in the whole result."""
    first = 0
    for _, page in pages:
        places = []
        for shard in page.values():
            if shard.entries:
                place = shard.number, shard.start, shard.stop, shard.entries, first
                checksum = shard_checksum(job.result_id, *place, shard.subtotal_text)
                places.append(
                    {"result": job.result_id, "shard": shard.number, "first_entry": first, "checksum": checksum}
                )
                first += shard.entries
        if places:
            connection.execute(PLACE_SHARD, places)
    return Stored(*connection.execute(STORED, {"result": job.result_id}).one())
