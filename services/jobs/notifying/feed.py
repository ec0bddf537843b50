"""A key's feed: it numbers the key's events, reads them in order, and forgets the old ones."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, select, text

from services.core.errors import CursorExpired
from services.core.times import timestamp
from services.jobs.context import Context
from services.jobs.notifying.webhooks.signing import new_secret
from services.kinds.kind import Json
from services.storage.database import AnyRow, Database, Now
from services.storage.tables import events, feeds

EVENTS_PER_PRUNING = 10_000

# As text, since SQLAlchemy has a different upsert for each database, and compiles it afresh at every use.
TAKE_NUMBERS = text("""
    INSERT INTO feeds (owner, last_event, webhook_secret) VALUES (:owner, :count, :secret)
    ON CONFLICT (owner) DO UPDATE SET last_event = feeds.last_event + excluded.last_event
    RETURNING last_event
""")
LAST_EVENTS = select(feeds.c.owner, feeds.c.last_event).where(feeds.c.owner.in_(bindparam("owners", expanding=True)))


def take_numbers(connection: Connection, owner: str, count: int) -> range:
    """The numbers of the next events. It locks the feed, and makes it if there is none."""
    taking = {"owner": owner, "count": count, "secret": new_secret()}
    last: int = connection.execute(TAKE_NUMBERS, taking).scalar_one()
    return range(last - count + 1, last + 1)


def last_events(database: Database, owners: Collection[str]) -> dict[str, int]:
    last = dict.fromkeys(owners, 0)
    if owners:
        with database.reading() as connection:
            last.update((owner, number) for owner, number in connection.execute(LAST_EVENTS, {"owners": list(owners)}))
    return last


def read_events(database: Database, owner: str, after: int | None, limit: int) -> tuple[Sequence[AnyRow], int]:
    """A page, and the `after` of the next. With no `after`, it begins at the oldest event that is kept."""
    last = last_events(database, [owner])[owner]
    later = select(events).where(events.c.owner == owner, events.c.number > (after or 0))
    with database.reading() as connection:
        page = connection.execute(later.order_by(events.c.number).limit(limit)).all()
    if after is not None:
        following = page[0].number if page else last + 1
        if following != after + 1:
            cause = "Events after this cursor have been pruned" if after < last else "The feed has no such cursor"
            raise CursorExpired(f"{cause}. Read the feed with after=now, then catch up from GET /v1/jobs.")
    return page, page[-1].number if page else last


def webhook_secret(database: Database, owner: str) -> str:
    stored = select(feeds.c.webhook_secret).where(feeds.c.owner == owner)
    with database.reading() as connection:
        if secret := connection.scalar(stored):
            return str(secret)
    with database.writing() as connection:
        take_numbers(connection, owner, 0)
        return str(connection.scalar(stored))


def event_fields(event: Mapping[Any, Any]) -> Json:
    """As the feed and the webhooks show it."""
    subjects = {name: event[name] for name in ("type", "job_id", "batch_id")}
    return {"id": event["number"], **subjects, "created_at": timestamp(event["created_at"])}


def prune_events(context: Context) -> None:
    """Always the beginning of a feed, whatever the clock has done, so that a reader never meets a hole."""
    is_old = events.c.created_at < Now() - context.settings.event_keep_seconds
    columns = events.c["owner", "number"]
    old = select(*columns).where(is_old).order_by(events.c.created_at).limit(EVENTS_PER_PRUNING).subquery()
    with context.database.reading() as connection:
        ends = connection.execute(select(old.c.owner, func.max(old.c.number)).group_by(old.c.owner)).all()
    for owner, end in ends:
        context.database.free_rows(delete(events).where(events.c.owner == owner, events.c.number <= end))
