"""How far a job has come, and how long the rest should take."""

from typing import NamedTuple

from services.jobs.job import State
from services.storage.database import AnyRow

AUDITING = "The totals are inconsistent: {cause}. Finished shards are audited until the wrong one is found."
CORRECTED = "The totals were inconsistent, and an audit found the wrong subtotal and replaced it."


class Progress(NamedTuple):
    fraction: float
    shards_done: int
    shards_total: int
    eta_seconds: float | None
    note: str | None


def progress_of(job: AnyRow) -> Progress:
    """Say how far the job has come.

    The time left comes from the job's own recent pace, which reflects the workers that it gets.
    """
    if job.state == State.SUCCEEDED:
        return Progress(1.0, job.shards_done, job.shards_total, 0.0, job.inconsistency and CORRECTED)
    fraction = job.shards_done / job.shards_total
    total = job.shards_total
    if (enough := job.plan["enough_entries"]) is not None:  # it ends on entries, usually long before its last shard
        fraction = min(0.99, max(fraction, job.entries / enough))
        total = max(1, job.shards_made)
    note = job.inconsistency and AUDITING.format(cause=job.inconsistency)
    eta = None
    if job.state == State.RUNNING and job.pace is not None and (job.entries or enough is None) and fraction:
        shards_left = job.shards_done * (1 - fraction) / fraction
        since_last_shard = max(0, job.now - job.paced_at)
        eta = round(max(0.0, (job.pace * shards_left) - min(since_last_shard, job.pace)), 1)
    return Progress(round(fraction, 4), job.shards_done, total, eta, note)
