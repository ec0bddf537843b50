"""A Celery worker for one pool of slots."""

import mmap
import os
import threading
import warnings
from functools import cache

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


def run_pool(settings: Settings, slot: Slot, contact: BrokerContact) -> None:
    """Run a Celery worker for one pool of slots, until it is stopped.

    The quick pool is reserved for its own queue. The main pool helps with that queue when it has room.
    """
    app = celery_app(settings)
    stopping = mmap.mmap(-1, 1)  # shared with forked children, and has no lock for a killed one to keep

    @cache
    def context() -> Context:
        """Open the connections on first use, which is after the pool has forked."""
        return Context.open(settings)

    @cache
    def runner(thread: int) -> Runner:
        return Runner(context(), slot._replace(thread=thread), lambda: bool(stopping[0]))

    @app.task(name=RUN_SHARDS)
    def run_shards(queue: str) -> None:
        runner(threading.get_native_id()).run_for_a_while(Queue(queue))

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
