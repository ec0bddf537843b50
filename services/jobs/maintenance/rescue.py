"""Takes back the shards of workers that have gone silent."""

from sqlalchemy import bindparam, select

from services.core.logs import log
from services.jobs.context import Context
from services.jobs.job import SELECT_JOB, ErrorCode, LockedJob
from services.jobs.scheduling.lease import HELD, Lease, count_failure, save_jobs
from services.storage.database import Now
from services.storage.tables import jobs, shards
from services.storage.totals import Totals, add_to_totals

LEASES_PER_PASS = 200

HAS_EXPIRED = shards.c.lease_expires_at < Now()
EXPIRED = (
    select(jobs.c.id, shards.c.result_id, shards.c.number, shards.c.token)
    .join(jobs, jobs.c.result_id == shards.c.result_id)
    .where(HAS_EXPIRED)
    .limit(LEASES_PER_PASS)
)
LOCK_UNLESS_BUSY = SELECT_JOB.where(jobs.c.id == bindparam("job")).with_for_update(
    of=jobs, key_share=True, skip_locked=True
)
STILL_EXPIRED = (
    select(shards.c.worker, shards.c.lease_expires_at)
    .where(HELD, HAS_EXPIRED)
    .with_for_update(key_share=True, skip_locked=True)
)


def rescue_expired(context: Context) -> int:
    with context.database.reading() as connection:
        expired = [Lease(*row) for row in connection.execute(EXPIRED)]
    if expired:
        context.database.end_frozen_sessions()  # they would keep their jobs locked
    return sum(_rescue(context, lease) for lease in expired)


def _rescue(context: Context, lease: Lease) -> bool:
    with context.database.writing() as connection:
        row = connection.execute(LOCK_UNLESS_BUSY, {"job": lease.job_id}).first()
        if not row or not (shard := connection.execute(STILL_EXPIRED, lease.parameters).first()):
            return False
        job, cause = LockedJob.of(row), f"worker {shard.worker} died or went silent while running it"
        count_failure(connection, context.settings, job, lease, ErrorCode.WORKER_LOST, cause)
        if job.is_running and not job.shards_leased:
            last_heard = shard.lease_expires_at - context.settings.lease_seconds
            job.refund(job.now - last_heard)
        add_to_totals(connection, Totals(rescues=1))
        save_jobs(connection, [job])
    log.warning("shard rescued", job_id=lease.job_id, shard=lease.shard, worker=shard.worker)
    return True
