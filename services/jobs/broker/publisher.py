"""Sends "run shards of this queue", from a thread of its own, so that a sick broker delays nobody."""

import threading
from collections import Counter
from typing import Any

from services.core.logs import log
from services.core.settings import Settings
from services.jobs.broker.celery_app import RUN_SHARDS, celery_app

ENOUGH_WAITING = 50
"""No message is sent to a queue that holds this many. Tasks replace theirs, so on a busy queue they would pile up."""


class Publisher:
    def __init__(self, settings: Settings) -> None:
        self._app = celery_app(settings)
        self._unsent: Counter[str] = Counter()
        self._last_counts: Counter[str] = Counter()
        self._has_unsent = threading.Condition()
        self._sender: threading.Thread | None = None
        self._is_failing = False

    def wake(self, queue: str, slots: int = 1) -> None:
        """Arrange to send a message to the queue for each of `slots`, and return at once."""
        if slots <= 0:
            return
        with self._has_unsent:
            self._unsent[queue] += slots
            self._has_unsent.notify()
            if self._sender is None:
                self._sender = threading.Thread(target=self._keep_sending, name="publisher", daemon=True)
                self._sender.start()

    def _keep_sending(self) -> None:
        while True:
            with self._has_unsent:
                self._has_unsent.wait_for(lambda: self._unsent)
                messages, self._unsent = self._unsent, Counter()
            self._send(messages)

    def _send(self, messages: Counter[str]) -> None:
        try:
            for queue, count in messages.items():
                self._send_unless_enough(str(queue), count)
        except Exception as error:  # dropping them is safe: idle workers send their own each second
            if not self._is_failing:
                log.warning("the broker is not taking messages", cause=str(error))
            self._is_failing = True
        else:
            self._is_failing = False

    def _send_unless_enough(self, queue: str, count: int) -> None:
        """Send the messages, and only then count the queue's, so that the count does not delay a waiting job."""
        with self._app.producer_or_acquire() as producer:
            if self._last_counts[queue] < ENOUGH_WAITING or _count_waiting(producer, queue) < ENOUGH_WAITING:
                for _ in range(count):
                    self._app.send_task(RUN_SHARDS, args=[queue], queue=queue, ignore_result=True, producer=producer)
                self._last_counts[queue] = _count_waiting(producer, queue)


def _count_waiting(producer: Any, queue: str) -> int:
    return int(producer.channel.queue_declare(queue).message_count)
