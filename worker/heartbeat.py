"""A worker's chores: it says that it is alive, rescues expired leases, wakes its idle slots and frees what is old."""

import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from services.core.errors import Unavailable
from services.core.logs import log
from services.core.settings import Settings
from services.jobs.broker.liveness import BrokerContact
from services.jobs.context import Context
from services.jobs.maintenance.clock import correct_future_times
from services.jobs.maintenance.rescue import rescue_expired
from services.jobs.maintenance.retention import expire_jobs
from services.jobs.maintenance.sweep import sweep_results
from services.jobs.notifying.feed import prune_events
from services.jobs.notifying.webhooks.deliveries import sweep_deliveries
from services.jobs.scheduling.workers import beat, sign_off, wake_idle_slots
from worker.webhooks import WebhookSender

BEAT_SECONDS = 1.0


class Heartbeat:
    def __init__(self, context: Context, worker: str, can_take_work: Callable[[], bool] = lambda: True) -> None:
        self.context, self.worker, self.can_take_work = context, worker, can_take_work
        self.chores: dict[str, Callable[[], object]] = {
            "beat": self._beat,
            "clock": lambda: correct_future_times(context),
            "rescue": self._rescue,
            "wake": lambda: wake_idle_slots(context, worker),
            "expire": lambda: expire_jobs(context),
            "events": lambda: prune_events(context),
            "deliveries": lambda: sweep_deliveries(context),
            "sweep": lambda: sweep_results(context),
            "reserve": context.database.keep_reserve,
        }
        self.failing: set[str] = set()
        self.looked_at: float | None = None
        self.rescue_after = 0.0

    def tick(self) -> None:
        """Do every chore once. Each fails alone, and is logged once until it works again."""
        for name, chore in self.chores.items():
            try:
                chore()
            except Exception as error:
                if name not in self.failing:
                    _report(name, error)
                self.failing.add(name)
            else:
                self.failing.discard(name)

    def _beat(self) -> None:
        try:
            if self.can_take_work():
                beat(self.context.database, self.worker, self.context.settings.concurrency)
            else:
                sign_off(self.context.database, self.worker)
        except Unavailable:
            self._put_off_rescue()
            raise

    def _rescue(self) -> None:
        if self._has_been_away():
            self._put_off_rescue()
        if time.monotonic() >= self.rescue_after:
            rescue_expired(self.context)

    def _has_been_away(self) -> bool:
        """Say whether a long time has passed since the last call. The wall clock runs on while a machine sleeps."""
        before, self.looked_at = self.looked_at, time.time()
        longest_gap = BEAT_SECONDS + (self.context.settings.lease_seconds / 2)
        return before is not None and self.looked_at - before > longest_gap

    def _put_off_rescue(self) -> None:
        """Give holders a whole lease from the next beat to catch up, after an outage in which nobody could renew."""
        self.rescue_after = time.monotonic() + BEAT_SECONDS + self.context.settings.lease_seconds


def _report(chore: str, error: Exception) -> None:
    if isinstance(error, Unavailable):
        log.warning(error.detail, chore=chore, cause=str(error.__cause__ or ""))
    else:
        log.error("chore failed", chore=chore, exc_info=error)


def run_heartbeat(settings: Settings, worker: str, contact: BrokerContact) -> None:
    stopping = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    heartbeat = Heartbeat(Context.open(settings), worker, contact.is_recent)
    threading.Thread(target=WebhookSender(heartbeat.context).run, name="webhooks", daemon=True).start()
    while not stopping.is_set():
        heartbeat.tick()
        stopping.wait(BEAT_SECONDS)
    with suppress(Unavailable):
        sign_off(heartbeat.context.database, worker)
