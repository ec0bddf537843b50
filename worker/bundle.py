"""A bundle of tiny jobs as a slot works through it, and how large the next should be."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence

from services.jobs.finishing.bundle_finish import Solved
from services.jobs.job import LockedJob
from services.jobs.scheduling.claim import Claim

AIMED_CPU_SECONDS = 0.025  # half of what one job of the quick queue may take, so a turn is no longer for a bundle
LONGEST_SECONDS = 0.2  # far less than a lease, which nobody renews for the jobs that wait in a bundle
MOST_JOBS = 128
GROWTH = 4
MOST_HELD_BYTES = 2**16  # of one job's chunks
MOST_LINES_REMEMBERED = 1000

Settle = Callable[[Sequence[Solved], Sequence[Claim]], None]
"""Takes the jobs that are solved, and those that were never begun."""


class Bundle:
    """It holds back its jobs' results until it is closed. That happens early if they prove slow."""

    def __init__(self, claims: Sequence[Claim], settle: Settle) -> None:
        self._waiting, self._settle = deque(claims), settle
        self._solved: list[Solved] = []
        self._deadline = time.monotonic() + LONGEST_SECONDS
        self._is_open = True

    def __iter__(self) -> Iterator[Claim]:
        while self._is_open and self._waiting:
            yield self._waiting.popleft()
            self.close_if_late()

    def hold(self, solved: Solved) -> bool:
        """False if the caller must finish the job by itself."""
        is_plain = solved.claim.plan.enough_entries is None and solved.stored.size <= MOST_HELD_BYTES
        if self._is_open and is_plain:
            self._solved.append(solved)
        return self._is_open and is_plain

    def close_if_late(self) -> None:
        if time.monotonic() > self._deadline:
            self.close()

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            self._settle(self._solved, list(self._waiting))


class BundleSizes:
    """Each line starts with one job at a time, and gets more as its jobs prove quick."""

    def __init__(self) -> None:
        self._sizes: dict[tuple[str, str], int] = {}

    def size_for(self, job: LockedJob) -> int:
        return self._sizes.get((job.owner, job.line), 1)

    def learn(self, job: LockedJob, jobs_run: int, cpu_seconds: float) -> None:
        if len(self._sizes) >= MOST_LINES_REMEMBERED:
            self._sizes.clear()
        fitting = int(jobs_run * AIMED_CPU_SECONDS / max(cpu_seconds, 1e-6))
        self._sizes[job.owner, job.line] = max(1, min(fitting, GROWTH * jobs_run, MOST_JOBS))
