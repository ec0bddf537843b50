"""A key's feed: it numbers the key's events, reads them in order, and forgets the old ones."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, case, delete, func, select, text, update

from services.core.errors import CursorExpired
from services.core.times import timestamp
from services.jobs.context import Context
from services.jobs.notifying.webhooks.signing import new_secret
from services.jobs.querying.pages import first_page, stored_size
from services.kinds.kind import Json
from services.storage.database import AnyRow, Database, Now
from services.storage.tables import events, feeds

EVENTS_PER_PRUNING = 10_000
CURSOR = re.compile(r"([0-9]{1,18})(?:-([0-9a-f]{1,16}))?")
NO_DETAILS = dict.fromkeys(("kind", "label", "metadata", "headline", "error", "counts"))

OF_OWNER = feeds.c.owner == bindparam("key")
TAKE_NUMBERS = (
    update(feeds)
    .where(OF_OWNER)
    .values(last_event=feeds.c.last_event + bindparam("count"))
    .returning(feeds.c.last_event, Now())
)
# As text, since SQLAlchemy has a different upsert for each database.
CREATE_FEED = text(
    "INSERT INTO feeds (owner, last_event, webhook_secret) VALUES (:key, 0, :secret) ON CONFLICT DO NOTHING"
)
LAST_EVENTS = select(feeds.c.owner, feeds.c.last_event).where(feeds.c.owner.in_(bindparam("owners", expanding=True)))

_NUMBER = func.coalesce(bindparam("number", type_=events.c.number.type), feeds.c.last_event)
_CREATED_AT = select(events.c.created_at).where(events.c.owner == feeds.c.owner, events.c.number == _NUMBER)
FIND_EVENT = select(
    _NUMBER.label("number"),
    case((feeds.c.last_pruned == _NUMBER, feeds.c.last_pruned_created_at), else_=_CREATED_AT.scalar_subquery()),
    feeds.c.last_pruned,
).where(OF_OWNER)


class Cursor(NamedTuple):
    """The place after one event.

    A restored database gives out the same numbers again, so `stamp` tells the event by its time. A bare id has none.
    """

    number: int
    stamp: str | None = None

    @classmethod
    def after(cls, number: int, created_at: float) -> "Cursor":
        return cls(number, f"{round(created_at * 1000):x}" if number else None)

    @classmethod
    def parse(cls, cursor: str) -> "Cursor":
        if not (parts := CURSOR.fullmatch(cursor)):
            raise ValueError("it should be the `cursor` of an earlier reply, or `now`")
        return cls(int(parts[1]), parts[2])

    def __str__(self) -> str:
        return f"{self.number}-{self.stamp}" if self.stamp else str(self.number)


def take_numbers(connection: Connection, owner: str, count: int) -> tuple[range, float]:
    """Lock the feed, making it if there is none, and return the numbers of its next events and the time."""
    while not (taken := connection.execute(TAKE_NUMBERS, {"key": owner, "count": count}).first()):
        connection.execute(CREATE_FEED, {"key": owner, "secret": new_secret()})
    last, now = taken
    return range(last - count + 1, last + 1), now


def lock_feed(connection: Connection, owner: str) -> float:
    """Lock the feed until the commit, and return the time."""
    _, now = take_numbers(connection, owner, 0)
    return now


def last_events(database: Database, owners: Collection[str]) -> dict[str, int]:
    """Return the number of each owner's newest event, or 0."""
    last = dict.fromkeys(owners, 0)
    if owners:
        with database.reading() as connection:
            last.update((owner, number) for owner, number in connection.execute(LAST_EVENTS, {"owners": list(owners)}))
    return last


def end_of_feed(database: Database, owner: str) -> Cursor:
    """Return the cursor that follows the newest event."""
    with database.reading() as connection:
        last = connection.execute(FIND_EVENT, {"key": owner, "number": None}).first()
    return Cursor.after(*last[:2]) if last else Cursor(0)


def read_events(
    database: Database, owner: str, after: Cursor | None, limit: int, types: Collection[str] = ()
) -> tuple[Sequence[AnyRow], Cursor]:
    """Return a page of events, and the cursor of the next. With no `after`, it begins at the oldest that is kept."""
    end = end_of_feed(database, owner)
    wanted = [events.c.owner == owner, events.c.number > (after.number if after else 0)]
    if types:
        wanted.append(events.c.type.in_(types))
    sizes = select(events.c.number, stored_size(events.c.details)).where(*wanted, events.c.number <= end.number)
    with database.reading() as connection:
        fitting, has_more = first_page(connection.execute(sizes.order_by(events.c.number).limit(limit + 1)), limit)
        numbers = [event.number for event in fitting]
        chosen = select(events).where(events.c.owner == owner, events.c.number.in_(numbers))
        page = connection.execute(chosen.order_by(events.c.number)).all() if numbers else []
        if after:  # checked last, in case the feed was pruned meanwhile
            _require_place(connection, owner, after)
    if not has_more:
        return page, end
    return page, Cursor.after(page[-1].number, page[-1].created_at) if page else Cursor(numbers[-1])


def _require_place(connection: Connection, owner: str, cursor: Cursor) -> None:
    """Refuse a cursor from which a reader would miss events."""
    found = connection.execute(FIND_EVENT, {"key": owner, "number": cursor.number}).first()
    number, created_at, last_pruned = found or (0, 0, 0)
    if cursor.number < last_pruned:
        cause = "Events after this cursor have been pruned"
    elif created_at is None or cursor not in (Cursor(number), Cursor.after(number, created_at)):
        cause = "The feed has no such cursor, as happens after a restore"
    else:
        return
    raise CursorExpired(f"{cause}. Read the feed with after=now, then catch up from GET /v1/jobs.")


def event_fields(event: Mapping[Any, Any]) -> Json:
    """Return an event's row as the feed and the webhooks show it."""
    details = NO_DETAILS | (event["details"] or {})
    return {
        "id": event["number"],
        "type": event["type"],
        "job_id": event["job_id"],
        "batch_id": event["batch_id"],
        "created_at": timestamp(event["created_at"]),
        **details,
        "metadata": details["metadata"] or {},
        "cursor": str(Cursor.after(event["number"], event["created_at"])),
    }


def prune_events(context: Context) -> None:
    """Delete old events, always from the beginning of a feed, so that a reader never meets a hole."""
    is_old = events.c.created_at < Now() - context.settings.event_keep_seconds
    columns = events.c["owner", "number"]
    old = select(*columns).where(is_old).order_by(events.c.created_at).limit(EVENTS_PER_PRUNING).subquery()
    with context.database.reading() as connection:
        ends = connection.execute(select(old.c.owner, func.max(old.c.number)).group_by(old.c.owner)).all()
    for owner, end in ends:
        context.database.freeing(partial(_prune_through, owner, end))


def _prune_through(owner: str, number: int, connection: Connection) -> None:
    lock_feed(connection, owner)
    theirs = events.c.owner == owner
    created_at = connection.scalar(select(events.c.created_at).where(theirs, events.c.number == number))
    if created_at is not None:  # or another worker has pruned it
        connection.execute(delete(events).where(theirs, events.c.number <= number))
        marking = update(feeds).where(feeds.c.owner == owner)
        connection.execute(marking.values(last_pruned=number, last_pruned_created_at=created_at))
