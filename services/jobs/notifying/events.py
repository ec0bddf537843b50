"""Every ending of a job comes here, in its own transaction, to become an event and perhaps a webhook's delivery.

A key's events are numbered from its row in `feeds`, which stays locked until the commit. So they commit in the order of
their numbers, with no gaps, and a reader that has seen one has seen all before it.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import Connection, insert

from services.jobs.batches import counts_of, settle_batches
from services.jobs.notifying.feed import take_numbers
from services.jobs.notifying.webhooks.deliveries import Notice, queue_deliveries
from services.kinds.kind import Json
from services.kinds.registry import KINDS
from services.storage.database import AnyRow, notify_at_commit
from services.storage.tables import events, jobs

ENDED_JOB = jobs.c["id", "owner", "batch_id", "webhook", "kind", "label", "metadata", "base"]
"""What an ending needs to know of its job."""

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
    details: Json
    """The event's other fields."""
    was_unfinished: bool = True
    """False for a job that was done already, and is now deleted or found to be damaged."""


def ending_of(job: Any, event_type: EventType, was_unfinished: bool = True, **outcome: Any) -> Ending:
    """Describe how a job ended. `job` has the attributes of ENDED_JOB, and `outcome` is its `headline` or `error`."""
    details = {"kind": job.kind, "label": job.label, "metadata": job.metadata, **outcome}
    return Ending(event_type, job.id, job.owner, job.batch_id, job.webhook, details, was_unfinished)


def success_of(job: Any, problem: Any, summary: Json) -> Ending:
    """Describe a job that has succeeded."""
    return ending_of(job, EventType.JOB_SUCCEEDED, headline=headline_of(job, problem, summary))


def headline_of(job: Any, problem: Any, summary: Json) -> str:
    """Word the outcome as the job's reply will."""
    kind = KINDS[job.kind]
    return kind.wording.headline(problem, kind.result(problem, summary, job.base))


def record_endings(connection: Connection, endings: Iterable[Ending]) -> None:
    """Write an event for each ending, and one for each batch that they complete.

    Call it only after the transaction has locked all its jobs and results: then a wait for a feed cannot deadlock.
    """
    by_owner = defaultdict(list)
    for ending in endings:
        by_owner[ending.owner].append(ending)
    for owner in sorted(by_owner):
        _append(connection, owner, by_owner[owner])
        if completed := _complete_batches(connection, by_owner[owner]):
            _append(connection, owner, completed)
        notify_at_commit(connection)


def _complete_batches(connection: Connection, endings: Sequence[Ending]) -> list[Ending]:
    """Settle the batches of these jobs, and describe those that were not done before."""
    done = settle_batches(connection, {ending.batch_id for ending in endings if ending.batch_id})
    were_unfinished = {ending.batch_id for ending in endings if ending.was_unfinished}
    return [_completion_of(batch) for batch in done if batch.id in were_unfinished]


def _completion_of(batch: AnyRow) -> Ending:
    details = {"label": batch.label, "metadata": batch.metadata, "counts": counts_of(batch)}
    return Ending(EventType.BATCH_DONE, None, batch.owner, batch.id, batch.webhook, details)


def _append(connection: Connection, owner: str, endings: Sequence[Ending]) -> None:
    numbers, now = take_numbers(connection, owner, len(endings))
    rows, notices = [], []
    for number, ending in zip(numbers, endings, strict=True):
        event = {
            "owner": owner,
            "number": number,
            "type": ending.type,
            "job_id": ending.job_id,
            "batch_id": ending.batch_id,
            "created_at": now,
            "details": ending.details,
        }
        rows.append(event)
        is_deleted = ending.type == EventType.JOB_DELETED
        if ending.webhook and (ending.was_unfinished or not is_deleted):  # tidying up is no news to a receiver
            notices.append(Notice(ending.webhook, event, is_deleted))
    connection.execute(INSERT_EVENTS, rows)
    if notices:
        queue_deliveries(connection, notices)
