"""Starts a job again when its stored plan means nothing to this release."""

from typing import Any

from sqlalchemy import Connection, insert, update

from services.core.logs import log
from services.jobs.control import end_leases
from services.jobs.job import ErrorCode, LockedJob, new_id
from services.jobs.problems import load_problem, problem_key
from services.kinds.kind import Kind
from services.storage.tables import results, shards


def plan_again(connection: Connection, job: LockedJob, kind: Kind[Any, Any], stored_problem: str) -> None:
    """Give the job a new plan and a new result, or fail it. Its old shards are left to the sweep, with their result."""
    try:
        problem = load_problem(kind, stored_problem)
        plan = kind.plan(problem, kind.estimate(problem))
    except Exception as error:  # left first in its group, the job would block those behind it
        job.fail(ErrorCode.SOLVER_ERROR, f"Planning it again raised {error!r:.300}.")
        return
    end_leases(connection, shards.c.result_id == job.result_id)
    connection.execute(update(results).where(results.c.id == job.result_id).values(orphaned_at=job.now))
    result_id = new_id()
    fresh = {"id": result_id, "problem": stored_problem, "problem_key": problem_key(kind, stored_problem)}
    connection.execute(insert(results).values(retired=False, **fresh))
    job.start_over(result_id, plan, kind.plan_version)
    log.info("job replanned", job_id=job.id)
