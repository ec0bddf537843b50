"""Runs the API, a worker, or both together."""

import os
import socket
from functools import partial

from api.access.identity import always_needs_key, is_loopback
from api.serving.server import Server
from bezzel.server.broker_check import try_broker
from bezzel.server.kernels import warm_kernels
from bezzel.server.preflight import listen, opened_database, require_writable
from bezzel.server.supervisor import Role, supervise
from services.core.private_files import close_to_others, make_folder_private
from services.core.settings import Settings
from services.jobs.broker.liveness import BrokerContact
from services.jobs.job import Queue
from services.jobs.scheduling.workers import Slot
from services.kernels.cache import cache_folder
from services.results.exports.spool import Spool
from services.storage.schema import migrate, require_current_schema
from worker.app import run_pool
from worker.heartbeat import run_heartbeat

EXAMPLE = """curl '{url}/v1/jobs?wait=10'{key} -d '{{"kind": "queens.count", "n": 12}}'"""


def run_api(settings: Settings, host: str, port: int, with_worker: bool = False) -> None:
    """Run the API until it is stopped. With a worker it is the whole service, which migrates its own database."""
    with listen(host, port) as listener:
        with opened_database(settings) as database:
            (migrate if with_worker else require_current_schema)(database)
            needs_key = always_needs_key(settings, database, is_loopback(listener.getsockname()[0]))
        _make_spool_private(settings)
        contact = _prepare(settings, with_worker)
        roles: dict[str, Role] = {"api": lambda: Server(settings, listener).run()}
        if with_worker:
            for name, role in _worker_roles(settings, contact).items():
                roles[name] = partial(_run_without_listener, listener, role)
        supervise(roles, on_start=lambda: print(_greeting(listener, needs_key), flush=True))


def run_worker(settings: Settings) -> None:
    with opened_database(settings) as database:
        require_current_schema(database)
    contact = _prepare(settings, with_worker=True)
    greeting = f"Worker {_worker_name()} is ready, with slots: {settings.concurrency}."
    supervise(_worker_roles(settings, contact), on_start=lambda: print(greeting, flush=True))


def _make_spool_private(settings: Settings) -> None:
    """Hide the spool, in which the API of a cluster too keeps copies of results."""
    spool = Spool.of(settings).folder
    make_folder_private(spool.parent)
    make_folder_private(spool)
    close_to_others(spool)


def _prepare(settings: Settings, with_worker: bool) -> BrokerContact:
    """Try the broker and load the kernels. A broker that answers counts as a contact, while the pools start."""
    is_broker_up = try_broker(settings, will_consume=with_worker)
    require_writable(cache_folder(), "cache folder", "Choose another with BEZZEL_CACHE_DIR.")
    if settings.warm_up:
        warm_kernels()
    contact = BrokerContact()
    if is_broker_up:
        contact.record()
    return contact


def _worker_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def _worker_roles(settings: Settings, contact: BrokerContact) -> dict[str, Role]:
    name = _worker_name()
    pools: dict[str, Role] = {queue: partial(run_pool, settings, Slot(name, queue), contact) for queue in Queue}
    return pools | {"beat": partial(run_heartbeat, settings, name, contact)}


def _run_without_listener(listener: socket.socket, role: Role) -> None:
    listener.close()  # or a worker that is slow to stop would keep the port
    role()


def _greeting(listener: socket.socket, needs_key: bool) -> str:
    host, port = listener.getsockname()[:2]
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    url += os.environ.get("SCRIPT_NAME", "").rstrip("/")
    header = ' -H "Authorization: Bearer $BEZZEL_API_KEY"' if needs_key else ""
    note = "\nIt needs a key: `bezzel keys create NAME` makes one." if needs_key else ""
    example = EXAMPLE.format(url=url, key=header)
    return f"Bezzel is ready at {url}\nOpen that in a browser, or try:\n  {example}{note}"
