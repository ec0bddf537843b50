"""Creates, revokes and looks up API keys. Only a key's hash is stored, and a key is too random to need a slow one."""

import hashlib
import re
import secrets
import time
from collections.abc import Sequence
from functools import lru_cache

from sqlalchemy import bindparam, delete, insert, select, update

from services.core.errors import InvalidRequest, NotFound
from services.jobs.context import Context
from services.jobs.control import COUNT_UNFINISHED, cancel_jobs
from services.jobs.job import IS_UNFINISHED
from services.jobs.notifying.webhooks.keyring import revoke_secrets
from services.storage.database import AnyRow, Database, Now
from services.storage.tables import api_keys, batches, idempotency_keys, jobs

KEYLESS_OWNER = ""
CACHE_SECONDS = 0.1
"""An API caches a look-up this long. A change to the keys waits as long, so it holds everywhere once it returns."""
NAME = re.compile(r"[\w.@-]{1,64}")

OWNER = select(api_keys.c.name).where(api_keys.c.digest == bindparam("digest"), api_keys.c.revoked_at.is_(None))
ANY_KEY = select(api_keys.c.name).limit(1)


def create_key(database: Database, name: str, adopt: bool = False) -> str:
    """Store a new key under `name`, and return it.

    The name of a revoked key may be used again, and keeps its jobs. With `adopt`, the key also takes the jobs that
    were submitted with no key.
    """
    if not NAME.fullmatch(name):
        raise InvalidRequest("A key's name is 1 to 64 letters, digits or any of . _ @ -")
    key = f"bzl_{secrets.token_urlsafe(32)}"
    with database.writing() as connection:
        connection.execute(delete(api_keys).where(api_keys.c.name == name, api_keys.c.revoked_at.is_not(None)))
        if connection.scalar(ANY_KEY.where(api_keys.c.name == name)):
            raise InvalidRequest(f"A key named {name} exists. Revoke it first, or choose another name.")
        connection.execute(insert(api_keys).values(name=name, digest=_digest(key), created_at=Now()))
        if adopt:
            connection.execute(delete(idempotency_keys).where(idempotency_keys.c.owner == KEYLESS_OWNER))
            for table in (jobs, batches):
                connection.execute(update(table).where(table.c.owner == KEYLESS_OWNER).values(owner=name))
    time.sleep(CACHE_SECONDS)
    return key


def revoke_key(database: Database, name: str) -> None:
    """Stop the key from working, and replace its webhook secrets, which whoever held the key could read."""
    revoking = update(api_keys).where(api_keys.c.name == name).values(revoked_at=Now())
    with database.writing() as connection:
        if not connection.execute(revoking).rowcount:
            raise NotFound(f"No key is named {name!r}. `bezzel keys list` shows the names.")
        revoke_secrets(connection, name)
    time.sleep(CACHE_SECONDS)


def count_unfinished_jobs(database: Database, name: str) -> int:
    with database.reading() as connection:
        return connection.execute(COUNT_UNFINISHED, {"owner": name}).scalar_one()


def cancel_unfinished_jobs(context: Context, name: str) -> None:
    cancel_jobs(context, (jobs.c.owner == name) & IS_UNFINISHED)


def list_keys(database: Database) -> Sequence[AnyRow]:
    listed = select(api_keys.c.name, api_keys.c.created_at, api_keys.c.revoked_at).order_by(api_keys.c.name)
    with database.reading() as connection:
        return connection.execute(listed).all()


def owner_of(database: Database, key: str) -> str | None:
    """Return the key's name, or None if the key is unknown or revoked."""
    return _look_up(database, _digest(key), time.monotonic() // CACHE_SECONDS)


def any_key_exists(database: Database) -> bool:
    """Say whether a key was ever created. Revoked keys count, or revoking the last would open the service to all."""
    return _look_up(database, None, time.monotonic() // CACHE_SECONDS) is not None


@lru_cache(maxsize=1024)
def _look_up(database: Database, digest: str | None, _period: float) -> str | None:
    """Return the name of the key with this digest, or of any key if it is None. A new `_period` misses the cache."""
    with database.reading() as connection:
        name: str | None = connection.scalar(OWNER, {"digest": digest}) if digest else connection.scalar(ANY_KEY)
        return name


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()
