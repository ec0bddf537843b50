"""Brings the database to this release's schema, or checks that it is there."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import Script, ScriptDirectory
from sqlalchemy import Connection, func, select

import migrations
from services.storage.database import Database

MIGRATION_LOCK = int.from_bytes(b"bezzel")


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
    for script in _missing_revisions(database):
        if backfill := getattr(script.module, "backfill", None):
            backfill(database)
        with database.writing() as connection:
            if not database.is_sqlite:
                connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            command.upgrade(alembic_config(connection), script.revision)


def require_current_schema(database: Database) -> None:
    if _missing_revisions(database):
        raise WrongSchema("The database is not migrated to this release. Run `bezzel migrate` first.")


def _missing_revisions(database: Database) -> list[Script]:
    """Return the revisions that the database lacks, oldest first."""
    with database.reading() as connection:
        scripts = list(ScriptDirectory.from_config(alembic_config(connection)).walk_revisions())[::-1]
        current = MigrationContext.configure(connection).get_current_revision()
    known = [None, *(script.revision for script in scripts)]
    if current not in known:
        raise WrongSchema(f"The database has schema {current}, from a newer release. Upgrade Bezzel.")
    return scripts[known.index(current) :]
