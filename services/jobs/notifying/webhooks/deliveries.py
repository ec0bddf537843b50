"""A delivery is one event on its way to one URL. It holds its own body, so it outlives its job."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, delete, func, insert, select, update

from services.core.errors import WrongState
from services.jobs.context import Context
from services.jobs.job import new_id
from services.jobs.notifying.feed import event_fields
from services.jobs.notifying.webhooks.hosts import origin_of
from services.jobs.notifying.webhooks.keyring import current_secret
from services.storage.database import AnyRow, Database, Now
from services.storage.tables import deliveries

ROWS_PER_SWEEP = 1000

SHOWN_DELIVERY = [
    column.label(f"delivery_{column.name}")
    for column in deliveries.c["id", "state", "attempts", "due_at", "last_error"]
]
UNWANTED = (
    select(deliveries.c.id)
    .where(deliveries.c.job_id.is_(None), deliveries.c.batch_id.is_(None), deliveries.c.due_at.is_(None))
    .limit(ROWS_PER_SWEEP)
)


class Notice(NamedTuple):
    url: str
    event: Mapping[str, Any]
    """Its row."""
    is_job_deleted: bool


def queue_deliveries(connection: Connection, notices: Iterable[Notice]) -> None:
    connection.execute(insert(deliveries), [_row(notice) for notice in notices])


def _row(notice: Notice) -> dict[str, Any]:
    event, fields = notice.event, event_fields(notice.event)
    return {
        "id": new_id(),
        "owner": event["owner"],
        "job_id": None if notice.is_job_deleted else event["job_id"],
        "batch_id": None if event["job_id"] else event["batch_id"],
        "url": notice.url,
        "origin": origin_of(notice.url),
        "body": json.dumps({"type": fields["type"], "timestamp": fields["created_at"], "data": fields}),
        "state": "pending",
        "attempts": 0,
        "due_at": event["created_at"],
    }


def is_latest_delivery(reference: str, subjects: Table) -> ColumnElement[bool]:
    """Join `jobs` or `batches` to the delivery of its latest ending. Work that is resumed ends more than once."""
    others = deliveries.alias()
    latest = select(func.max(others.c.id)).where(others.c[reference] == subjects.c.id, subjects.c.webhook.is_not(None))
    return deliveries.c.id == latest.correlate(subjects).scalar_subquery()


def redeliver(database: Database, owner: str, subject: AnyRow) -> None:
    """Send the latest delivery of a job or a batch again, with a full set of retries. The row needs SHOWN_DELIVERY."""
    if subject.webhook is None:
        raise WrongState("It was submitted with no webhook. Read its ending from GET /v1/events.")
    if subject.delivery_id is None:
        raise WrongState("It has not ended yet, so nothing has been sent to its webhook. Wait until it is done.")
    current_secret(database, owner)  # a key that has adopted the job signs for it now, and may have no secret yet
    again = update(deliveries).where(deliveries.c.id == subject.delivery_id)
    with database.writing() as connection:
        connection.execute(again.values(owner=owner, state="pending", failures=0, delay=0, due_at=Now()))


def sweep_deliveries(context: Context) -> None:
    """Delete the deliveries that are over, and that no job or batch is left to show."""
    with context.database.reading() as connection:
        unwanted = connection.scalars(UNWANTED).all()
    if unwanted:
        context.database.free_rows(delete(deliveries).where(deliveries.c.id.in_(unwanted)))
