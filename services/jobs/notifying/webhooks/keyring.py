"""Stores the secrets that sign each key's webhooks."""

from sqlalchemy import Connection, select, update

from services.jobs.notifying.feed import lock_feed
from services.jobs.notifying.webhooks.signing import new_secret
from services.storage.database import Database, Now
from services.storage.tables import feeds

OVERLAP_SECONDS = 86_400
MOST_OLD_SECRETS = 10  # each adds a signature to every delivery


def current_secret(database: Database, owner: str) -> str:
    """Return the owner's secret, making it if there is none."""
    stored = select(feeds.c.webhook_secret).where(feeds.c.owner == owner)
    with database.reading() as connection:
        if secret := connection.scalar(stored):
            return str(secret)
    with database.writing() as connection:
        lock_feed(connection, owner)
        return str(connection.scalar(stored))


def signing_secrets(connection: Connection, owner: str) -> list[str]:
    """Return the owner's secret, then the old ones that still sign, newest first."""
    current, old = _read_secrets(connection, owner)
    return [current, *old]


def rotate_secret(database: Database, owner: str) -> str:
    """Return a new secret. The one that it replaces still signs for a day, even if another rotation follows."""
    with database.writing() as connection:
        now = lock_feed(connection, owner)
        current, old = _read_secrets(connection, owner)
        kept = [(current, now + OVERLAP_SECONDS), *old.items()][:MOST_OLD_SECRETS]
        return _replace_secret(connection, owner, dict(kept))


def revoke_secrets(connection: Connection, owner: str) -> None:
    """Replace the owner's secret with no overlap."""
    _replace_secret(connection, owner, {})


def _read_secrets(connection: Connection, owner: str) -> tuple[str, dict[str, float]]:
    stored = select(feeds.c.webhook_secret, feeds.c.old_secrets, Now()).where(feeds.c.owner == owner)
    current, old, now = connection.execute(stored).one()
    return current, {secret: until for secret, until in (old or {}).items() if until > now}


def _replace_secret(connection: Connection, owner: str, old_secrets: dict[str, float]) -> str:
    secret = new_secret()
    replacing = update(feeds).where(feeds.c.owner == owner)
    connection.execute(replacing.values(webhook_secret=secret, old_secrets=old_secrets))
    return secret
