"""Serves the application with gunicorn, on a socket that is already listening."""

import os
import signal
import socket
import threading
from types import FrameType
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication

from api.access import is_loopback
from api.app import THREADS, create_app
from services.context import Context
from services.settings import Settings


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, settings: Settings, listener: socket.socket) -> None:
        self.settings, self.listener = settings, listener
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{os.dup(self.listener.fileno())}",  # gunicorn closes the one that it is given
            "worker_class": "gthread",
            "threads": THREADS,
            "graceful_timeout": 3,
            "timeout": 120,
            "keepalive": 30,
            "control_socket_disable": True,
            "loglevel": "warning",
            "logconfig_dict": {"root": {}, "loggers": {"gunicorn.error": {"level": "WARNING"}}, "handlers": {}},
            "post_worker_init": _answer_long_polls_on_sigterm,
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return create_app(Context.open(self.settings), is_loopback(self.listener.getsockname()[0]))


def _answer_long_polls_on_sigterm(worker: Any) -> None:
    def stop(number: int, frame: FrameType | None) -> None:
        threading.Thread(target=worker.wsgi.extensions["bezzel"].waiting_room.close).start()
        worker.handle_exit(number, frame)

    signal.signal(signal.SIGTERM, stop)
