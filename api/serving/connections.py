"""Adapts gunicorn's threaded worker, so that idle and slow connections cannot crowd out the others."""

import math
import resource
import select
import selectors
import socket
import struct
import threading
from contextlib import suppress
from functools import partial
from types import FrameType
from typing import Any
from weakref import WeakKeyDictionary

from gunicorn.http.errors import ConfigurationProblem, LimitRequestHeaders, LimitRequestLine, ParseException
from gunicorn.util import close_graceful
from gunicorn.workers.gthread import ThreadWorker

from api.framework.problems import problem
from services.core.logs import log

MOST_CONNECTIONS = 1000
CLOSING_CONNECTIONS = 32  # room for new ones, while those that make way for them close
FILES_PER_CONNECTION = 2  # its socket, and a static file or the socket's copy in `Worker.handle`
OTHER_FILES = 128
NEXT_REQUEST_MILLISECONDS = 10
RESET_ON_CLOSE = struct.pack("ii", 1, 0)  # or a client that is still sending could wait a minute to hear
UNPARSED = {
    ConfigurationProblem: ("not_found", "There is no such route. Every path begins with the prefix in SCRIPT_NAME."),
    LimitRequestLine: ("uri_too_long", "The path and query are longer than about 4,000 characters. Shorten them."),
    LimitRequestHeaders: ("headers_too_large", "There are over 100 headers, or one is over 8 kB. Send less."),
}


def make_room_for_connections() -> int:
    """Raise this process's limit on open files if possible, and return how many connections fit within it."""
    wanted = (FILES_PER_CONNECTION * (MOST_CONNECTIONS + CLOSING_CONNECTIONS)) + OTHER_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return MOST_CONNECTIONS
    files = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return max(1, ((files - OTHER_FILES) // FILES_PER_CONNECTION) - CLOSING_CONNECTIONS)


def _asks_again_soon(client: socket.socket) -> bool:
    """Wait a moment for the client's next request, which saves a trip through the event loop and the thread pool."""
    watcher = select.poll()
    watcher.register(client, select.POLLIN)
    return bool(watcher.poll(NEXT_REQUEST_MILLISECONDS))


class Worker(ThreadWorker):  # type: ignore[misc]
    """Serves each connection on a thread of its own. When all are taken, a new one ends the one idle for longest.

    A connection is idle when it is outside a `/v1` route, where the quotas of its key would count it.
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.max_keepalived = self.cfg.threads
        self._idle: WeakKeyDictionary[Any, None] = WeakKeyDictionary()  # oldest first
        self._idle_lock = threading.Lock()

    def enqueue_req(self, connection: Any) -> None:
        """Hand a connection to a thread, but only once it has sent something.

        gunicorn would have a thread wait five seconds for a new connection's first byte, with a file of its own.
        """
        if connection.initialized or connection.data_ready:
            super().enqueue_req(connection)
            return
        if self.nr_conns > self.cfg.threads:
            self._end_longest_idle()
        self._mark_idle(connection)
        connection.set_timeout()
        self.pending_conns.append(connection)
        on_first_byte = partial(self.on_pending_socket_readable, connection)
        self.poller.register(connection.sock, selectors.EVENT_READ, on_first_byte)

    def handle(self, connection: Any) -> Any:
        """Serve a request, and any that follow it closely.

        A connection that ends waits here for the client to hang up. gunicorn would wait on its only event loop.
        """
        stays_open = super().handle(connection)
        while stays_open and self.alive and _asks_again_soon(connection.sock):
            stays_open = super().handle(connection)
        if not stays_open:
            with suppress(OSError):
                # A client whose upload is refused may read the refusal only once it has sent it all.
                close_graceful(connection.sock.dup(), max_drain=math.inf)
                connection.sock.shutdown(socket.SHUT_RD)
        return stays_open

    def handle_request(self, request: Any, connection: Any) -> Any:
        with self._idle_lock:
            self._idle.pop(connection, None)
        if "/v1/" not in request.path:  # which may still begin with SCRIPT_NAME
            self._mark_idle(connection)
        try:
            return super().handle_request(request, connection)
        finally:
            self._mark_idle(connection)

    def handle_error(self, request: Any, client: socket.socket, address: Any, error: BaseException) -> None:
        """Answer a request that cannot be parsed with our usual JSON error, where gunicorn would send HTML."""
        if not isinstance(error, ParseException):
            super().handle_error(request, client, address, error)
            return
        code, detail = UNPARSED.get(type(error), ("malformed_request", "This is not a valid HTTP request."))
        log.warning("a request cannot be parsed", code=code)  # not its text, which may hold a key
        reply = problem(code, detail)
        reply.headers["Connection"] = "close"
        with suppress(OSError):
            client.sendall(f"HTTP/1.1 {reply.status}\r\n{reply.headers}".encode() + reply.get_data())

    def handle_exit(self, number: int, frame: FrameType | None) -> None:
        """Begin to stop, and answer the long polls at once."""
        if application := getattr(self, "wsgi", None):
            threading.Thread(target=application.extensions["bezzel"].waiting_room.close).start()
        super().handle_exit(number, frame)

    def _mark_idle(self, connection: Any) -> None:
        with self._idle_lock:
            self._idle[connection] = None

    def _end_longest_idle(self) -> None:
        """Shut down the connection that has been idle for longest. Whoever waits on it then closes it as usual."""
        with self._idle_lock:
            while oldest := next(iter(self._idle), None):
                del self._idle[oldest]
                with suppress(OSError):  # it has closed already
                    oldest.sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, RESET_ON_CLOSE)
                    oldest.sock.shutdown(socket.SHUT_RDWR)
                    return
