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


class Queue(StrEnum):
    MAIN = "main"
    QUICK = "quick"


def new_id() -> str:
    """Later ids sort later, which keeps inserts at the end of each index."""
    return f"{time.time_ns() // 10**6:012x}{secrets.token_hex(8)}"


@dataclass
class LockedJob:
    """Every transition locks the job's row before any shard's, so transitions of one job never interleave."""

    id: str
    kind: str
    line: str
    timeout_seconds: float | None
    now: float

    result_id: str
    state: str
    turn_at: float | None
    plan: Json
    plan_version: int
    shards_total: int
    shards_made: int
    shards_leased: int
    shards_done: int
    entries: int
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
    def has_pending_shard(self) -> bool:
        return self.shards_made > self.shards_leased + self.shards_done

    @property
    def seconds_left(self) -> float | None:
        if self.timeout_seconds is None:
            return None
        return self.timeout_seconds - self.run_seconds - (self.now - (self.running_since or self.now))

    def start_over(self, result_id: str, plan: Plan, plan_version: int) -> None:
        self.result_id, self.plan, self.plan_version = result_id, vars(plan), plan_version
        self.shards_total = plan.shards
        self.shards_made = self.shards_leased = self.shards_done = self.entries = 0
        self.pace = self.paced_at = self.running_since = None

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

    def finish_one(self, entries: int, cpu_seconds: float) -> None:
        self.shards_leased -= 1
        self.shards_done += 1
        self.entries += entries
        self.cpu_seconds += cpu_seconds
        gap = max(0, self.now - (self.paced_at or self.now))
        pace = gap if self.pace is None else self.pace
        self.pace, self.paced_at = pace + (gap - pace) / min(self.shards_done, PACE_MEMORY), self.now

    def succeed(self) -> None:
        self.state, self.finished_at = State.SUCCEEDED, self.now

    def save(self, connection: Connection, idle_since: float | None = None) -> None:
        """`idle_since` is when the last lease was truly in use, if that was before now."""
        if self.shards_leased + self.shards_done == self.shards_total:
            self.turn_at = None
        if self.shards_leased == 0 and self.running_since is not None:
            self.run_seconds += max(0, (idle_since or self.now) - self.running_since)
            self.running_since = None
        connection.execute(SAVE, {name: getattr(self, name) for name in SAVED} | {"job": self.id})


FIELDS = [field.name for field in fields(LockedJob)]
SAVED = FIELDS[FIELDS.index("now") + 1 :]
SAVE = update(jobs).where(jobs.c.id == bindparam("job"))
SELECT_JOB = select(*(Now() if name == "now" else jobs.c[name] for name in FIELDS))

# `key_share` makes it FOR NO KEY UPDATE. FOR UPDATE would block foreign key checks, and deadlock with them.
LOCK = SELECT_JOB.where(jobs.c.id == bindparam("job")).with_for_update(key_share=True)


def lock_job(connection: Connection, job_id: str) -> LockedJob | None:
    return LockedJob.of(connection.execute(LOCK, {"job": job_id}).first())
