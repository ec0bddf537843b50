"""Checks a stored problem and its summary, and fails the jobs of one that is damaged."""

from typing import Any

from sqlalchemy import Connection, select, update

from services.core.logs import log
from services.jobs.control import WAS_UNFINISHED, end_leases, lock_jobs
from services.jobs.job import NO_PLAN, ErrorCode, State
from services.jobs.notifying.events import ENDED_JOB, EventType, ending_of, record_endings
from services.jobs.problems import problem_key
from services.kinds.kind import Kind
from services.kinds.registry import KINDS
from services.storage.checksums import stored_text, summary_checksum
from services.storage.database import AnyRow, Now
from services.storage.tables import jobs, results, shards

CHECKED_PROBLEM = stored_text(results.c.problem), stored_text(results.c.problem_key)
CHECKED_RESULT = *CHECKED_PROBLEM, stored_text(results.c.summary, "summary_text"), results.c.checksum

DAMAGED_PROBLEM = "This job's stored problem is damaged. Delete the job, and submit it again."
DAMAGED_SUMMARY = "This job's stored result is damaged. Resume the job to compute it again."


def has_sound_problem(kind: Kind[Any, Any], result: AnyRow) -> bool:
    """Check the problem against its key, which is a hash of its text. The row must have CHECKED_PROBLEM."""
    return bool(problem_key(kind, result.problem) == result.problem_key)


def has_sound_summary(result: AnyRow) -> bool:
    """Check the summary against its checksum. The row must have CHECKED_RESULT."""
    return bool(summary_checksum(result.problem_key, result.summary_text) == result.checksum)


def unreported_damage(job: AnyRow) -> str | None:
    """Describe any damage that the job's state does not show yet."""
    if job.error_detail != DAMAGED_PROBLEM and not has_sound_problem(KINDS[job.kind], job):
        return DAMAGED_PROBLEM
    if job.state == State.SUCCEEDED and not has_sound_summary(job):
        return DAMAGED_SUMMARY
    return None


def fail_jobs_of(connection: Connection, result_id: str, detail: str) -> None:
    """Fail every job of a damaged result.

    They are left with no plan, so a resumed one starts again on a result of its own.
    """
    theirs = lock_jobs(connection, jobs.c.result_id == result_id)
    end_leases(connection, shards.c.result_id == result_id)
    not_yet_told = jobs.c.error_detail.is_distinct_from(detail)  # two readers may find the damage at once
    ended = connection.execute(select(*ENDED_JOB, WAS_UNFINISHED).where(theirs, not_yet_told)).all()
    failed = {"state": State.FAILED, "error_code": ErrorCode.DAMAGED_RESULT, "error_detail": detail}
    idle = {"turn_at": None, "running_since": None, "finished_at": Now()}
    unplanned = {"plan_version": NO_PLAN, "shards_total": 1, "reused": False}
    unstarted = dict.fromkeys(("shards_made", "shards_leased", "shards_done", "entries", "cpu_seconds"), 0)
    connection.execute(update(jobs).where(theirs).values(failed | idle | unplanned | unstarted))
    connection.execute(update(results).where(results.c.id == result_id).values(damaged=True))
    error = {"code": ErrorCode.DAMAGED_RESULT, "detail": detail}
    record_endings(connection, [ending_of(job, EventType.JOB_FAILED, job.was_unfinished, error=error) for job in ended])
    log.error("a stored result is damaged", result_id=result_id, detail=detail)
