"""A job's row, and the changes that its shards make to it."""

import math
import secrets
import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from enum import StrEnum
from operator import attrgetter
from typing import Any, TypeVarTuple

from sqlalchemy import ColumnElement, Connection, FromClause, Select, bindparam, case, exists, false, select, update

from services.kinds.kind import Json, Plan
from services.storage.database import AnyRow, Now
from services.storage.tables import jobs, shards

Columns = TypeVarTuple("Columns")

PACE_MEMORY = 50  # shards
LEAVE_FOR_NEWER_WORKER_SECONDS = 5
NO_PLAN = 0
"""A `plan_version` below every kind's, so that the next claim plans the job again."""


class State(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


class ErrorCode(StrEnum):
    TIMEOUT = "timeout"
    STORAGE_FULL = "storage_full"
    WORKER_LOST = "worker_lost"
    SOLVER_ERROR = "solver_error"
    OVER_BUDGET = "over_budget"
    DAMAGED_RESULT = "damaged_result"


class Queue(StrEnum):
    MAIN = "main"
    QUICK = "quick"


IS_UNFINISHED = jobs.c.state.in_([State.QUEUED, State.RUNNING])


def is_due(table: FromClause, queue: ColumnElement[Any]) -> ColumnElement[bool]:
    """Make the condition that a job in this table or alias has a shard to claim now, in the queue."""
    return (table.c.queue == queue) & table.c.turn_at.is_not(None) & (table.c.turn_at <= Now())


def locking(selection: Select[*Columns]) -> Select[*Columns]:
    """Make a selection lock its jobs, always in the same order, so that two transactions cannot deadlock.

    `key_share` makes the lock FOR NO KEY UPDATE. FOR UPDATE would block foreign key checks, and deadlock with them.
    """
    return selection.order_by(jobs.c.number).with_for_update(of=jobs, key_share=True)


def new_id() -> str:
    """Make a random id. Later ones sort later, which keeps inserts at the end of each index."""
    return f"{time.time_ns() // 10**6:012x}{secrets.token_hex(8)}"


@dataclass
class LockedJob:
    """A job's row, which this transaction has locked and may change.

    Every transition locks the job's row before any shard's, so transitions of one job never interleave.
    """

    id: str
    kind: str
    owner: str
    batch_id: str | None
    webhook: str | None
    label: str | None
    metadata: dict[str, str] | None
    base: int
    fairness_group: str
    priority: int
    timeout_seconds: float | None
    audit: float
    is_running: bool
    """Whether it had a leased shard that was not paused."""
    now: float

    # `write_changes` saves the fields from here on.
    result_id: str
    state: str
    queue: str
    turn_at: float | None
    plan: Json
    plan_version: int
    shards_total: int
    shards_made: int
    shards_leased: int
    shards_done: int
    entries: int
    stored_bytes: int
    outvoted: list[str] | None
    inconsistency: str | None
    cpu_seconds: float
    run_seconds: float
    running_since: float | None
    pace: float | None
    paced_at: float | None
    started_at: float | None
    finished_at: float | None

    def __post_init__(self) -> None:
        self.as_stored = _saved_values(self)
        self.failure: tuple[ErrorCode, str] | None = None
        # Time is counted at every change, so a clock that is stepped back loses only the time since the last one.
        if self.running_since is not None:
            self.run_seconds += max(0, self.now - self.running_since) if self.is_running else 0
            self.running_since = self.now

    @classmethod
    def of(cls, row: AnyRow) -> "LockedJob":
        """Make one from a row that begins with the columns of SELECT_JOB."""
        return cls(*row[: len(FIELDS)])

    @property
    def is_audited(self) -> bool:
        return bool(self.audit or self.inconsistency)

    @property
    def shards_pending(self) -> int:
        """Count the shards that have been started, and wait to be run again."""
        return self.shards_made - self.shards_leased - self.shards_done

    @property
    def seconds_left(self) -> float:
        return math.inf if self.timeout_seconds is None else self.timeout_seconds - self.run_seconds

    def start_over(self, result_id: str, plan: Plan, plan_version: int) -> None:
        self.result_id, self.plan, self.plan_version = result_id, vars(plan), plan_version
        self.shards_total = plan.shards
        self.shards_made = self.shards_leased = self.shards_done = self.entries = self.stored_bytes = 0
        self.pace = self.paced_at = self.running_since = self.outvoted = self.inconsistency = None

    def lease_one(self) -> None:
        self.state = State.RUNNING
        self.shards_leased += 1
        self.turn_at = self.now
        self.started_at = self.started_at or self.now
        self.paced_at = self.paced_at or self.now
        self.running_since = self.running_since or self.now

    def release_one(self, delay: float = 0) -> None:
        self.shards_leased -= 1
        self.turn_at = self.now + delay

    def finish_one(self, entries: int) -> None:
        self.shards_leased -= 1
        self.shards_done += 1
        self.entries += entries
        gap = max(0, self.now - (self.paced_at or self.now))
        pace = gap if self.pace is None else self.pace
        self.pace = pace + (gap - pace) / min(self.shards_done, PACE_MEMORY)
        self.paced_at = self.now

    def recount(self, leased: int, done: int, entries: int) -> None:
        self.shards_leased, self.shards_done, self.entries = leased, done, entries
        self.turn_at = self.turn_at or self.now

    def refund(self, seconds: float) -> None:
        """Take time that did the job no good off its running time, which its timeout limits."""
        self.run_seconds = max(0, self.run_seconds - seconds)

    def succeed(self) -> None:
        self.state, self.finished_at = State.SUCCEEDED, self.now

    def fail(self, code: ErrorCode, detail: str) -> None:
        """Mark the job to be failed when it is saved."""
        self.failure = code, detail

    def changes(self) -> dict[str, Any]:
        if self.shards_leased + self.shards_done == self.shards_total:
            self.turn_at = None
        if not self.shards_leased:
            self.running_since = None
        values = zip(SAVED, _saved_values(self), self.as_stored, strict=True)
        return {name: value for name, value, stored in values if value != stored}


FIELDS = [field.name for field in fields(LockedJob)]
SAVED = FIELDS[FIELDS.index("now") + 1 :]
_saved_values = attrgetter(*SAVED)

IS_COMPUTING = shards.c.subtotal.is_(None) & (shards.c.state == "leased") & shards.c.running_since.is_not(None)
"""A condition on `shards`: that one is leased, and not paused."""
_HAS_COMPUTING_SHARD = exists().where(shards.c.result_id == jobs.c.result_id, IS_COMPUTING).correlate(jobs)
_COMPUTED = {"now": Now(), "is_running": case((jobs.c.shards_leased > 0, _HAS_COMPUTING_SHARD), else_=false())}
SELECT_JOB = select(*(_COMPUTED[name] if name in _COMPUTED else jobs.c[name] for name in FIELDS))

_THESE_JOBS = jobs.c.id.in_(bindparam("job_ids", expanding=True))
LOCK = locking(SELECT_JOB.where(_THESE_JOBS))
SAVE_EACH = update(jobs).where(jobs.c.id == bindparam("job"))
SAVE_ALIKE = update(jobs).where(_THESE_JOBS)


def lock_by_id(connection: Connection, job_ids: Collection[str]) -> dict[str, LockedJob]:
    """Lock those of the jobs that exist."""
    return {row.id: LockedJob.of(row) for row in connection.execute(LOCK, {"job_ids": list(job_ids)}).all()}


def write_changes(connection: Connection, locked: Sequence[LockedJob]) -> None:
    """Write the changed columns, with one statement for all the jobs that changed the same ones."""
    by_columns: dict[tuple[str, ...], dict[str, dict[str, Any]]] = defaultdict(dict)
    for job in locked:
        if changes := job.changes():
            by_columns[tuple(changes)][job.id] = changes
    for changed in by_columns.values():
        first, *others = changed.values()
        if others and all(other == first for other in others):
            connection.execute(SAVE_ALIKE, first | {"job_ids": list(changed)})
        else:
            connection.execute(SAVE_EACH, [changes | {"job": job_id} for job_id, changes in changed.items()])
