"""Whose job is next: turns go round by key, then within a key's highest priority by batch, then by job."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, bindparam, func, select

from services.jobs.job import SELECT_JOB, LockedJob, Queue, lock_job
from services.storage.database import Now
from services.storage.tables import jobs

WAITING = (jobs.c.queue == bindparam("queue")) & jobs.c.turn_at.is_not(None) & (jobs.c.turn_at <= Now())
NOT_EXCLUDED = (
    jobs.c.owner.not_in(bindparam("owners", expanding=True))
    & jobs.c.line.not_in(bindparam("batch_ids", expanding=True))
    & jobs.c.id.not_in(bindparam("job_ids", expanding=True))
)
OF_OWNER = jobs.c.owner == bindparam("owner")


class Excluded(NamedTuple):
    """Work that a claim passes over."""

    owners: tuple[str, ...] = ()
    batch_ids: tuple[str, ...] = ()
    job_ids: tuple[str, ...] = ()


NOTHING_EXCLUDED = Excluded()


class Queries:
    """The statements that find a turn among the jobs that meet a condition."""

    def __init__(self, waiting: ColumnElement[bool]) -> None:
        owners = _first(jobs.c.owner, waiting)
        same_owner = owners.where(jobs.c.owner == bindparam("staying")).scalar_subquery()
        self.next_owner = select(func.coalesce(same_owner, _following(jobs.c.owner, waiting)))

        highest = select(jobs.c.priority).where(waiting, OF_OWNER).order_by(jobs.c.priority.desc()).limit(1)
        most_urgent = waiting & OF_OWNER & (jobs.c.priority == highest.correlate(None).scalar_subquery())
        next_line = _following(jobs.c.line, most_urgent)
        in_turn = SELECT_JOB.where(most_urgent, jobs.c.line == next_line).order_by(jobs.c.turn_at).limit(1)
        self.in_turn = in_turn.with_for_update(key_share=True, skip_locked=True)

        # The index is read backwards, which puts a key's higher priorities first.
        backwards = [column.desc() for column in jobs.c["owner", "priority", "line", "turn_at"]]
        any_job = SELECT_JOB.where(waiting).order_by(*backwards).limit(1)
        self.any_unlocked = any_job.with_for_update(key_share=True, skip_locked=True)
        self.any_once_unlocked = any_job.with_for_update(key_share=True)


def _first(column: ColumnElement[str], waiting: ColumnElement[bool]) -> Select[str]:
    return select(column).where(waiting).order_by(column).limit(1).correlate(None)


def _following(column: ColumnElement[str], waiting: ColumnElement[bool]) -> ColumnElement[Any]:
    """The next value after `last`, going round: two index probes, however long the queue."""
    first = _first(column, waiting)
    return func.coalesce(first.where(column > bindparam("last")).scalar_subquery(), first.scalar_subquery())


AMONG_ALL = Queries(WAITING)
AMONG_THE_REST = Queries(WAITING & NOT_EXCLUDED)


@dataclass
class Turns:
    """Each process goes round by itself, so no row is shared by all claims. Together they are as fair."""

    queue: Queue
    last_owner: str = ""
    last_lines: dict[str, str] = field(default_factory=dict)

    def next_owner(
        self, connection: Connection, excluded: Excluded = NOTHING_EXCLUDED, staying: str | None = None
    ) -> str | None:
        """`staying` is an owner whose turn goes on, if it has work waiting."""
        queries, among = self._among(excluded)
        owner: str | None = connection.scalar(queries.next_owner, among | {"last": self.last_owner, "staying": staying})
        if owner is not None and owner != staying:
            self.last_owner = owner
        return owner

    def lock_next_job(self, connection: Connection, owner: str, excluded: Excluded) -> LockedJob | None:
        queries, among = self._among(excluded)
        turn = among | {"owner": owner, "last": self.last_lines.get(owner, "")}
        if job := LockedJob.of(connection.execute(queries.in_turn, turn).first()):
            self.last_lines[owner] = job.line
            return job
        # Another worker has that job locked. An idle slot is worse than a turn out of order.
        if job := LockedJob.of(connection.execute(queries.any_unlocked, among).first()):
            return job
        awaited = connection.execute(queries.any_once_unlocked, among).first()
        return lock_job(connection, awaited.id) if awaited else None  # again, for the time after the wait

    def _among(self, excluded: Excluded) -> tuple[Queries, dict[str, Any]]:
        """Most claims exclude nothing, and are quicker without the lists."""
        if any(excluded):
            return AMONG_THE_REST, {"queue": self.queue, **excluded._asdict()}
        return AMONG_ALL, {"queue": self.queue}
