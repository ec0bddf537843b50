"""Leases deliveries that are due, and records how each attempt went.

A lease only puts off the delivery's `due_at`, so if its worker dies it falls due again.
"""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, exists, select, update

from services.core.logs import log
from services.jobs.notifying.webhooks.keyring import signing_secrets
from services.storage.database import AnyRow, Database, Now
from services.storage.tables import deliveries, feeds

MINUTE, HOUR = 60, 3600
RETRY_SECONDS = (5, 30, 2 * MINUTE, 10 * MINUTE, 30 * MINUTE, HOUR, 2 * HOUR, 4 * HOUR, 8 * HOUR, 10 * HOUR)
"""The pause after each failed attempt."""
LONGEST_RETRY_AFTER_SECONDS = HOUR
REPLY_SECONDS = 20
LOST_SECONDS = REPLY_SECONDS + 5

IS_DUE = deliveries.c.due_at <= Now()
OWNERS_WITH_DUE = select(feeds.c.owner).where(exists().where(deliveries.c.owner == feeds.c.owner, IS_DUE))


class Attempt(NamedTuple):
    delivery_id: str
    number: int
    failures: int
    owner: str
    url: str
    origin: str
    body: str
    secrets: Sequence[str]


class Outcome(NamedTuple):
    attempt: Attempt
    error: str | None = None
    is_final: bool = False
    """The receiver has asked for no more attempts."""
    retry_after: float = 0
    """The seconds for which the receiver has asked to be left alone."""


def owners_with_due_deliveries(database: Database) -> Sequence[str]:
    with database.reading() as connection:
        return connection.scalars(OWNERS_WITH_DUE).all()


def find_due(
    database: Database, owner: str, not_urls: Collection[str], not_origins: Collection[str], most: int
) -> Sequence[AnyRow]:
    """List an owner's deliveries that are due, oldest first, but for those to the given receivers."""
    wanted = deliveries.c.owner == owner, deliveries.c.url.not_in(not_urls), deliveries.c.origin.not_in(not_origins)
    due = select(*deliveries.c["id", "url", "origin"]).where(IS_DUE, *wanted)
    with database.reading() as connection:
        return connection.execute(due.order_by(deliveries.c.due_at).limit(most)).all()


def begin_attempts(database: Database, owner: str, delivery_ids: Collection[str]) -> list[Attempt]:
    """Lease these due deliveries of one owner, and return those that no other worker leased first."""
    due = select(deliveries.c.id).where(deliveries.c.id.in_(delivery_ids), IS_DUE)
    unlocked = due.with_for_update(key_share=True, skip_locked=True).correlate(None)
    leasing = (
        update(deliveries)
        .where(deliveries.c.id.in_(unlocked))
        .values(attempts=deliveries.c.attempts + 1, **_due_in(LOST_SECONDS))
        .returning(*deliveries.c["id", "attempts", "failures", "owner", "url", "origin", "body"])
    )
    with database.writing() as connection:
        secrets = signing_secrets(connection, owner)
        return [Attempt._make((*leased, secrets)) for leased in connection.execute(leasing).all()]


def record_outcome(connection: Connection, outcome: Outcome) -> None:
    """Record how an attempt went. A success always counts, and a failure only if no later attempt has begun."""
    attempt = outcome.attempt
    this = update(deliveries).where(deliveries.c.id == attempt.delivery_id)
    if outcome.error is None:
        connection.execute(this.values(state="delivered", due_at=None, last_error=None))
        return
    following: dict[str, Any] = {"state": "failed", "due_at": None}
    if not outcome.is_final and attempt.failures < len(RETRY_SECONDS):
        asked = min(outcome.retry_after, LONGEST_RETRY_AFTER_SECONDS)
        following = _due_in(max(RETRY_SECONDS[attempt.failures], asked))
    still_ours = this.where(
        deliveries.c.state == "pending",
        deliveries.c.attempts == attempt.number,
        deliveries.c.delay > 0,  # a redelivery, which is due at once, takes the lease away
    )
    connection.execute(still_ours.values(failures=attempt.failures + 1, last_error=outcome.error, **following))
    log.warning("a webhook failed", origin=attempt.origin, attempt=attempt.number, cause=outcome.error)


def _due_in(seconds: float) -> dict[str, Any]:
    return {"due_at": Now() + seconds, "delay": seconds}
