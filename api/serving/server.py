"""Serves the application with gunicorn, on a socket that is already listening."""

import ctypes
import os
import shutil
import socket
import struct
import tempfile
import threading
from contextlib import suppress
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from api.access.identity import is_loopback
from api.access.quotas import CostlyLock
from api.app import create_app
from api.serving.connections import CLOSING_CONNECTIONS, Worker, make_room_for_connections
from api.serving.metrics import share_latencies
from services.core.settings import Settings
from services.jobs.context import Context
from services.results.exports.spool import Spool

# gunicorn's threads block with no timeout, so a client that stalls would keep one for ever.
STALL_SECONDS = {socket.SO_RCVTIMEO: 30, socket.SO_SNDTIMEO: 600}

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
HEAP_OPTIONS = {
    M_ARENA_MAX: 1,  # with a heap each, every thread would keep the most that it ever needed
    # A download needs the same few buffers for each piece. Giving them back to the system would slow it by a fifth.
    M_MMAP_THRESHOLD: 8 * 2**20,
    M_TRIM_THRESHOLD: 16 * 2**20,
}


class OurLogs(Logger):  # type: ignore[misc]
    def setup(self, configuration: Any) -> None:
        """Send gunicorn's messages to our log. A log configuration would also turn on its costly access log."""
        super().setup(configuration)
        self.error_log.handlers, self.error_log.propagate = [], True


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, listener: socket.socket) -> None:
        self.settings, self.listener = settings, listener
        self.costly_lock = CostlyLock()
        for option, seconds in STALL_SECONDS.items():  # accepted sockets inherit them
            listener.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", seconds, 0))
        super().__init__()

    def load_config(self) -> None:
        latencies = tempfile.mkdtemp(prefix="bezzel-metrics-")
        share_latencies(latencies)
        connections = make_room_for_connections()
        options = {
            "bind": f"fd://{os.dup(self.listener.fileno())}",  # gunicorn closes the one that it is given
            "worker_class": Worker,
            "workers": self.settings.api_processes,
            "threads": connections,
            "worker_connections": connections + CLOSING_CONNECTIONS,
            "graceful_timeout": 3,
            "timeout": 120,
            "keepalive": 30,
            "control_socket_disable": True,
            "loglevel": "warning",
            "logger_class": OurLogs,
            "on_exit": lambda _: shutil.rmtree(latencies, ignore_errors=True),
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        _configure_heap()
        threading.Thread(target=Spool.of(self.settings).keep_tidy, name="spool", daemon=True).start()
        context = Context.open(self.settings, self.settings.database_timeout_seconds)
        address = self.listener.getsockname()[0]
        return create_app(context, is_loopback(address), self.costly_lock)


def _configure_heap() -> None:
    with suppress(AttributeError):  # another C library than glibc
        for option, value in HEAP_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, value)
