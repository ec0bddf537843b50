"""The checkpoint of a running shard: it keeps the lease alive, meters CPU time, and notices when to stop."""

import math
import time
from collections.abc import Callable
from contextlib import suppress

from services.core.errors import Unavailable
from services.jobs.context import Context
from services.jobs.finishing.finish import Cost
from services.jobs.job import Queue
from services.jobs.scheduling.budget import charge_cpu
from services.jobs.scheduling.claim import Claim
from services.jobs.scheduling.lease import LeaseLost, is_held, renew

SHORTEST_PAUSE, LONGEST_PAUSE = 0.25, 1.0
PAUSE_PER_SECOND_RUN = 1 / 60
"""The pause between looks at the database grows with the job's age, since an old job may have thousands of slots."""
RENEWALS_PER_LEASE = 4

CHARGES_PER_BUDGET = 100
MOST_UNCHARGED_SECONDS = 120
"""A charge locks the job's row, so a shard of ordinary length is charged only as it finishes."""

OVERRUN_SECONDS = {Queue.QUICK: 0.5, Queue.MAIN: 1.0}


class OutOfTime(Exception):
    pass


class Stopping(Exception):
    pass


class Watch:
    """Only the thread that runs a shard renews its lease, so a hung or dead one loses it.

    Once the shard has overrun its slot, `on_overrun` is called at every look.
    """

    def __init__(
        self, context: Context, claim: Claim, is_stopping: Callable[[], bool], on_overrun: Callable[[Claim], None]
    ) -> None:
        self.context, self.claim = context, claim
        self.is_stopping, self.on_overrun = is_stopping, on_overrun
        self.began_at = self.looked_at = self.renewed_at = time.monotonic()
        seconds_left = claim.job.seconds_left
        self.deadline = math.inf if seconds_left is None else self.began_at + seconds_left
        self.renewal_seconds = context.settings.lease_seconds / RENEWALS_PER_LEASE
        self.pause = self._pause_after(0)
        self.cpu_elsewhere = 0.0
        """Seconds that another process has spent on the shard."""
        self._charged_up_to = self._cpu_clock()

    def __call__(self) -> None:
        now = time.monotonic()
        if self.is_stopping():
            raise Stopping
        if now > self.deadline:
            raise OutOfTime
        if now - self.looked_at > self.pause:
            with suppress(Unavailable):  # keep working: the lease is probably ours still when the database is back
                self._look(now)
            self.looked_at = time.monotonic()
            self.pause = self._pause_after(now - self.began_at)

    def cost(self) -> Cost:
        return Cost(time.monotonic() - self.began_at, self._cpu_clock() - self._charged_up_to)

    def _look(self, now: float) -> None:
        if not self._still_holds(now):
            raise LeaseLost
        self._charge_if_due()
        if now - self.began_at > OVERRUN_SECONDS[self.claim.slot.queue]:
            self.on_overrun(self.claim)

    def _still_holds(self, now: float) -> bool:
        if now - self.renewed_at < self.renewal_seconds:
            return is_held(self.context, self.claim.lease)
        held = renew(self.context, self.claim.lease)
        self.renewed_at = now
        return held

    def _charge_if_due(self) -> None:
        uncharged = self.cost().cpu_seconds
        if uncharged > min(self.context.settings.max_job_cpu_seconds / CHARGES_PER_BUDGET, MOST_UNCHARGED_SECONDS):
            charge_cpu(self.context, self.claim.lease, uncharged)
            self._charged_up_to += uncharged

    def _cpu_clock(self) -> float:
        return time.thread_time() + self.cpu_elsewhere

    def _pause_after(self, shard_seconds: float) -> float:
        wanted = (self.claim.job.run_seconds + shard_seconds) * PAUSE_PER_SECOND_RUN
        return max(SHORTEST_PAUSE, min(wanted, LONGEST_PAUSE, self.renewal_seconds))
