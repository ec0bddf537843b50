"""A job's row, and the changes that its shards make to it."""

import secrets
import time
from dataclasses import dataclass, fields
from enum import StrEnum

from sqlalchemy import Connection, bindparam, select, update

from services.kinds.kind import Json, Plan
from services.storage.database import AnyRow, Now
from services.storage.tables import jobs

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


def new_id() -> str:
    """Later ids sort later, which keeps inserts at the end of each index."""
    return f"{time.time_ns() // 10**6:012x}{secrets.token_hex(8)}"


@dataclass
class LockedJob:
    """Every transition locks the job's row before any shard's, so transitions of one job never interleave."""

    id: str
    kind: str
    owner: str
    batch_id: str | None
    webhook: str | None
    label: str | None
    metadata: dict[str, str] | None
    base: int
    line: str
    priority: int
    timeout_seconds: float | None
    audit: float
    now: float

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
    cpu_seconds: float
    run_seconds: float
    running_since: float | None
    pace: float | None
    paced_at: float | None
    started_at: float | None
    finished_at: float | None

    @classmethod
    def of(cls, row: AnyRow | None) -> "LockedJob | None":
        return cls(*row) if row else None

    @property
    def shards_pending(self) -> int:
        """Those that have been started, and wait to be run again."""
        return self.shards_made - self.shards_leased - self.shards_done

    @property
    def seconds_left(self) -> float | None:
        if self.timeout_seconds is None:
            return None
        return self.timeout_seconds - self.run_seconds - max(0, self.now - (self.running_since or self.now))

    def start_over(self, result_id: str, plan: Plan, plan_version: int) -> None:
        self.result_id, self.plan, self.plan_version = result_id, vars(plan), plan_version
        self.shards_total = plan.shards
        self.shards_made = self.shards_leased = self.shards_done = self.entries = self.stored_bytes = 0
        self.pace = self.paced_at = self.running_since = self.outvoted = None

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

    def send_to_back(self, connection: Connection, delay: float = 0) -> None:
        self.turn_at = self.now + delay
        self.save(connection)

    def succeed(self) -> None:
        self.state, self.finished_at = State.SUCCEEDED, self.now

    def save(self, connection: Connection, idle_since: float | None = None) -> None:
        """`idle_since` is when the last lease was truly in use, if that was before now."""
        if self.shards_leased + self.shards_done == self.shards_total:
            self.turn_at = None
        self._count_running_time(until=idle_since or self.now)
        connection.execute(SAVE, {name: getattr(self, name) for name in SAVED} | {"job": self.id})

    def _count_running_time(self, until: float) -> None:
        """At every save, so that a clock which is stepped back loses only the time since the last one."""
        if self.running_since is None:
            return
        self.run_seconds += max(0, until - self.running_since)
        counted_until = min(max(until, self.running_since), self.now)
        self.running_since = counted_until if self.shards_leased else None


FIELDS = [field.name for field in fields(LockedJob)]
SAVED = FIELDS[FIELDS.index("now") + 1 :]
SAVE = update(jobs).where(jobs.c.id == bindparam("job"))
SELECT_JOB = select(*(Now() if name == "now" else jobs.c[name] for name in FIELDS))

# `key_share` makes it FOR NO KEY UPDATE. FOR UPDATE would block foreign key checks, and deadlock with them.
LOCK = SELECT_JOB.where(jobs.c.id == bindparam("job")).with_for_update(key_share=True)


def lock_job(connection: Connection, job_id: str) -> LockedJob | None:
    return LockedJob.of(connection.execute(LOCK, {"job": job_id}).first())
