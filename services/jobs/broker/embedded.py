"""Implements a kombu transport in one SQLite file, so that a single machine needs no broker.

A message is deleted as it is read. Losing one is harmless, since idle workers send their own each second.
"""

import threading
from functools import cached_property
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils import json

from services.core.wakeups import Listener, wake_listeners
from services.storage.sqlite import WriteLock, driver, is_out_of_room, make_private

BUSY_SECONDS = 2
POLL_SECONDS = 0.01  # a new message wakes the consumers at once, but a slot that comes free does not
SETUP = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY, queue TEXT NOT NULL, body TEXT NOT NULL);
    CREATE INDEX IF NOT EXISTS messages_in_order ON messages (queue, id);
"""
TAKE = "DELETE FROM messages WHERE id = ? AND queue = ? RETURNING body"


class BrokerFile:
    """Holds a connection to the broker's file, which threads may share."""

    def __init__(self, file: Path) -> None:
        make_private(file)
        self._in_use = threading.Lock()
        self._write_lock = WriteLock(file, BUSY_SECONDS)
        self._connection = driver.connect(file, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        with self._write_lock.held():
            self._connection.executescript(SETUP)

    def read(self, statement: str, *parameters: Any) -> list[Any]:
        with self._in_use:
            return self._connection.execute(statement, parameters).fetchall()

    def write(self, statement: str, *parameters: Any) -> list[Any]:
        with self._write_lock.held():
            return self.read(statement, *parameters)

    def close(self) -> None:
        with self._in_use:
            self._connection.close()


def _listeners(transport: Any) -> Path:
    return Path(f"{transport.client.transport_options['path']}-listeners")


class Channel(virtual.Channel):
    def __init__(self, connection: Any, **options: Any) -> None:
        super().__init__(connection, **options)
        self._file = BrokerFile(connection.client.transport_options["path"])

    def _put(self, queue: str, message: Any, **_: Any) -> None:
        self._file.write("INSERT INTO messages (queue, body) VALUES (?, ?)", queue, json.dumps(message))
        wake_listeners(_listeners(self.connection))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # Looking first keeps an idle worker from taking the write lock at every poll.
        for (oldest,) in self._file.read("SELECT id FROM messages WHERE queue = ? ORDER BY id LIMIT 1", queue):
            for (body,) in self._take(oldest, queue):
                return json.loads(body)
        raise Empty

    def _take(self, message_id: int, queue: str) -> list[Any]:
        """Delete a message and return its row, unless another consumer was quicker or the disk is full."""
        try:
            return self._file.write(TAKE, message_id, queue)
        except driver.OperationalError as error:
            if is_out_of_room(error):  # Celery would restart five times a second, with a traceback
                return []
            raise

    def _size(self, queue: str) -> int:
        return int(self._file.read("SELECT count(*) FROM messages WHERE queue = ?", queue)[0][0])

    def _purge(self, queue: str) -> int:
        return len(self._file.write("DELETE FROM messages WHERE queue = ? RETURNING id", queue))

    def close(self) -> None:
        super().close()
        self._file.close()


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "sqlite"
    connection_errors = (*virtual.Transport.connection_errors, driver.OperationalError)

    @cached_property
    def _listener(self) -> Listener:
        return Listener(_listeners(self))

    def drain_events(self, connection: Any, timeout: float | None = None, **_: Any) -> None:
        """Deliver a message, or wait briefly whatever the timeout, as Celery sees a stop only between calls."""
        try:
            super().drain_events(connection, timeout=0)
        except TimeoutError:
            self._listener.wait(POLL_SECONDS)
            raise

    def close_connection(self, connection: Any) -> None:
        super().close_connection(connection)
        if listener := vars(self).pop("_listener", None):
            listener.close()
