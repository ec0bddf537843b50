"""Sends webhooks. Each attempt has a thread of its own, so a slow receiver holds up nothing but its own deliveries."""

import threading
import time
from collections import Counter
from contextlib import suppress
from queue import Empty, SimpleQueue

from services.core.errors import Unavailable
from services.core.logs import log
from services.jobs.context import Context
from services.jobs.notifying.webhooks.attempts import Attempt, Outcome, begin_attempts, find_due, record_outcome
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
        """Begins what is due, then records what ends within a moment. An outcome that is lost only causes a repeat."""
        while (chosen := self._choose()) and (attempts := begin_attempts(self.context.database, chosen)):
            for attempt in attempts:
                threading.Thread(target=self._send, args=[attempt], name="webhook", daemon=True).start()
                self.under_way.append(attempt)
        with suppress(Empty):
            self._record(self._outcomes.get(timeout=POLL_SECONDS))
            while True:
                self._record(self._outcomes.get_nowait())

    def _choose(self) -> list[str]:
        """The ids of due deliveries whose receivers have room."""
        by_url = Counter(attempt.url for attempt in self.under_way)
        by_origin = Counter(attempt.origin for attempt in self.under_way)
        full_urls = [url for url, count in by_url.items() if count >= MOST_TO_A_URL]
        full_origins = [origin for origin, count in by_origin.items() if count >= MOST_TO_AN_ORIGIN]
        chosen = []
        for due in find_due(self.context.database, full_urls, full_origins, MOST_AT_ONCE - len(self.under_way)):
            if by_url[due.url] < MOST_TO_A_URL and by_origin[due.origin] < MOST_TO_AN_ORIGIN:
                by_url[due.url] += 1
                by_origin[due.origin] += 1
                chosen.append(due.id)
        return chosen

    def _send(self, attempt: Attempt) -> None:
        self._outcomes.put(post(attempt, self.context.settings))

    def _record(self, outcome: Outcome) -> None:
        self.under_way.remove(outcome.attempt)
        with self.context.database.writing() as connection:
            record_outcome(connection, outcome)
