"""Says why an unfinished job is not running, from the conditions that the scheduler itself uses."""

from enum import StrEnum

from sqlalchemy import case, exists, null, select

from services.jobs.job import is_due
from services.jobs.scheduling.order import is_more_urgent
from services.jobs.scheduling.workers import ALIVE, IS_RUNNING
from services.storage.database import Now
from services.storage.tables import jobs, shards


class Reason(StrEnum):
    NO_WORKERS = "no_workers"
    RETRYING = "retrying"
    HIGHER_PRIORITY = "higher_priority"
    WORKERS_BUSY = "workers_busy"


DETAILS = {
    Reason.NO_WORKERS: "No worker is running. Start one with `bezzel worker`.",
    Reason.RETRYING: "A worker could not run one of its shards, which will be tried again shortly.",
    Reason.HIGHER_PRIORITY: "Another of your jobs has a higher priority, and goes first.",
    Reason.WORKERS_BUSY: "The workers are busy with other jobs, and this one waits for its turn.",
}

_rival = jobs.alias("rival")
_IS_AHEAD = is_more_urgent(_rival.c, jobs.c)
_IS_RUNNING = exists().where(shards.c.result_id == jobs.c.result_id, IS_RUNNING).correlate(jobs)
_RIVAL_WAITS = exists().where(is_due(_rival, jobs.c.queue), _IS_AHEAD).correlate(jobs)
_RUNNING_RESULTS = select(shards.c.result_id).where(IS_RUNNING).correlate(None)
_RIVAL_RUNS = (
    exists().where(_rival.c.result_id.in_(_RUNNING_RESULTS), _rival.c.queue == jobs.c.queue, _IS_AHEAD).correlate(jobs)
)

WAITING_REASON = case(
    (jobs.c.finished_at.is_not(None), null()),
    (~exists().where(ALIVE), Reason.NO_WORKERS.value),
    (_IS_RUNNING, null()),
    (jobs.c.turn_at > Now(), Reason.RETRYING.value),
    (_RIVAL_WAITS | _RIVAL_RUNS, Reason.HIGHER_PRIORITY.value),
    else_=Reason.WORKERS_BUSY.value,
).label("waiting_reason")
"""A column for a query on `jobs`. It is null for a job that is done or running."""
