"""Which workers are alive, and how many messages they need."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import bindparam, delete, func, insert, select, update

from services.core.errors import Unavailable
from services.jobs.context import Context
from services.jobs.job import Queue
from services.jobs.scheduling.turns import Turns
from services.storage.database import AnyRow, Database, Now
from services.storage.tables import shards, workers

SILENCE_SECONDS = 10
QUICK_SLOTS = 1
ALIVE = workers.c.heartbeat_at > Now() - SILENCE_SECONDS
LIVE_WORKERS = select(workers).where(ALIVE).order_by(workers.c.name)
BUSY_SLOTS = (
    select(shards.c.queue, func.count(shards.c.thread.distinct()).label("slots"))
    .where(shards.c.lease_expires_at > Now(), shards.c.worker == bindparam("worker"))
    .group_by(shards.c.queue)
)


def live_workers(database: Database) -> Sequence[AnyRow]:
    with database.reading() as connection:
        return connection.execute(LIVE_WORKERS).all()


def beat(database: Database, name: str, slots: int) -> None:
    with database.writing() as connection:
        if not connection.execute(update(workers).where(workers.c.name == name).values(heartbeat_at=Now())).rowcount:
            connection.execute(delete(workers).where(~ALIVE))
            connection.execute(insert(workers).values(name=name, slots=slots, started_at=Now(), heartbeat_at=Now()))


def sign_off(database: Database, name: str) -> None:
    with database.writing() as connection:
        connection.execute(delete(workers).where(workers.c.name == name))


def wake_workers(context: Context, waiting: Counter[Queue]) -> None:
    """One message for each waiting shard, or for each live slot if those are fewer."""
    slots = 1
    if waiting.total() > 1:
        with suppress(Unavailable):  # the jobs are committed, so the caller must hear that they are
            slots = max(1, sum(worker.slots for worker in live_workers(context.database)))
    for queue, count in waiting.items():
        context.publisher.wake(queue, min(count, slots))


def wake_idle_slots(context: Context, name: str) -> None:
    """Makes up for lost messages, and brings a new worker into jobs that are already running."""
    with context.database.reading() as connection:
        busy = {row.queue: row.slots for row in connection.execute(BUSY_SLOTS, {"worker": name})}
        waiting = [queue for queue in Queue if Turns(queue).next_owner(connection) is not None]
    idle_main = context.settings.concurrency - busy.get(Queue.MAIN, 0)
    idle_quick = QUICK_SLOTS - busy.get(Queue.QUICK, 0)
    if Queue.MAIN in waiting:
        context.publisher.wake(Queue.MAIN, idle_main)
    if Queue.QUICK in waiting:
        context.publisher.wake(Queue.QUICK, idle_quick + (0 if Queue.MAIN in waiting else idle_main))
