"""A Celery worker for one pool of slots."""

import mmap
import os
import threading
import warnings
from collections.abc import Callable

import billiard
from celery import signals
from celery.exceptions import SecurityWarning

from services.core.settings import Settings
from services.jobs.broker.celery_app import RUN_SHARDS, celery_app
from services.jobs.broker.liveness import BrokerContact
from services.jobs.context import Context
from services.jobs.job import Queue
from services.jobs.scheduling.workers import QUICK_SLOTS, Slot
from worker.runner import Runner

MAIN_NICENESS = 10  # long work yields the cores to the API and to quick jobs


class Runners:
    """Gives each thread of a process a runner. They share one context, which is opened after the pool has forked."""

    def __init__(self, settings: Settings, slot: Slot, is_stopping: Callable[[], bool]) -> None:
        self._settings, self._slot, self._is_stopping = settings, slot, is_stopping
        self._lock = threading.Lock()
        self._context: Context | None = None
        self._by_thread: dict[int, Runner] = {}

    def of_this_thread(self) -> Runner:
        thread = threading.get_native_id()
        with self._lock:
            if self._context is None:
                self._context = Context.open(self._settings)
            if thread not in self._by_thread:
                self._by_thread[thread] = Runner(self._context, self._slot._replace(thread=thread), self._is_stopping)
            return self._by_thread[thread]


def run_pool(settings: Settings, slot: Slot, contact: BrokerContact) -> None:
    """Run a Celery worker for one pool of slots, until it is stopped.

    The quick pool is reserved for its own queue. The main pool helps with that queue when it has room.
    """
    app = celery_app(settings)
    stopping = mmap.mmap(-1, 1)  # shared with forked children, and has no lock for a killed one to keep
    runners = Runners(settings, slot, lambda: bool(stopping[0]))

    @app.task(name=RUN_SHARDS)
    def run_shards(queue: str) -> None:
        runners.of_this_thread().run_for_a_while(Queue(queue))

    def stop_shards(**_: object) -> None:
        stopping[0] = 1

    signals.worker_shutting_down.connect(stop_shards, weak=False)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # any receiver makes Celery leave our logging alone
    warnings.simplefilter("ignore", SecurityWarning)  # it advises a --uid flag that we do not have
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Celery writes banners there, past the logs
    is_main = slot.queue == Queue.MAIN
    if is_main:
        os.nice(MAIN_NICENESS)
        contact.record_while_consuming(app)
    # On macOS billiard would spawn its children, which would have neither the task nor `stopping`.
    billiard.set_start_method("fork", force=True)
    app.set_current()
    app.Worker(
        hostname=f"{slot.queue}@{slot.worker}",
        queues=[queue.value for queue in Queue] if is_main else [slot.queue.value],
        concurrency=settings.concurrency if is_main else QUICK_SLOTS,
        pool_cls=app.conf.worker_pool,
        quiet=True,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    ).start()
