"""Whose job is next: turns go round by key, then by batch, then by job."""

from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, func, select

from services.jobs.job import SELECT_JOB, LockedJob, Queue, lock_job
from services.storage.database import Now
from services.storage.tables import jobs

WAITING = (jobs.c.queue == bindparam("queue")) & jobs.c.turn_at.is_not(None) & (jobs.c.turn_at <= Now())
OF_OWNER = jobs.c.owner == bindparam("owner")


def _following(column: ColumnElement[str], *conditions: ColumnElement[bool]) -> ColumnElement[Any]:
    """The next value after `last`, going round: two index probes, however long the queue."""
    first = select(column).where(WAITING, *conditions).order_by(column).limit(1).correlate(None)
    return func.coalesce(first.where(column > bindparam("last")).scalar_subquery(), first.scalar_subquery())


NEXT_OWNER = select(_following(jobs.c.owner))
IN_TURN = (
    SELECT_JOB.where(WAITING, OF_OWNER, jobs.c.line == _following(jobs.c.line, OF_OWNER))
    .order_by(jobs.c.turn_at)
    .limit(1)
    .with_for_update(key_share=True, skip_locked=True)
)
_ANY = SELECT_JOB.where(WAITING).order_by(jobs.c.owner, jobs.c.line, jobs.c.turn_at).limit(1)
ANY_UNLOCKED = _ANY.with_for_update(key_share=True, skip_locked=True)
ANY_ONCE_UNLOCKED = _ANY.with_for_update(key_share=True)


@dataclass
class Turns:
    """Each process goes round by itself, so no row is shared by all claims. Together they are as fair."""

    queue: Queue
    last_owner: str = ""
    last_lines: dict[str, str] = field(default_factory=dict)

    def next_owner(self, connection: Connection) -> str | None:
        owner: str | None = connection.scalar(NEXT_OWNER, {"queue": self.queue, "last": self.last_owner})
        if owner is not None:
            self.last_owner = owner
        return owner

    def lock_next_job(self, connection: Connection, owner: str) -> LockedJob | None:
        turn = {"queue": self.queue, "owner": owner, "last": self.last_lines.get(owner, "")}
        if job := LockedJob.of(connection.execute(IN_TURN, turn).first()):
            self.last_lines[owner] = job.line
            return job
        # Another worker has that job locked. An idle slot is worse than a turn out of order.
        anywhere = {"queue": self.queue}
        if job := LockedJob.of(connection.execute(ANY_UNLOCKED, anywhere).first()):
            return job
        awaited = connection.execute(ANY_ONCE_UNLOCKED, anywhere).first()
        return lock_job(connection, awaited.id) if awaited else None  # again, for the time after the wait
