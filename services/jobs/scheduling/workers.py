"""Which workers are alive, what their slots are running, and how many messages they need."""

import hashlib
import socket
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, select, update

from services.core.errors import Unavailable
from services.jobs.context import Context
from services.jobs.job import IS_COMPUTING, Queue, is_due
from services.storage.database import AnyRow, Database, Now
from services.storage.tables import jobs, shards, workers

SILENCE_SECONDS = 10
QUICK_SLOTS = 1
LONGEST_QUICK_SECONDS = 0.5

_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")  # containers have host names of their own, but share this
THIS_MACHINE = hashlib.sha256(
    _BOOT_ID.read_bytes() if _BOOT_ID.exists() else socket.gethostname().encode()
).hexdigest()[:12]

ALIVE = workers.c.heartbeat_at > Now() - SILENCE_SECONDS
LIVE_WORKERS = select(workers).where(ALIVE).order_by(workers.c.name)
IS_RUNNING = (
    (shards.c.lease_expires_at > Now())
    & IS_COMPUTING
    & shards.c.worker.in_(select(workers.c.name).where(ALIVE).correlate(None))
)
"""A condition on `shards`: that a live worker is computing one."""

_SLOT = shards.c["worker", "queue", "thread"]
_BUSY = select(*_SLOT).where(IS_RUNNING).distinct().subquery()
_BUSY_SLOTS = select(func.count()).select_from(_BUSY)
BUSY_SLOTS = _BUSY_SLOTS.where(_BUSY.c.queue == bindparam("queue"), _BUSY.c.worker == bindparam("worker"))
CAPACITY = select(
    func.count(workers.c.name).label("workers"),
    func.coalesce(func.sum(workers.c.slots), 0).label("slots"),
    _BUSY_SLOTS.where(_BUSY.c.queue == Queue.MAIN).label("busy_slots"),
).where(ALIVE)
HAS_WAITING_WORK = select(exists().where(is_due(jobs, bindparam("queue"))))
LEAST_URGENT_RUNNING = (
    select(jobs.c.owner, func.min(jobs.c.priority).label("priority"))
    .join_from(shards, jobs, jobs.c.result_id == shards.c.result_id)
    .where(IS_RUNNING, shards.c.queue == Queue.MAIN, jobs.c.owner.in_(bindparam("owners", expanding=True)))
    .group_by(jobs.c.owner)
)
RUNNING_SHARDS = (
    select(*_SLOT, jobs.c.owner, jobs.c.id, shards.c.number, (Now() - shards.c.running_since).label("seconds"))
    .join_from(shards, jobs, jobs.c.result_id == shards.c.result_id)
    .where(IS_RUNNING)
    .order_by(*_SLOT, jobs.c.number.desc())
)


class Slot(NamedTuple):
    worker: str
    queue: Queue
    thread: int = 0
    """Tells one of a worker's slots from the others."""
    machine: str = THIS_MACHINE


def running_shards(database: Database) -> list[AnyRow]:
    """List what each busy slot is computing. Of tiny shards that were claimed together, the first stands for all."""
    with database.reading() as connection:
        return list({(row.worker, row.queue, row.thread): row for row in connection.execute(RUNNING_SHARDS)}.values())


def is_any_slot_idle(connection: Connection) -> bool:
    capacity = connection.execute(CAPACITY).one()
    return bool(capacity.busy_slots < capacity.slots)


def least_urgent_running(connection: Connection, owners: Collection[str]) -> Sequence[AnyRow]:
    """Give the `owner` and the lowest `priority` that a main slot is computing, for each of these keys that has any."""
    return connection.execute(LEAST_URGENT_RUNNING, {"owners": list(owners)}).all()


def live_workers(database: Database) -> Sequence[AnyRow]:
    with database.reading() as connection:
        return connection.execute(LIVE_WORKERS).all()


def beat(database: Database, name: str, slots: int, machine: str = THIS_MACHINE) -> None:
    worker = {"name": name, "slots": slots, "machine": machine}
    with database.writing() as connection:
        if not connection.execute(update(workers).where(workers.c.name == name).values(heartbeat_at=Now())).rowcount:
            connection.execute(delete(workers).where(~ALIVE))
            connection.execute(insert(workers).values(worker | {"started_at": Now(), "heartbeat_at": Now()}))


def sign_off(database: Database, name: str) -> None:
    with database.writing() as connection:
        connection.execute(delete(workers).where(workers.c.name == name))


def wake_workers(context: Context, waiting: Counter[Queue]) -> None:
    """Send one message for each waiting shard, or for each live slot if those are fewer."""
    slots = 1
    if waiting.total() > 1:
        with suppress(Unavailable):  # the jobs are committed, so the caller must hear that they are
            slots = max(1, sum(worker.slots for worker in live_workers(context.database)))
    for queue, count in waiting.items():
        context.publisher.wake(queue, min(count, slots))


def wake_idle_slots(context: Context, name: str) -> None:
    """Send a message for each of this worker's idle slots, if work is waiting.

    That makes up for lost messages, and brings a new worker into jobs that are already running.
    """
    with context.database.reading() as connection:
        waiting = [queue for queue in Queue if connection.scalar(HAS_WAITING_WORK, {"queue": queue})]
        if not waiting:
            return
        busy = {queue: connection.execute(BUSY_SLOTS, {"queue": queue, "worker": name}).scalar_one() for queue in Queue}
    idle_main = context.settings.concurrency - busy[Queue.MAIN]
    idle_quick = QUICK_SLOTS - busy[Queue.QUICK]
    if Queue.MAIN in waiting:
        context.publisher.wake(Queue.MAIN, idle_main)
    if Queue.QUICK in waiting:
        context.publisher.wake(Queue.QUICK, idle_quick + (0 if Queue.MAIN in waiting else idle_main))
