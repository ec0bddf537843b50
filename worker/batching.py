"""Claims and ends tiny shards many at a time, since one takes far less to solve than to claim and to end."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from services.core.errors import Unavailable
from services.jobs.context import Context
from services.jobs.finishing.chunks import Instalment, store_instalment
from services.jobs.finishing.ending import Finished, HandedBack, Report, end_shards
from services.jobs.job import Queue
from services.jobs.scheduling.candidates import Excluded
from services.jobs.scheduling.claim import Claim, claim_shards
from services.jobs.scheduling.lease import Usage
from services.jobs.scheduling.order import Candidate
from services.jobs.scheduling.workers import Slot
from services.storage.database import DiskFull
from worker.shard_run import outcome_of

AIMED_CPU_SECONDS = 0.025  # for all the shards of one claim
LONGEST_SECONDS = 0.2  # far less than a lease, which nobody renews for a shard that waits here
FIRST_SHARDS, MOST_SHARDS = 1, 128
MOST_GROWTH = 4
MOST_GROUPS_REMEMBERED = 1000
RETRY_SECONDS = 0.25


class Batcher:
    """A slot's way to the queue. Each fairness group starts with one shard to a claim, and tiny ones get more."""

    def __init__(self, context: Context, slot: Slot, is_stopping: Callable[[], bool]) -> None:
        self._context, self._slot, self._is_stopping = context, slot, is_stopping
        self.passed_over: list[str] = []
        """The ids of the jobs that had nothing for this worker."""
        self._limits: dict[tuple[str, str], int] = {}
        self._not_begun: deque[Claim] = deque()
        self._reports: list[Report] = []

    def claims(self, queue: Queue, candidate: Candidate, excluded: Excluded) -> Iterator[Claim]:
        """Claim shards of the candidate's group, and give them out for as long as they prove quick."""
        group = candidate.owner, candidate.group
        limit = min(self._limits.pop(group, FIRST_SHARDS), MOST_SHARDS)
        claims, passed_over = claim_shards(self._context, self._slot, queue, candidate, excluded, limit)
        self.passed_over += passed_over
        self._not_begun += claims
        until, cpu_began, begun = time.monotonic() + LONGEST_SECONDS, time.thread_time(), 0
        while self._not_begun and not (begun and time.monotonic() > until):
            yield self._not_begun.popleft()
            begun += 1
        fitting = int(begun * AIMED_CPU_SECONDS / max(time.thread_time() - cpu_began, 1e-6))
        self._limits[group] = max(1, min(fitting, MOST_GROWTH * begun))
        if len(self._limits) > MOST_GROUPS_REMEMBERED:
            del self._limits[next(iter(self._limits))]

    def store(self, claim: Claim, instalment: Instalment) -> None:
        self._retry_while_database_is_down(store_instalment, claim, instalment)

    def report(self, report: Report) -> None:
        """Take a shard's outcome, to be committed at the next `flush`."""
        self._reports.append(report)

    def flush(self) -> None:
        """Commit the outcomes, and hand back the shards that were never begun."""
        reports = self._reports + [Report(claim, HandedBack(), Usage()) for claim in self._not_begun]
        self._reports, self._not_begun = [], deque()
        for owner in {report.claim.job.owner for report in reports}:
            self._commit([report for report in reports if report.claim.job.owner == owner])

    def _commit(self, reports: Sequence[Report]) -> None:
        try:
            self._retry_while_database_is_down(end_shards, reports)
        except Exception as error:
            if len(reports) > 1:  # one by one, only the job that is at fault suffers
                for report in reports:
                    self._commit([report])
            elif isinstance(reports[0].outcome, Finished):
                self._commit([reports[0]._replace(outcome=outcome_of(error, reports[0].claim))])
            else:
                raise

    def _retry_while_database_is_down(self, transaction: Callable[..., None], *arguments: Any) -> None:
        """Wait out an outage, rather than lose the work or have it counted against the shard."""
        while True:
            try:
                transaction(self._context, *arguments)
                return
            except Unavailable as outage:
                if isinstance(outage, DiskFull) or self._is_stopping():
                    raise
                time.sleep(RETRY_SECONDS)
