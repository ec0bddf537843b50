"""Makes a job's result from its shards, once each has been checked. It runs under the job's lock."""

import json
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, delete, update

from services.core.release import VERSION
from services.jobs.finishing.chunks import discard_chunks
from services.jobs.finishing.review import audit_inconsistent_totals, review_shards
from services.jobs.finishing.shard_pages import ShardPages, Subtotals, read_pages
from services.jobs.job import LockedJob
from services.jobs.notifying.events import Ending, success_of
from services.jobs.scheduling.claim import Claim
from services.jobs.scheduling.lease import THIS_SHARD
from services.kinds.kind import Json, Stored
from services.storage.checksums import shard_checksum, summary_checksum
from services.storage.tables import chunks, results, shards

PLACE_SHARD = update(shards).where(THIS_SHARD)
SET_SUMMARY = update(results).where(results.c.id == bindparam("result"))


def merge_complete_jobs(connection: Connection, finished: Sequence[tuple[LockedJob, Claim, Any]]) -> list[Ending]:
    """Merge those of the jobs whose shards are now all done, and return their endings. Each comes with its problem."""
    for job, claim, _ in finished:
        if (enough := claim.plan.enough_entries) is not None and job.entries >= enough:
            _drop_surplus(connection, job, claim, enough)
    complete = [(job, claim, problem) for job, claim, problem in finished if job.shards_done == job.shards_total]
    first_pages = read_pages(connection, [job for job, _, _ in complete], first=0)
    summaries, endings = [], []
    for job, claim, problem in complete:
        pages = ShardPages(connection, job, first_pages[job.result_id])
        if (summary := _merge(connection, job, claim, problem, pages)) is not None:
            job.succeed()
            summaries.append(_summary_row(job, claim, problem, summary))
            endings.append(success_of(job, problem, summary))
    if summaries:
        connection.execute(SET_SUMMARY, summaries)
    return endings


def _merge(connection: Connection, job: LockedJob, claim: Claim, problem: Any, pages: ShardPages) -> Json | None:
    """Return the summary, or None if shards that cannot be trusted have been reopened."""
    audit_figures = review_shards(connection, job, claim.plan, pages)
    if job.shards_done < job.shards_total:
        return None
    stored = _place_entries(connection, job, pages) if job.entries else Stored(0, 0)
    try:
        summary = claim.kind.merge(problem, Subtotals(pages), stored)
    except ValueError as error:
        audit_inconsistent_totals(connection, job, pages, cause=str(error)[:300])
        return None
    return summary | audit_figures if job.audit else summary


def _summary_row(job: LockedJob, claim: Claim, problem: Any, summary: Json) -> dict[str, Any]:
    checksum = summary_checksum(claim.problem_key, json.dumps(summary))
    provenance = {"version": VERSION, "method": claim.kind.method(problem, summary), "plan_version": job.plan_version}
    merged = {"summary": summary, "checksum": checksum, "provenance": provenance, "audit": job.audit}
    return {"result": job.result_id, **merged}


def _drop_surplus(connection: Connection, job: LockedJob, claim: Claim, enough: int) -> None:
    """Drop the entries after the `enough`th, and the shards that would find more.

    Earlier shards that are still running can only add entries, so those are never needed.
    """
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
    """Make this the job's last shard. Removing a later shard's row ends its lease too."""
    discard_chunks(connection, job, chunks.c.shard > last)
    connection.execute(delete(shards).where(shards.c.result_id == job.result_id, shards.c.number > last))
    job.shards_total = job.shards_made = last + 1
    review_shards(connection, job, claim.plan, ShardPages(connection, job))  # to count those that are left


def _place_entries(connection: Connection, job: LockedJob, pages: ShardPages) -> Stored:
    """Give each shard the index of its first entry in the whole result, and measure the chunks."""
    first = entries = size = 0
    for _, page in pages:
        places = []
        for shard in page.values():
            if shard.entries and shard.first_entry != first:
                place = shard.number, shard.start, shard.stop, shard.entries, first
                checksum = shard_checksum(job.result_id, *place, shard.subtotal_text)
                places.append(
                    {"result": job.result_id, "shard": shard.number, "first_entry": first, "checksum": checksum}
                )
            first += shard.entries
            entries += shard.entries_in_chunks
            size += shard.bytes_in_chunks
        if places:
            connection.execute(PLACE_SHARD, places)
    return Stored(entries, size)
