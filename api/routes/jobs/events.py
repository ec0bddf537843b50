"""Hearing when work is done: the feed of events, and the secret that signs webhooks."""

from datetime import datetime

from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field, field_validator

from api.framework.routing import Routes
from api.framework.state import context, owner
from api.routes.jobs.submission import LONGEST_WAIT, WAIT_HEADERS, WaitQuery
from services.jobs.notifying import feed
from services.jobs.notifying.events import EventType
from services.jobs.notifying.long_polls import Awaited, Waiter
from services.kinds.kind import Json

routes = Routes("Events")

MOST_DIGITS = 18


class EventsQuery(WaitQuery):
    wait: float | None = Field(
        default=None, ge=0, le=LONGEST_WAIT, description="Hold the reply until there is an event, or for so long."
    )
    after: str | None = Field(
        default=None, description="A reply's `cursor`, or `now`. Without it, the feed begins at its oldest event."
    )
    limit: int = Field(default=100, ge=1, le=1000)

    @field_validator("after")
    @classmethod
    def _is_a_cursor(cls, after: str) -> str:
        if after != "now" and not (after.isascii() and after.isdecimal() and len(after) <= MOST_DIGITS):
            raise ValueError("it should be the `cursor` of an earlier reply, or `now`")
        return after


class Event(BaseModel):
    id: int = Field(description="Each key's events are numbered from 1, with no gaps.")
    type: EventType
    job_id: str | None
    batch_id: str | None
    created_at: datetime


class EventPage(BaseModel):
    events: list[Event]
    cursor: str = Field(description="The `after` of the next request: the id of the last event so far, as text.")


class WebhookSecret(BaseModel):
    secret: str


@routes.get("/v1/events", reply=EventPage, headers=WAIT_HEADERS, example="limit=10")
def list_events(query: EventsQuery) -> Json:
    """Read the endings of your jobs and batches, oldest first."""
    database = context().database
    page, cursor = feed.read_events(database, owner(), _position(query.after), query.limit)
    if not page and query.seconds:
        query.hold(Waiter(Awaited.EVENT, owner(), after=cursor))
        page, cursor = feed.read_events(database, owner(), cursor, query.limit)
    return {"events": [feed.event_fields(event._mapping) for event in page], "cursor": str(cursor)}


def _position(after: str | None) -> int | None:
    if after == "now":
        return feed.last_events(context().database, [owner()])[owner()]
    return None if after is None else int(after)


@routes.get("/v1/webhooks/secret", reply=WebhookSecret)
def get_webhook_secret() -> ResponseReturnValue:
    """Read the secret that signs your webhooks."""
    return {"secret": feed.webhook_secret(context().database, owner())}, {"Cache-Control": "no-store"}
