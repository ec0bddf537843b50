"""Brings the database to this release's schema, or checks that it is there."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select

import migrations
from services.storage.database import Database

MIGRATION_LOCK = int.from_bytes(b"bezzel")


class WrongSchema(Exception):
    pass


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(migrations.__file__).parent).replace("%", "%%"))
    return config


def migrate(database: Database) -> None:
    with database.writing() as connection:
        if not database.is_sqlite:
            connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
        if not _is_current(connection):
            command.upgrade(alembic_config(connection), "head")


def require_current_schema(database: Database) -> None:
    with database.reading() as connection:
        if not _is_current(connection):
            raise WrongSchema("The database is not migrated to this release. Run `bezzel migrate` first.")


def _is_current(connection: Connection) -> bool:
    scripts = ScriptDirectory.from_config(alembic_config(connection))
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision is not None and revision not in {script.revision for script in scripts.walk_revisions()}:
        raise WrongSchema(f"The database has schema {revision}, from a newer release. Upgrade Bezzel.")
    return revision == scripts.get_current_head()
