"""Writes the chunks that shards have found, within the limits on bytes."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection

from services.core.errors import OverBudget
from services.core.limits import Limits
from services.jobs.context import Context
from services.jobs.job import LockedJob
from services.jobs.scheduling.claim import Claim
from services.jobs.scheduling.lease import lock_held_job, save_jobs
from services.storage.chunk import Chunk
from services.storage.chunk_table import WRITE, chunk_rows, remove_chunks
from services.storage.database import DiskFull
from services.storage.tables import chunks
from services.storage.totals import Totals, add_to_totals, read_totals


class Instalment(NamedTuple):
    """Consecutive chunks of a shard. `first` is their first entry, counted within the shard."""

    first: int = 0
    chunks: Sequence[Chunk] = ()
    is_last: bool = True

    @property
    def stop(self) -> int:
        return self.first + sum(chunk.entries for chunk in self.chunks)


def store_instalment(context: Context, claim: Claim, instalment: Instalment) -> None:
    """Commit the chunks of a shard that is still running."""
    with context.database.writing() as connection:
        job = lock_held_job(connection, claim.lease)
        size = write_instalments(connection, context.settings, [(job, claim, instalment)])
        add_to_totals(connection, Totals(stored_bytes=size))
        save_jobs(connection, [job])


def write_instalments(
    connection: Connection, limits: Limits, instalments: Sequence[tuple[LockedJob, Claim, Instalment]]
) -> int:
    """Write each over what an earlier attempt left, and return the size, which the caller adds to the totals.

    Raises OverBudget if a job would be too large, and DiskFull if all results together would.
    """
    rows, added = [], 0
    for job, claim, instalment in instalments:
        shard = claim.lease.shard
        if claim.shard.attempts:
            before_next = [] if instalment.is_last else [chunks.c.first < instalment.stop]
            discard_chunks(connection, job, chunks.c.shard == shard, chunks.c.first >= instalment.first, *before_next)
        size = sum(len(chunk.data) for chunk in instalment.chunks)
        job.stored_bytes += size
        added += size
        if size and job.stored_bytes > limits.max_job_bytes:
            raise OverBudget(limits.overrun("max_job_bytes", f"{job.stored_bytes:,} bytes"))
        rows += chunk_rows(job.result_id, shard, instalment.first, instalment.chunks)
    if rows:
        all_bytes = read_totals(connection).stored_bytes + added
        limits.enforce("max_stored_bytes", all_bytes, "The size of all results", refusal=DiskFull)
        connection.execute(WRITE, rows)
    return added


def discard_chunks(connection: Connection, job: LockedJob, *which: ColumnElement[bool]) -> None:
    job.stored_bytes -= remove_chunks(connection, job.result_id, *which)
