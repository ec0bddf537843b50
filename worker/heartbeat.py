"""A worker's chores: it says that it is alive, rescues expired leases, wakes its idle slots and frees old results."""

import signal
import threading
import time
from contextlib import suppress

from services.context import Context
from services.errors import Unavailable
from services.jobs.rescue import rescue_expired
from services.jobs.sweep import sweep_results
from services.jobs.workers import beat, sign_off, wake_idle_slots
from services.logs import log
from services.settings import Settings

BEAT_SECONDS = 1.0


class Heartbeat:
    def __init__(self, context: Context, worker: str) -> None:
        self.context, self.worker = context, worker
        self.rescue_after = 0.0
        self.is_cut_off = False

    def tick(self) -> None:
        try:
            self._do_chores()
        except Unavailable as outage:
            if not self.is_cut_off:
                log.warning("the database is not answering", cause=str(outage.__cause__))
            self.is_cut_off = True
            # Nobody could renew meanwhile. An outage is no shard's failure, so holders get a whole lease to catch up.
            self.rescue_after = time.monotonic() + BEAT_SECONDS + self.context.settings.lease_seconds
        else:
            self.is_cut_off = False

    def _do_chores(self) -> None:
        sweep_results(self.context)  # first, since it is the cure for a full disk
        beat(self.context.database, self.worker, self.context.settings.concurrency)
        if time.monotonic() >= self.rescue_after:
            rescue_expired(self.context)
        wake_idle_slots(self.context, self.worker)


def run_heartbeat(settings: Settings, worker: str) -> None:
    stopping = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    heartbeat = Heartbeat(Context.open(settings), worker)
    while not stopping.is_set():
        heartbeat.tick()
        stopping.wait(BEAT_SECONDS)
    with suppress(Unavailable):
        sign_off(heartbeat.context.database, worker)
