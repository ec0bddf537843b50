"""Lends the slot of a shard that has overrun to other jobs, while that shard goes on.

Most searches cannot be stopped and taken up again, so an overrunning shard keeps its thread. The slot takes its next
shards on another thread, and the operating system shares the cores between them.
"""

import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from services.core.errors import Unavailable
from services.jobs.scheduling.claim import Claim
from services.jobs.scheduling.turns import Excluded

MOST_SHARDS_IN_A_SLOT = 4
MOST_OF_ONE_KEY = 2

OnOverrun = Callable[[Claim], None]


class SharedSlot:
    """Of the shards that it runs at once, all but one have overrun, and no two belong to one job or batch."""

    def __init__(self, claim_next: Callable[[Excluded], Claim | None], run: Callable[[Claim, OnOverrun], None]) -> None:
        self._claim_next, self._run = claim_next, run
        self._running: dict[str, Claim] = {}  # by token
        self._overrunning: set[str] = set()
        self._changed = threading.Condition()

    def run(self, claim: Claim) -> None:
        """Returns when the slot is empty again."""
        self._running[claim.lease.token] = claim
        try:
            self._run_one(claim)
        finally:
            with self._changed:
                self._changed.wait_for(lambda: not self._running)

    def _run_one(self, claim: Claim) -> None:
        try:
            self._run(claim, self._lend)
        finally:
            with self._changed:
                del self._running[claim.lease.token]
                self._overrunning.discard(claim.lease.token)
                self._changed.notify()

    def _lend(self, overrunning: Claim) -> None:
        with self._changed:
            self._overrunning.add(overrunning.lease.token)
        if guest := self._admit_guest():
            threading.Thread(target=self._run_guests, args=[guest], name="guest", daemon=True).start()

    def _run_guests(self, guest: Claim | None) -> None:
        with suppress(Unavailable):  # the next look of an overrunning shard tries again
            while guest:
                self._run_one(guest)
                guest = self._admit_guest()

    def _admit_guest(self) -> Claim | None:
        with self._changed:
            all_have_overrun = len(self._overrunning) == len(self._running)
            if not (all_have_overrun and 0 < len(self._running) < MOST_SHARDS_IN_A_SLOT):
                return None
            if guest := self._claim_next(self._already_served()):
                self._running[guest.lease.token] = guest
            return guest

    def _already_served(self) -> Excluded:
        jobs = [claim.job for claim in self._running.values()]
        by_owner = Counter(job.owner for job in jobs)
        return Excluded(
            owners=tuple(owner for owner, shards in by_owner.items() if shards >= MOST_OF_ONE_KEY),
            batch_ids=tuple(job.line for job in jobs if job.line),
            job_ids=tuple(job.id for job in jobs),
        )
