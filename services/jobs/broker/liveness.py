"""Finds out whether a worker's slots can take work from the broker, so that one whose slots cannot is not counted."""

import ctypes
import time
from contextlib import suppress
from multiprocessing.sharedctypes import RawValue
from typing import Any

from celery import Celery, bootsteps

from services.jobs.job import Queue

CHECK_SECONDS = 1.0
SILENCE_SECONDS = 8.0


class BrokerContact:
    """Records when a pool of slots last reached the broker. Processes that are forked later share the record."""

    def __init__(self) -> None:
        self._reached_at = RawValue(ctypes.c_double, float("-inf"))  # it has no lock for a killed process to keep

    def record(self) -> None:
        self._reached_at.value = time.monotonic()

    def is_recent(self) -> bool:
        return bool(time.monotonic() - self._reached_at.value < SILENCE_SECONDS)

    def record_while_consuming(self, app: "Celery[Any]") -> None:
        """Have the app's worker record a contact each second, while it consumes and its broker answers."""
        contact = self

        class CheckBroker(bootsteps.StartStopStep):
            """Celery starts this step with its consumer, and stops it at any failure, even one that it retries."""

            requires = ("celery.worker.consumer.tasks:Tasks",)
            timer_entry: Any = None

            def start(self, consumer: Any) -> None:
                self.timer_entry = consumer.timer.call_repeatedly(CHECK_SECONDS, contact._check, [consumer])

            def stop(self, consumer: Any) -> None:
                if self.timer_entry:
                    self.timer_entry.cancel()

            shutdown = stop

        app.steps["consumer"].add(CheckBroker)

    def _check(self, consumer: Any) -> None:
        with suppress(Exception):  # the consumer meets the same failure, and logs it
            consumer.task_consumer.channel.queue_declare(Queue.MAIN.value)
            self.record()
