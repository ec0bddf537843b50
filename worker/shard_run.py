"""Runs one claimed shard a little at a time.

Most searches cannot save their place. So a shard runs in a greenlet, which is a stack of its own on the slot's thread,
and its checkpoint switches back to the slot. To pause a shard, the slot simply does not switch to it.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from greenlet import getcurrent, greenlet

from services.core.errors import OverBudget, Unavailable
from services.core.limits import Limits
from services.core.logs import log
from services.core.settings import Settings
from services.jobs.finishing.chunks import Instalment
from services.jobs.finishing.ending import Failed, Finished, HandedBack, Outcome
from services.jobs.job import ErrorCode, Queue
from services.jobs.problems import load_problem
from services.jobs.scheduling.claim import Claim
from services.jobs.scheduling.lease import LeaseLost, Usage
from services.jobs.scheduling.order import TURN_SECONDS, Candidate
from services.kinds.kind import Json
from services.storage.chunk import Chunk
from services.storage.database import DiskFull
from worker.isolation import ChildUsage, Crashed, Keep, run_isolated

INSTALMENT_BYTES = 4 * 2**20  # less would save memory, but the shard waits for the disk at each instalment
OUT_OF_TIME = "The job ran past its timeout. Resume it, with a longer `timeout_seconds` if you like."


class ShardRun:
    """A shard that a slot has begun. Its clocks run only inside `advance`."""

    def __init__(self, claim: Claim, settings: Settings, store: Callable[[Claim, Instalment], None]) -> None:
        self.claim, self._settings, self._store = claim, settings, store
        self.priority = claim.job.priority
        self.seconds = 0.0
        self.turn_ends_at = TURN_SECONDS[Queue.MAIN]
        """The value of `seconds` from which it gives way to other keys and groups."""
        self.is_paused = self.is_recorded_as_paused = False
        self.stranded_seconds = 0.0
        """How long it has been paused while some other slot was idle."""
        self.charged_cpu_seconds = 0.0
        self.own_memory = 0
        self._own_cpu_seconds = 0.0
        self._child = ChildUsage()
        self._chunks: list[Chunk] = []
        self._first_entry = self._unstored_bytes = 0
        self._slot, self._greenlet = getcurrent(), greenlet(self._run)
        self._should_yield: Callable[[], bool] = bool

    @property
    def candidate(self) -> Candidate:
        job = self.claim.job
        return Candidate(job.owner, self.priority, job.fairness_group or job.id, job.now, self.claim.lease.token)

    @property
    def usage(self) -> Usage:
        return Usage(self.seconds, self._own_cpu_seconds + self._child.cpu_seconds - self.charged_cpu_seconds)

    @property
    def memory(self) -> int:
        return max(0, self.own_memory) + self._child.memory

    def advance(self, seconds: float, is_stopping: Callable[[], bool]) -> Outcome | None:
        """Compute until the first checkpoint after so many seconds. Return the outcome, if the shard has ended."""
        seconds_left = self.claim.job.seconds_left - self.seconds
        if seconds_left <= 0:
            return Failed(ErrorCode.TIMEOUT, OUT_OF_TIME, is_final=True)
        began, cpu_began = time.monotonic(), time.thread_time()
        until = began + min(seconds, seconds_left)
        self._should_yield = lambda: time.monotonic() >= until or is_stopping()
        try:
            finished: Finished | None = self._greenlet.switch()
        except Exception as error:
            return outcome_of(error, self.claim)
        finally:
            self.seconds += time.monotonic() - began
            self._own_cpu_seconds += time.thread_time() - cpu_began
        return finished

    def close(self) -> None:
        """Unwind an unfinished shard's stack, which frees its memory and ends any process of its own."""
        if self._greenlet:
            self._greenlet.throw()

    def _run(self) -> Finished:
        problem = load_problem(self.claim.kind, self.claim.stored_problem)
        work = partial(_solve, self.claim, problem, self._settings)
        if self.claim.shard.failures:
            subtotal = run_isolated(work, self._yield_if_due, self._keep, self._child, self._settings.lease_seconds)
        else:
            subtotal = work(self._yield_if_due, self._keep)
        return Finished(problem, subtotal, Instalment(self._first_entry, self._chunks))

    def _yield_if_due(self) -> None:
        if self._should_yield():
            self._slot.switch(None)

    def _keep(self, chunk: Chunk) -> None:
        """Gather chunks and store them in instalments, so that memory is bounded however much the shard finds."""
        if self._unstored_bytes >= INSTALMENT_BYTES:
            instalment = Instalment(self._first_entry, self._chunks, is_last=False)
            self._store(self.claim, instalment)
            self._first_entry, self._unstored_bytes, self._chunks = instalment.stop, 0, []
        self._chunks.append(chunk)
        self._unstored_bytes += len(chunk.data)


def outcome_of(error: Exception, claim: Claim) -> Failed | HandedBack:
    """Say what becomes of a shard that raised this, in its work or while its results were stored."""
    match error:
        case OverBudget():
            return Failed(ErrorCode.OVER_BUDGET, error.detail, is_final=True)
        case DiskFull():
            return Failed(ErrorCode.STORAGE_FULL, f"{error.detail} Resume the job once there is room.", is_final=True)
        case LeaseLost() | Unavailable():
            return HandedBack()
        case Crashed():
            return Failed(ErrorCode.WORKER_LOST, str(error))
    log.error("shard failed", job_id=claim.job.id, shard=claim.lease.shard, exc_info=error)
    return Failed(ErrorCode.SOLVER_ERROR, f"it raised {error!r:.300}")


def _solve(claim: Claim, problem: Any, limits: Limits, yield_if_due: Callable[[], None], keep: Keep) -> Json:
    def checkpoint(table_bytes: int = 0) -> None:
        if table_bytes > limits.max_dynamic_bytes:
            raise OverBudget(limits.overrun("max_dynamic_bytes", f"{table_bytes:,} bytes of memory"))
        yield_if_due()

    output = claim.kind.run(problem, claim.plan, claim.lease.shard, checkpoint)
    for chunk in output.chunks:
        keep(chunk)
    return output.subtotal
