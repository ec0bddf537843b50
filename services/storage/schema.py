"""Brings the database to this release's schema, or checks that it is there."""

import time
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import Script, ScriptDirectory
from sqlalchemy import Connection, func, inspect, select

import migrations
from services.storage.database import Database, Now
from services.storage.tables import workers

MIGRATION_LOCK = int.from_bytes(b"bezzel")
RECENT_SECONDS = 10
WATCH_SECONDS = 2.5  # a worker's heartbeat comes each second
RECENT_HEARTBEATS = select(workers.c.name, workers.c.heartbeat_at).where(
    workers.c.heartbeat_at > Now() - RECENT_SECONDS
)


class WrongSchema(Exception):
    """The database's schema is older or newer than this release's."""


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(migrations.__file__).parent).replace("%", "%%"))
    return config


def migrate(database: Database) -> None:
    """Apply the revisions that the database lacks. This may be killed and run again, or run twice at once.

    Each revision is one transaction. If it has a `backfill`, that runs first, and fills rows in small transactions.
    """
    if missing := _missing_revisions(database):
        _refuse_while_in_use(database)
    for script in missing:
        if backfill := getattr(script.module, "backfill", None):
            backfill(database)
        with database.writing() as connection:
            if not database.is_sqlite:
                connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            command.upgrade(alembic_config(connection), script.revision)


def require_current_schema(database: Database) -> None:
    if _missing_revisions(database):
        raise WrongSchema("The database is not migrated to this release. Run `bezzel migrate` first.")


def _refuse_while_in_use(database: Database) -> None:
    """Raise WrongSchema if an earlier release is still running, since it would write rows of the old form.

    A worker that was killed leaves a recent heartbeat behind, so only one whose heartbeat goes on is running.
    """
    if not (earlier := _recent_heartbeats(database)):
        return
    time.sleep(WATCH_SECONDS)
    running = _recent_heartbeats(database) - earlier
    if running and _missing_revisions(database):  # or another process has migrated, and started this release
        name, _ = min(running)
        cure = "Stop every API and worker, and try again."
        raise WrongSchema(f"The database cannot be migrated while an earlier release runs on it, as {name}. {cure}")


def _recent_heartbeats(database: Database) -> set[tuple[str, float]]:
    with database.reading() as connection:
        if not inspect(connection).has_table(workers.name):
            return set()
        return {(name, moment) for name, moment in connection.execute(RECENT_HEARTBEATS)}


def _missing_revisions(database: Database) -> list[Script]:
    """Return the revisions that the database lacks, oldest first."""
    with database.reading() as connection:
        scripts = list(ScriptDirectory.from_config(alembic_config(connection)).walk_revisions())[::-1]
        current = MigrationContext.configure(connection).get_current_revision()
    known = [None, *(script.revision for script in scripts)]
    if current not in known:
        raise WrongSchema(f"The database has schema {current}, from a newer release. Upgrade Bezzel.")
    return scripts[known.index(current) :]
