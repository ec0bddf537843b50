"""Holds a job to its limits on CPU time and bytes by what it really uses, whatever its estimate said."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection

from services.core.errors import OverBudget
from services.core.limits import Limits
from services.jobs.context import Context
from services.jobs.control import fail_job
from services.jobs.job import ErrorCode, LockedJob
from services.jobs.scheduling.lease import Lease, LeaseLost, lock_held_job
from services.storage.chunk import Chunk
from services.storage.chunk_table import remove_chunks, write_chunks
from services.storage.totals import Totals, add_to_totals, read_totals


class NoRoom(Exception):
    """Storing some chunks would pass a limit."""

    def __init__(self, code: ErrorCode, detail: str) -> None:
        super().__init__(detail)
        self.code, self.detail = code, detail


def fail_if_out_of_cpu(connection: Connection, job: LockedJob, limits: Limits) -> bool:
    """The job must have no unsaved changes."""
    if job.cpu_seconds <= limits.max_job_cpu_seconds:
        return False
    detail = _over_budget(f"{job.cpu_seconds:,.1f} CPU seconds", limits, "max_job_cpu_seconds")
    fail_job(connection, job.id, ErrorCode.OVER_BUDGET, detail)
    return True


def charge_cpu(context: Context, lease: Lease, seconds: float) -> None:
    """For a shard that is still running. Raises LeaseLost if that ends the job."""
    with context.database.writing() as connection:
        job = lock_held_job(connection, lease)
        job.cpu_seconds += seconds
        job.save(connection)
        has_failed = fail_if_out_of_cpu(connection, job, context.settings)
    if has_failed:
        raise LeaseLost


def store_chunks(
    connection: Connection, job: LockedJob, limits: Limits, shard: int, first: int, written: Sequence[Chunk]
) -> None:
    """`first` is their first entry, counted within the shard. Raises NoRoom. The caller saves the job."""
    size = sum(len(chunk.data) for chunk in written)
    job.stored_bytes += size
    require_room(connection, limits, job.stored_bytes, adding=size)
    write_chunks(connection, job.result_id, shard, first, written)
    add_to_totals(connection, job.result_id, Totals(stored_bytes=size))


def require_room(connection: Connection, limits: Limits, job_bytes: int, adding: int) -> None:
    """`job_bytes` is what the job will then hold. Raises NoRoom."""
    if job_bytes > limits.max_job_bytes:
        raise NoRoom(ErrorCode.OVER_BUDGET, _over_budget(f"{job_bytes:,} bytes", limits, "max_job_bytes"))
    try:
        all_bytes = read_totals(connection).stored_bytes + adding
        limits.enforce("max_stored_bytes", all_bytes, "The size of all results", refusal=OverBudget)
    except OverBudget as refusal:
        raise NoRoom(ErrorCode.STORAGE_FULL, f"{refusal.detail} Resume the job once there is room.") from None


def discard_chunks(connection: Connection, job: LockedJob, *which: ColumnElement[bool]) -> None:
    """The caller saves the job."""
    job.stored_bytes -= remove_chunks(connection, job.result_id, *which)


def _over_budget(used: str, limits: Limits, limit: str) -> str:
    most = f"{getattr(limits, limit):,.15g}"
    return f"The job came to {used}, and the limit is {most}. Raise BEZZEL_{limit.upper()}, then resume the job."
