"""Takes deliveries that are due, and records how each attempt went.

Taking one only puts off its `due_at`, so if its worker dies it falls due again.
"""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, case, select, update

from services.core.logs import log
from services.storage.database import AnyRow, Database, Now
from services.storage.tables import deliveries, feeds

MINUTE, HOUR = 60, 3600
RETRY_SECONDS = (5, 30, 2 * MINUTE, 10 * MINUTE, 30 * MINUTE, HOUR, 2 * HOUR, 4 * HOUR, 8 * HOUR, 10 * HOUR)
"""The pause after each failed attempt."""
REPLY_SECONDS = 10
LOST_SECONDS = REPLY_SECONDS + 5

LONGEST_WAIT = case(
    {attempts: max(pause, LOST_SECONDS) for attempts, pause in enumerate((0, *RETRY_SECONDS))},
    value=deliveries.c.attempts,
    else_=LOST_SECONDS,
)
"""How far ahead a delivery's `due_at` can rightly be."""

IS_DUE = deliveries.c.due_at <= Now()
_SECRET = select(feeds.c.webhook_secret).where(feeds.c.owner == deliveries.c.owner).scalar_subquery()


class Attempt(NamedTuple):
    delivery_id: str
    number: int
    url: str
    origin: str
    body: str
    secret: str


class Outcome(NamedTuple):
    attempt: Attempt
    error: str | None = None
    is_final: bool = False
    """The receiver has asked for no more attempts."""


def find_due(
    database: Database, not_urls: Collection[str], not_origins: Collection[str], most: int
) -> Sequence[AnyRow]:
    wanted = IS_DUE, deliveries.c.url.not_in(not_urls), deliveries.c.origin.not_in(not_origins)
    oldest = select(*deliveries.c["id", "url", "origin"]).where(*wanted).order_by(deliveries.c.due_at).limit(most)
    with database.reading() as connection:
        return connection.execute(oldest).all()


def begin_attempts(database: Database, delivery_ids: Collection[str]) -> list[Attempt]:
    """Less any that another worker has taken first."""
    due = select(deliveries.c.id, deliveries.c.attempts + 1, *deliveries.c["url", "origin", "body"], _SECRET).where(
        IS_DUE
    )
    ours = due.where(deliveries.c.id.in_(delivery_ids)).with_for_update(key_share=True, skip_locked=True)
    with database.writing() as connection:
        taken = [Attempt._make(row) for row in connection.execute(ours).all()]
        taking = update(deliveries).where(deliveries.c.id.in_([attempt.delivery_id for attempt in taken]))
        connection.execute(taking.values(attempts=deliveries.c.attempts + 1, due_at=Now() + LOST_SECONDS))
    return taken


def record_outcome(connection: Connection, outcome: Outcome) -> None:
    """A success always counts. A failure counts only if no later attempt has begun."""
    attempt = outcome.attempt
    this = update(deliveries).where(deliveries.c.id == attempt.delivery_id)
    if outcome.error is None:
        connection.execute(this.values(state="delivered", due_at=None, last_error=None))
        return
    following: dict[str, Any] = {"state": "failed", "due_at": None}
    if not outcome.is_final and attempt.number <= len(RETRY_SECONDS):
        following = {"due_at": Now() + RETRY_SECONDS[attempt.number - 1]}
    still_ours = this.where(deliveries.c.state == "pending", deliveries.c.attempts == attempt.number)
    connection.execute(still_ours.values(last_error=outcome.error, **following))
    log.warning("a webhook failed", origin=attempt.origin, attempt=attempt.number, cause=outcome.error)
