"""Sends webhooks. Each attempt has a thread of its own, so a slow receiver holds up nothing but its own deliveries."""

import threading
import time
from collections import Counter
from contextlib import suppress
from queue import Empty, SimpleQueue

from services.core.errors import Unavailable
from services.core.logs import log
from services.jobs.context import Context
from services.jobs.notifying.webhooks import attempts
from services.jobs.notifying.webhooks.attempts import Attempt, Outcome
from services.jobs.notifying.webhooks.posting import post

POLL_SECONDS = 0.25
PAUSE_AFTER_FAULT_SECONDS = 5
MOST_TO_A_URL = 8
MOST_TO_AN_ORIGIN = 32
MOST_AT_ONCE = 192  # each takes four of the usual 1,024 open files


class WebhookSender:
    """Only the thread that calls `step` touches the database, so it needs one connection."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.under_way: list[Attempt] = []
        self._outcomes: SimpleQueue[Outcome] = SimpleQueue()

    def run(self) -> None:
        while True:
            try:
                self.step()
            except Unavailable:  # the heartbeat reports it
                time.sleep(POLL_SECONDS)
            except Exception:
                log.exception("sending webhooks failed")
                time.sleep(PAUSE_AFTER_FAULT_SECONDS)

    def step(self) -> None:
        """Begin what is due, then record what ends within a moment. An outcome that is lost only causes a repeat."""
        self._begin_due_attempts()
        with suppress(Empty):
            self._record(self._outcomes.get(timeout=POLL_SECONDS))
            for _ in range(min(self._outcomes.qsize(), MOST_TO_AN_ORIGIN)):
                self._record(self._outcomes.get_nowait())

    def _begin_due_attempts(self) -> None:
        """Give each key one turn, starting with the key that has the fewest attempts open."""
        database = self.context.database
        open_counts = Counter(attempt.owner for attempt in self.under_way)
        for owner in sorted(attempts.owners_with_due_deliveries(database), key=open_counts.__getitem__):
            if chosen := self._choose(owner):
                for attempt in attempts.begin_attempts(database, owner, chosen):
                    threading.Thread(target=self._send, args=[attempt], name="webhook", daemon=True).start()
                    self.under_way.append(attempt)

    def _choose(self, owner: str) -> list[str]:
        """Return the ids of the key's due deliveries for which there is room. Each key's limits are its own."""
        own = [attempt for attempt in self.under_way if attempt.owner == owner]
        by_url = Counter(attempt.url for attempt in own)
        by_origin = Counter(attempt.origin for attempt in own)
        full_urls = [url for url, count in by_url.items() if count >= MOST_TO_A_URL]
        full_origins = [origin for origin, count in by_origin.items() if count >= MOST_TO_AN_ORIGIN]
        chosen = []
        for due in attempts.find_due(self.context.database, owner, full_urls, full_origins, self._room_for(len(own))):
            if by_url[due.url] < MOST_TO_A_URL and by_origin[due.origin] < MOST_TO_AN_ORIGIN:
                by_url[due.url] += 1
                by_origin[due.origin] += 1
                chosen.append(due.id)
        return chosen

    def _room_for(self, open_count: int) -> int:
        """Count the attempts that a key may add. It leaves as many places free as it holds, but may always have one."""
        free = MOST_AT_ONCE - len(self.under_way)
        return max((free - open_count) // 2, 0 if open_count else 1)

    def _send(self, attempt: Attempt) -> None:
        self._outcomes.put(post(attempt, self.context.settings))

    def _record(self, outcome: Outcome) -> None:
        self.under_way.remove(outcome.attempt)
        with self.context.database.writing() as connection:
            attempts.record_outcome(connection, outcome)
