"""Chooses SQLite's driver, opens its connections, and manages its pages.

Most versions before 3.51.3 have the "WAL-reset" bug: a checkpoint that begins while another connection commits can
lose pages. So Bezzel prefers the recent SQLite in the pysqlite3 package to Python's own. On a platform that has no
such package, `WriteLock` keeps checkpoints and commits apart.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, Engine, create_engine, event

from services.core.private_files import close_to_others, make_file_private

if TYPE_CHECKING:
    import sqlite3

    driver = sqlite3
else:
    try:
        import pysqlite3 as driver
    except ImportError:
        import sqlite3 as driver

OLDEST_VERSION = (3, 35)  # the first with RETURNING
BUSY_SECONDS = 20
LOCK_POLL_SECONDS = 0.001
PAGE_BYTES = 4096
PAGES_PER_STEP = 256
AUTO_VACUUM_FULL = 1
PRIMARY_CODE_MASK = 0xFF
COMPANION_SUFFIXES = ("-wal", "-shm", "-listeners")

PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "foreign_keys = ON",
    f"journal_size_limit = {8 * 2**20}",
    "secure_delete = OFF",  # Debian turns it on, and then a delete writes as much to the log as it frees
)


def has_wal_reset_bug(version: tuple[int, ...]) -> bool:
    """Say whether this version of SQLite lacks the fix, which two older branches were given too."""
    is_fixed = version >= (3, 51, 3) or (3, 50, 7) <= version < (3, 51) or (3, 44, 6) <= version < (3, 45)
    return not is_fixed


class WriteLock:
    """Lets one thread at a time write to a file or checkpoint it. A thread that holds it may take it again.

    SQLite makes waiting writers sleep and retry, so the threads of one process queue here instead. If SQLite has the
    WAL-reset bug, the lock excludes other processes too. That covers automatic checkpoints, which run inside a commit.
    """

    def __init__(self, file: Path, timeout_seconds: float) -> None:
        self._timeout_seconds = timeout_seconds
        self._among_threads = threading.RLock()
        self._among_processes = None
        if has_wal_reset_bug(driver.sqlite_version_info):
            self._among_processes = FileLock(f"{file}-lock", mode=0o600)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Hold the lock, or raise the error that SQLite raises when it has waited too long for its own."""
        with self._among_threads, self._exclude_processes():
            yield

    def _exclude_processes(self) -> Any:
        if self._among_processes is None:
            return nullcontext()
        try:
            return self._among_processes.acquire(self._timeout_seconds, LOCK_POLL_SECONDS)
        except Timeout:
            raise driver.OperationalError("database is locked") from None


def make_private(file: Path) -> None:
    """Close a database to other users. SQLite gives a new log the database's mode, but a crash leaves the old log."""
    make_file_private(file)
    for suffix in COMPANION_SUFFIXES:
        close_to_others(Path(f"{file}{suffix}"))


def is_out_of_room(error: BaseException | None) -> bool:
    """Say whether an error may mean a full disk. A quota or a limit on a file's size is reported as an I/O error."""
    code = getattr(error, "sqlite_errorcode", 0) & PRIMARY_CODE_MASK  # pysqlite3 gives no extended code
    return code in (driver.SQLITE_FULL, driver.SQLITE_IOERR)


def open_engine(file: Path) -> Engine:
    make_private(file)
    engine = create_engine(
        URL.create("sqlite", database=str(file)),
        module=driver.dbapi2,
        connect_args={"timeout": BUSY_SECONDS},
        isolation_level="AUTOCOMMIT",  # `Database.writing` opens the transactions
        pool_size=8,
        max_overflow=8,
        pool_timeout=10,
        hide_parameters=True,
    )
    event.listen(engine, "connect", _prepare)
    return engine


def _prepare(connection: "sqlite3.Connection", _: Any) -> None:
    is_new = connection.execute("PRAGMA page_count").fetchone() == (0,)
    # Release 1.0 chose FULL, which moves a page through the log for each one that a delete frees, all at once.
    if is_new or connection.execute("PRAGMA auto_vacuum").fetchone() == (AUTO_VACUUM_FULL,):
        connection.execute(f"PRAGMA page_size = {PAGE_BYTES}")
        connection.execute("PRAGMA auto_vacuum = INCREMENTAL")
    for pragma in PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def begin(connection: Connection, is_durable: bool) -> None:
    """Begin a transaction that writes. Whether commits wait for the disk is a setting of the connection."""
    if connection.info.get("is_durable", True) != is_durable:
        connection.exec_driver_sql(f"PRAGMA synchronous = {'FULL' if is_durable else 'NORMAL'}")
        connection.info["is_durable"] = is_durable
    connection.exec_driver_sql("BEGIN IMMEDIATE")


def size(connection: Connection) -> int:
    """Return the size in bytes that the file will have once the log and this transaction are copied into it."""
    pages: int = connection.exec_driver_sql("PRAGMA page_count").scalar_one()
    return pages * PAGE_BYTES


def unused_pages(connection: Connection) -> int:
    """Count the pages that can be dropped. A file that another program made without auto_vacuum has none."""
    if not connection.exec_driver_sql("PRAGMA auto_vacuum").scalar_one():
        return 0
    pages: int = connection.exec_driver_sql("PRAGMA freelist_count").scalar_one()
    return pages


def drop_unused_pages(connection: Connection) -> None:
    """Drop a few unused pages. Each may have a page from the file's end moved into it, which takes room in the log."""
    for _ in range(min(unused_pages(connection), PAGES_PER_STEP)):
        connection.exec_driver_sql("PRAGMA incremental_vacuum(1)").close()  # the driver would stop after one anyway


def checkpoint(connection: Connection, wait_for_readers: bool = False) -> None:
    """Copy the log into the file, which cuts dropped pages off it and frees the log. The caller holds the WriteLock."""
    mode = "RESTART" if wait_for_readers else "PASSIVE"
    connection.exec_driver_sql(f"PRAGMA wal_checkpoint({mode})").close()
