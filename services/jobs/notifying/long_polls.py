"""Holds long polls. One thread asks the database about all of them, so a hundred cost little more than one."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto

from services.core.errors import Unavailable
from services.jobs.notifying.feed import last_events
from services.jobs.querying.queries import unfinished_among
from services.storage.database import Database

POLL_SECONDS = 0.2  # only for a notice that was missed
RECONNECT_SECONDS = 1


class Awaited(Enum):
    JOB = auto()
    BATCH = auto()
    EVENT = auto()


@dataclass(eq=False)
class Waiter:
    awaited: Awaited
    id: str
    """Of the job or the batch, or the owner of the feed."""
    after: int = 0
    """The last event that it has seen."""
    released: threading.Event = field(default_factory=threading.Event)


class WaitingRoom:
    """Releases each long poll when its work is done. It looks when one arrives, and when any job ends."""

    def __init__(self, database: Database, seats: int) -> None:
        self.database, self.seats = database, seats
        self._waiters: set[Waiter] = set()
        self._arrival = threading.Condition()
        self._should_look = threading.Event()
        self._threads: dict[str, threading.Thread] = {}

    def wait(self, waiter: Waiter, seconds: float) -> None:
        """Block until the awaited work is done or gone, or the time is up.

        A full room returns at once, to keep threads free.
        """
        with self._arrival:
            if seconds <= 0 or len(self._waiters) >= self.seats:
                return
            self._waiters.add(waiter)
            self._arrival.notify_all()
            self._start_threads()
        self._should_look.set()
        waiter.released.wait(seconds)
        with self._arrival:
            self._waiters.remove(waiter)

    def close(self) -> None:
        """Send everyone their reply now, as the process is stopping."""
        with self._arrival:
            self.seats = 0
            for waiter in self._waiters:
                waiter.released.set()

    def _start_threads(self) -> None:
        for name, work in (("waiting-room", self._watch), ("listener", self._listen)):
            if not (name in self._threads and self._threads[name].is_alive()):
                self._threads[name] = threading.Thread(target=work, name=name, daemon=True)
                self._threads[name].start()

    def _await_waiters(self) -> list[Waiter]:
        with self._arrival:
            self._arrival.wait_for(lambda: self._waiters)
            return list(self._waiters)

    def _listen(self) -> None:
        while self._await_waiters():
            self.database.listen(self._should_look.set)
            time.sleep(RECONNECT_SECONDS)

    def _watch(self) -> None:
        while True:
            self._should_look.wait(POLL_SECONDS)
            self._should_look.clear()
            waiters = self._await_waiters()
            began = time.thread_time()
            with suppress(Unavailable):
                self._release_finished(waiters)
            # However fast jobs end, looking takes at most half of this process's time.
            time.sleep(time.thread_time() - began)

    def _release_finished(self, waiters: Sequence[Waiter]) -> None:
        ids = {awaited: {waiter.id for waiter in waiters if waiter.awaited is awaited} for awaited in Awaited}
        unfinished = unfinished_among(self.database, ids[Awaited.JOB], ids[Awaited.BATCH])
        last = last_events(self.database, ids[Awaited.EVENT])
        for waiter in waiters:
            is_for_event = waiter.awaited is Awaited.EVENT
            is_over = (last[waiter.id] > waiter.after) if is_for_event else (waiter.id not in unfinished)
            if is_over:
                waiter.released.set()
