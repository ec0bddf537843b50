"""Checks what must be right before an API or a worker starts, and reports each fault in one line."""

import errno
import socket
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from sqlalchemy.exc import ArgumentError, DBAPIError

from services.core.errors import Refusal, Unavailable
from services.core.logs import configure_logs, without_passwords
from services.core.private_files import make_folder_private
from services.core.settings import Settings
from services.storage.database import Database, DiskFull
from services.storage.one_machine import claim_for_this_machine
from services.storage.schema import WrongSchema
from services.storage.sqlite import OLDEST_VERSION, driver


class CannotStart(Exception):
    """Carries the line that tells the user what is wrong, and how to put it right."""


def read_settings(**flags: Any) -> Settings:
    """Read the settings, and prepare the files that they name. Flags that were given override the variables."""
    try:
        settings = Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as invalid:
        error = invalid.errors()[0]
        cause = error["msg"].removeprefix("Value error, ")
        raise CannotStart(f"BEZZEL_{str(error['loc'][0]).upper()} is wrong: {cause}.") from None
    configure_logs(settings.log_level)
    if not (settings.database_url and settings.broker_url):
        make_folder_private(settings.data_dir)
        require_writable(settings.data_dir, "data folder", "Choose another with --data-dir or BEZZEL_DATA_DIR.")
    for file in filter(None, (settings.sqlite_file, settings.broker_file)):
        _require_recent_sqlite()
        if not claim_for_this_machine(file):
            cure = "Choose a folder on a local disk with --data-dir or BEZZEL_DATA_DIR."
            raise CannotStart(f"Another machine is using {file}, and SQLite cannot be shared by two. {cure}")
    return settings


def _require_recent_sqlite() -> None:
    if driver.sqlite_version_info < OLDEST_VERSION:
        found = ".".join(map(str, driver.sqlite_version_info))
        needed = ".".join(map(str, OLDEST_VERSION))
        cure = "Use a newer Python build, or PostgreSQL and Redis."
        raise CannotStart(f"This Python has SQLite {found}, and Bezzel needs {needed} or later. {cure}")


def require_writable(folder: Path, what: str, cure: str) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise CannotStart(f"Cannot write to the {what} {folder}: {error.strerror}. {cure}") from None


@contextmanager
def opened_database(settings: Settings) -> Iterator[Database]:
    """Open the database, and turn its failures into CannotStart. It is closed afterwards, ready for a fork."""
    try:
        database = Database(settings)
    except (ArgumentError, ValueError):
        shape = "postgresql://user:password@host:5432/name. In a password, write @ as %40"
        raise CannotStart(f"BEZZEL_DATABASE_URL is not like {shape}.") from None
    try:
        with closing(database):
            # SQLite needs a little room even to open. If there is none, this failure releases the reserve.
            with suppress(DiskFull), database.reading():
                pass
            yield database
    except (Unavailable, DBAPIError) as error:
        origin = error.__cause__ or error
        cause = str(getattr(origin, "orig", origin)).strip().splitlines()[0]
        raise CannotStart(without_passwords(f"Cannot use the database at {settings.sql_url}: {cause}")) from None
    except (Refusal, WrongSchema) as error:
        raise CannotStart(str(error)) from None


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CannotStart(f"Port {port} is in use. Stop what is on it, or choose another with --port.") from None
        raise CannotStart(f"Cannot listen on {host} port {port}: {error.strerror}. Check --host and --port.") from None
