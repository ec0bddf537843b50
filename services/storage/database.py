"""Gives connections and transactions that behave alike on SQLite and PostgreSQL."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, TypeVar

from sqlalchemy import Connection, Double, Executable, Row, exc, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from services.core.errors import InvalidRequest, Unavailable
from services.core.settings import Settings
from services.core.wakeups import Listener, wake_listeners
from services.storage import postgres, sqlite
from services.storage.disk import Disk

DISK_IS_FULL = "The database's disk is full, or failing. Delete jobs, or give it more room."
NOT_ANSWERING = "The database is not answering. Try again shortly."
WILL_NOTIFY = "will_notify"

AnyRow = Row[*tuple[Any, ...]]
Value = TypeVar("Value")


class DiskFull(Unavailable):
    """The database has no room for a write."""


class Now(FunctionElement[float]):
    """Reads the database's clock, in seconds since 1970. Leases use no other, as machines' clocks may differ."""

    type = Double()
    inherit_cache = True


@compiles(Now, "sqlite")
def _sqlite_now(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(Now, "postgresql")
def _postgres_now(*_: Any, **__: Any) -> str:
    return "date_part('epoch', statement_timestamp())"


NOW = select(Now())


def notify_at_commit(connection: Connection) -> None:
    """Wake every caller of `Database.listen`, if this transaction commits."""
    connection.info[WILL_NOTIFY] = True


def limit_lock_waits(connection: Connection, seconds: float) -> None:
    """Make the rest of this transaction raise Unavailable if it waits so long for a row. SQLite locks no rows."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"SET LOCAL lock_timeout = {round(1000 * seconds)}")


class Database:
    """Holds a pool of connections. Each process makes its own, since connections do not survive a fork."""

    def __init__(self, settings: Settings, timeout_seconds: float | None = None) -> None:
        """Make the pool. A statement that PostgreSQL has not answered in `timeout_seconds` will raise Unavailable."""
        self.is_sqlite = settings.sqlite_file is not None
        self._disk: Disk | None = None
        if file := settings.sqlite_file:
            self.engine = sqlite.open_engine(file)
            self._disk = Disk(file)
            self._listeners = file.with_name(f"{file.name}-listeners")
            self._write_lock = sqlite.WriteLock(file, sqlite.BUSY_SECONDS)
        else:
            self.engine = postgres.open_engine(settings, timeout_seconds)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """Lend a connection with no transaction, so that each statement sees the latest commit."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except exc.TimeoutError as error:
            raise Unavailable("Every connection to the database is busy. Try again shortly.") from error
        except exc.DBAPIError as error:
            self._raise_as_refusal(error)
            raise

    @contextmanager
    def writing(self, may_use_reserve: bool = False, is_durable: bool = True) -> Iterator[Connection]:
        """Run one transaction, which commits unless the block raises.

        On SQLite it takes the write lock first, or a read and then a write could lose updates. It may grow the file
        into the room that `Disk` keeps for deleting jobs only if `may_use_reserve` is set.

        Unless `is_durable` is set, the commit does not wait for the disk. A power cut may then undo the whole
        transaction, but never once a later, durable one has committed.
        """
        with self._only_writer(), self.reading() as connection:
            (sqlite.begin if self.is_sqlite else postgres.begin)(connection, is_durable)
            disk = None if may_use_reserve else self._disk
            size_before = sqlite.size(connection) if disk else 0
            connection.info[WILL_NOTIFY] = False
            yield connection
            if disk and not disk.has_room(size_before, sqlite.size(connection)):
                raise DiskFull(DISK_IS_FULL)
            self._commit(connection)

    @contextmanager
    def _only_writer(self) -> Iterator[None]:
        """Keep other writers out of SQLite. PostgreSQL needs no such lock."""
        if not self.is_sqlite:
            yield
            return
        try:
            with self._write_lock.held():
                yield
        except sqlite.driver.OperationalError as error:
            raise Unavailable(NOT_ANSWERING) from error

    def _commit(self, connection: Connection) -> None:
        will_notify = connection.info[WILL_NOTIFY]
        if will_notify and not self.is_sqlite:
            connection.exec_driver_sql(postgres.NOTIFY)
        connection.commit()
        if will_notify and self.is_sqlite:
            wake_listeners(self._listeners)

    def listen(self, on_notice: Callable[[], None]) -> None:
        """Call `on_notice` after each commit that notifies, until the connection is lost. Some may be missed."""
        if not self.is_sqlite:
            postgres.listen(self.engine, on_notice)
            return
        with closing(Listener(self._listeners)) as listener:
            while True:
                if listener.wait(seconds=60):
                    on_notice()

    def freeing(self, transaction: Callable[[Connection], Value]) -> Value:
        """Run a small transaction that leads to more room, even on a full disk. It may be run twice."""
        with suppress(DiskFull), self.writing(may_use_reserve=True) as connection:
            return transaction(connection)
        with self.writing(may_use_reserve=True) as connection:  # the failure released the reserve
            return transaction(connection)

    def free_rows(self, deletion: Executable) -> None:
        self.freeing(lambda connection: connection.execute(deletion))

    def shrink(self) -> bool:
        """Give some of SQLite's unused pages back to the disk. Return False once there are none."""
        if not self._disk:
            return False
        with self.reading() as connection:
            has_unused_pages = sqlite.unused_pages(connection) > 0
            has_dropped_pages = self._disk.file_size() > sqlite.size(connection)
        if has_unused_pages:
            self.freeing(sqlite.drop_unused_pages)
        elif has_dropped_pages:
            with self._only_writer(), self.reading() as connection:
                sqlite.checkpoint(connection)
        return has_unused_pages

    def keep_reserve(self) -> None:
        """Set room aside for deleting jobs from SQLite on a full disk."""
        if self._disk:
            self._disk.keep_reserve()

    def end_frozen_sessions(self) -> None:
        """End our sessions that froze inside a statement. PostgreSQL times out only those that froze between two."""
        if not self.is_sqlite:
            with self.reading() as connection:
                connection.execute(postgres.END_FROZEN_SESSIONS)

    def close(self) -> None:
        self.engine.dispose()

    def _raise_as_refusal(self, error: exc.DBAPIError) -> None:
        """Raise the refusal that a client should get for this error. Return if the error is a bug of ours."""
        sqlstate = getattr(error.orig, "sqlstate", None)
        if sqlstate == postgres.DISK_FULL or sqlite.is_out_of_room(error.orig):
            self._use_reserve()
            raise DiskFull(DISK_IS_FULL) from error
        if sqlstate == postgres.READ_ONLY:
            raise Unavailable("The database is read-only for now. Try again shortly.") from error
        if sqlstate == postgres.UNTRANSLATABLE_CHARACTER:
            raise InvalidRequest("The database's encoding lacks a character of this request. Leave it out.") from error
        if isinstance(error, exc.OperationalError) or error.connection_invalidated or sqlstate == postgres.IDLE_TIMEOUT:
            raise Unavailable(NOT_ANSWERING) from error

    def _use_reserve(self) -> None:
        """Give SQLite the reserved room, and have it empty its log, so that the next small write can succeed."""
        if self._disk:
            self._disk.release_reserve()
            failures = (exc.DBAPIError, exc.TimeoutError, Unavailable)
            with suppress(*failures), self._only_writer(), self.engine.connect() as connection:
                sqlite.checkpoint(connection, wait_for_readers=True)
