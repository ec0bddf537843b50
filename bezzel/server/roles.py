"""The API, a worker, or both together."""

import os
import socket
import sqlite3
from functools import partial

from api.access.identity import is_loopback
from api.serving.server import Server
from bezzel.server.kernels import warm_kernels
from bezzel.server.preflight import CannotStart, listen, opened_database, require_writable
from bezzel.server.supervisor import Role, supervise
from services.core.settings import Settings
from services.jobs.broker import embedded
from services.jobs.broker.celery_app import broker_file
from services.jobs.job import Queue
from services.jobs.keys import any_key_exists
from services.jobs.scheduling.claim import Slot
from services.kernels.cache import cache_folder
from services.storage.schema import migrate, require_current_schema
from worker.app import run_pool
from worker.heartbeat import run_heartbeat

EXAMPLE = """curl '{url}/v1/jobs?wait=10'{key} -d '{{"kind": "queens.count", "n": 12}}'"""


def run_api(settings: Settings, host: str, port: int, with_worker: bool = False) -> None:
    """With a worker it is the whole service, which migrates its own database."""
    with listen(host, port) as listener:
        with opened_database(settings) as database:
            (migrate if with_worker else require_current_schema)(database)
            needs_key = any_key_exists(database) or not is_loopback(listener.getsockname()[0])
        roles: dict[str, Role] = {"api": lambda: Server(settings, listener).run()}
        if with_worker:
            roles |= {name: partial(_away_from, listener, role) for name, role in _worker_roles(settings).items()}
        _run(settings, roles, _greeting(listener, needs_key))


def run_worker(settings: Settings) -> None:
    with opened_database(settings) as database:
        require_current_schema(database)
    _run(settings, _worker_roles(settings), f"Worker {_worker_name()} is ready, with slots: {settings.concurrency}.")


def _worker_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def _worker_roles(settings: Settings) -> dict[str, Role]:
    pools: dict[str, Role] = {queue: partial(run_pool, settings, Slot(_worker_name(), queue)) for queue in Queue}
    return pools | {"beat": partial(run_heartbeat, settings, _worker_name())}


def _away_from(listener: socket.socket, role: Role) -> None:
    listener.close()  # or a worker that is slow to stop would keep the port
    role()


def _run(settings: Settings, roles: dict[str, Role], greeting: str) -> None:
    if not settings.broker_url:
        _prepare_broker_file(settings)
    require_writable(cache_folder(), "cache folder", "Choose another with BEZZEL_CACHE_DIR.")
    if settings.warm_up:
        warm_kernels()
    supervise(roles, on_start=lambda: print(greeting, flush=True))


def _prepare_broker_file(settings: Settings) -> None:
    try:
        embedded.connect(broker_file(settings)).close()
    except sqlite3.DatabaseError as error:
        raise CannotStart(f"Cannot use {broker_file(settings)}: {error}. It holds no jobs, so delete it.") from None


def _greeting(listener: socket.socket, needs_key: bool) -> str:
    host, port = listener.getsockname()[:2]
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    url += os.environ.get("SCRIPT_NAME", "").rstrip("/")
    header = ' -H "Authorization: Bearer $BEZZEL_API_KEY"' if needs_key else ""
    note = "\nIt needs a key: `bezzel keys create NAME` makes one." if needs_key else ""
    example = EXAMPLE.format(url=url, key=header)
    return f"Bezzel is ready at {url}\nOpen that in a browser, or try:\n  {example}{note}"
