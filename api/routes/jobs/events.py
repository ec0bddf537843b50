"""Hearing when work is done: the feed of events, and the secret that signs webhooks."""

import time
from datetime import datetime
from functools import partial

from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field, field_validator

from api.framework.routing import Routes
from api.framework.state import context, owner
from api.routes.jobs.replies import JobError
from api.routes.jobs.submission import LONGEST_WAIT, WAIT_HEADERS, PageSize, WaitQuery, hold
from services.jobs.notifying import feed
from services.jobs.notifying.events import EventType
from services.jobs.notifying.long_polls import Awaited, Waiter
from services.jobs.notifying.webhooks import keyring
from services.kinds.kind import Json

routes = Routes("Events")

NOT_STORED = {"Cache-Control": "no-store"}


class EventsQuery(WaitQuery):
    wait: float | None = Field(
        default=None, ge=0, le=LONGEST_WAIT, description="Hold the reply until there is an event, or for so long."
    )
    after: str | None = Field(
        default=None, description="A reply's `cursor`, or `now`. Without it, the feed begins at its oldest event."
    )
    type: list[EventType] | None = Field(default=None, description="Only these types. Repeat it for several.")
    limit: PageSize = 100

    @field_validator("after")
    @classmethod
    def _is_a_cursor(cls, after: str) -> str:
        if after != "now":
            feed.Cursor.parse(after)
        return after


class Event(BaseModel):
    id: int = Field(description="Each key's events are numbered from 1, with no gaps.")
    type: EventType
    job_id: str | None
    batch_id: str | None
    created_at: datetime
    kind: str | None = Field(description="Null for a batch, and in an event stored by release 1.1.")
    label: str | None
    metadata: dict[str, str]
    headline: str | None = Field(description="In `job.succeeded`.")
    error: JobError | None = Field(description="In `job.failed`.")
    counts: dict[str, int] | None = Field(description="In `batch.done`: the batch's jobs in each state.")
    cursor: str = Field(description="The `after` that leads on from this event.")


class EventPage(BaseModel):
    events: list[Event]
    cursor: str = Field(description="The `after` of the next request.")


class WebhookSecret(BaseModel):
    secret: str


@routes.get("/v1/events", reply=EventPage, headers=WAIT_HEADERS, example="limit=10")
def list_events(query: EventsQuery) -> Json:
    """Read the endings of your jobs and batches, oldest first."""
    deadline = time.monotonic() + query.seconds
    read_after = partial(feed.read_events, context().database, owner(), limit=query.limit, types=query.type or ())
    page, cursor = read_after(_position(query.after))
    while not page and (seconds_left := deadline - time.monotonic()) > 0:
        seen = cursor
        hold(Waiter(Awaited.EVENT, owner(), after=seen.number), seconds_left)
        page, cursor = read_after(seen)
        if cursor == seen:  # the wait was not ended by an event of another type
            break
    return {"events": [feed.event_fields(event._mapping) for event in page], "cursor": str(cursor)}


def _position(after: str | None) -> feed.Cursor | None:
    if after == "now":
        return feed.end_of_feed(context().database, owner())
    return None if after is None else feed.Cursor.parse(after)


@routes.get("/v1/webhooks/secret", reply=WebhookSecret)
def get_webhook_secret() -> ResponseReturnValue:
    """Read the secret that signs your webhooks."""
    return {"secret": keyring.current_secret(context().database, owner())}, NOT_STORED


@routes.post("/v1/webhooks/secret/rotate", reply=WebhookSecret)
def rotate_webhook_secret() -> ResponseReturnValue:
    """Replace the secret that signs your webhooks.

    For a day, each delivery is signed with the old secret too.
    """
    return {"secret": keyring.rotate_secret(context().database, owner())}, NOT_STORED
