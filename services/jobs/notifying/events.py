"""Every ending of a job comes here, in its own transaction, to become an event and perhaps a webhook's delivery.

A key's events are numbered from its row in `feeds`, which stays locked until the commit. So they commit in the order of
their numbers, with no gaps, and a reader that has seen one has seen all before it.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, insert, select

from services.jobs.job import HAS_UNFINISHED_JOBS, LockedJob
from services.jobs.notifying.feed import take_numbers
from services.jobs.notifying.webhooks.deliveries import Notice, queue_deliveries
from services.storage.database import NOW, notify_at_commit
from services.storage.tables import batches, events, jobs

ENDED_JOB = jobs.c["id", "owner", "batch_id", "webhook"]
"""The columns that an Ending takes after its type."""

DONE_BATCHES = (
    select(batches.c.id, batches.c.webhook)
    .where(batches.c.id.in_(bindparam("ids", expanding=True)), ~HAS_UNFINISHED_JOBS)
    .order_by(batches.c.id)
)
INSERT_EVENTS = insert(events)


class EventType(StrEnum):
    JOB_SUCCEEDED = "job.succeeded"
    JOB_FAILED = "job.failed"
    JOB_CANCELLED = "job.cancelled"
    JOB_DELETED = "job.deleted"
    BATCH_DONE = "batch.done"


class Ending(NamedTuple):
    type: EventType
    job_id: str | None
    owner: str
    batch_id: str | None
    webhook: str | None
    was_unfinished: bool = True
    """False for a job that was done already, and is now deleted or found to be damaged."""


def success_of(job: LockedJob) -> Ending:
    return Ending(EventType.JOB_SUCCEEDED, job.id, job.owner, job.batch_id, job.webhook)


def record_endings(connection: Connection, endings: Iterable[Ending], now: float | None = None) -> None:
    """Call it once, after the transaction has taken every other lock: then a wait for a feed cannot deadlock."""
    now = now or connection.execute(NOW).scalar_one()
    by_owner = defaultdict(list)
    for ending in endings:
        by_owner[ending.owner].append(ending)
    for owner in sorted(by_owner):
        _append(connection, owner, by_owner[owner], now)
        # Only under the feed's lock, or a batch's last two jobs could each see the other unfinished.
        if done := _done_batches(connection, owner, by_owner[owner]):
            _append(connection, owner, done, now)
        notify_at_commit(connection)


def _done_batches(connection: Connection, owner: str, endings: Sequence[Ending]) -> list[Ending]:
    batch_ids = {ending.batch_id for ending in endings if ending.batch_id and ending.was_unfinished}
    done = connection.execute(DONE_BATCHES, {"ids": list(batch_ids)}).all() if batch_ids else []
    return [Ending(EventType.BATCH_DONE, None, owner, batch.id, batch.webhook) for batch in done]


def _append(connection: Connection, owner: str, endings: Sequence[Ending], now: float) -> None:
    numbers = take_numbers(connection, owner, len(endings))
    rows, notices = [], []
    for number, ending in zip(numbers, endings, strict=True):
        event: dict[str, Any] = {"owner": owner, "number": number, "type": ending.type, "created_at": now}
        event |= {"job_id": ending.job_id, "batch_id": ending.batch_id}
        rows.append(event)
        is_deleted = ending.type == EventType.JOB_DELETED
        if ending.webhook and (ending.was_unfinished or not is_deleted):  # tidying up is no news to a receiver
            notices.append(Notice(ending.webhook, event, is_deleted))
    connection.execute(INSERT_EVENTS, rows)
    if notices:
        queue_deliveries(connection, notices)
