"""Opens connections to PostgreSQL, which give up on a server that is frozen, closed or no longer the primary."""

import math
import re
import select
import time
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url, text
from sqlalchemy.engine import ExceptionContext

from services.core.settings import Settings

DISK_FULL = "53100"
IDLE_TIMEOUT = "25P03"
READ_ONLY = "25006"
UNTRANSLATABLE_CHARACTER = "22P05"

NO_TIMEOUT = 0
NEWER_TIMEOUTS = {"idle_session_timeout": 14_0000, "transaction_timeout": 17_0000}
"""Each has the first version of PostgreSQL that knows it."""

POOL_SECONDS = 3
CONNECT_SHARE = 0.6  # of the timeout, for each host
LONGEST_CONNECT_SECONDS = 15  # a busy machine can take several, and a role that gives up as it starts stays down
LOCK_SECONDS = 20  # beyond the time that a frozen worker can hold one
REPLY_SECONDS = 0.5  # for a live server to say that a statement has timed out
SEVERAL_HOSTS = re.compile(
    r"""
    [^/]*//
    ([^/]*@)?        # the user and the password, which may hold a comma too
    [^@/?]*,[^@/?]*  # the hosts
    (/[^@]*)?        # the database
    (\?.*)?
    """,
    re.VERBOSE,
)

DEFAULT_OPTIONS = {"keepalives_idle": "10", "tcp_user_timeout": "20000"}
FIXED_OPTIONS = {
    "application_name": "bezzel",
    "client_encoding": "utf8",  # from a SQL_ASCII database, the driver would otherwise return text as bytes
}

LISTEN, NOTIFY = "LISTEN bezzel", "NOTIFY bezzel"
END_FROZEN_SESSIONS = text("""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND application_name = 'bezzel'
        AND state = 'active' AND wait_event IN ('ClientRead', 'ClientWrite')
        AND state_change < now() - current_setting('idle_in_transaction_session_timeout')::interval
""")

Value = TypeVar("Value")


class TimedConnection(psycopg.Connection[Any]):
    """Closes itself when the server has said nothing for `silence_seconds`.

    A frozen server's kernel still acknowledges every packet, so none of libpq's or TCP's timeouts ends the wait.
    """

    silence_seconds = math.inf

    def wait(self, gen: PQGen[Value], *arguments: Any, **options: Any) -> Value:
        return super().wait(self._with_timeout(gen), *arguments, **options)

    def _with_timeout(self, exchange: PQGen[Value]) -> PQGen[Value]:
        """Relay one exchange with the server, and raise if the server stays silent for too long.

        The driver sends in what the socket is ready for, or nothing after each tenth of a second.
        """
        try:
            wanted = next(exchange)
            heard_at = time.monotonic()
            while time.monotonic() - heard_at < self.silence_seconds:
                ready = yield wanted
                wanted = exchange.send(ready)
                if ready:
                    heard_at = time.monotonic()
        except StopIteration as end:
            value: Value = end.value
            return value
        self.close()
        raise psycopg.OperationalError(f"the server has said nothing for {self.silence_seconds:g} seconds")


def open_engine(settings: Settings, timeout_seconds: float | None) -> Engine:
    engine = create_engine(
        _url(settings.sql_url, timeout_seconds),
        isolation_level="AUTOCOMMIT",  # `Database.writing` opens the transactions
        pool_size=8,
        max_overflow=8,
        pool_timeout=POOL_SECONDS,
        hide_parameters=True,
    )

    @event.listens_for(engine, "do_connect")
    def connect(_dialect: Any, _record: Any, arguments: Any, options: dict[str, Any]) -> TimedConnection:
        if "," in options.get("host", ""):
            options.setdefault("target_session_attrs", "read-write")
        connection = TimedConnection.connect(*arguments, **options)
        connection.silence_seconds = (timeout_seconds or math.inf) + REPLY_SECONDS
        connection.execute(_session_setup(settings, timeout_seconds, connection.info.server_version))
        connection.commit()
        return connection

    event.listen(engine, "checkout", _replace_if_closed)
    event.listen(engine, "handle_error", _reconnect_if_read_only)
    return engine


def _session_setup(settings: Settings, timeout_seconds: float | None, server_version: int) -> bytes:
    """Return statements that set all that we rely on, since a server, a database or a role may have other defaults."""
    # A worker that freezes inside a transaction must not hold its job's lock for ever.
    idle_seconds = max(settings.lease_seconds, 5)
    values = {
        "statement_timeout": _milliseconds(timeout_seconds or NO_TIMEOUT),
        "idle_in_transaction_session_timeout": _milliseconds(idle_seconds),
        "lock_timeout": _milliseconds(idle_seconds + LOCK_SECONDS),
        "default_transaction_isolation": "read committed",  # once we hold a lock, we must see its last holder's work
        "extra_float_digits": 3,  # times are floats, and must be read back exactly
        "jit": "off",  # compiling a statement takes far longer than any of ours takes to run
        "standard_conforming_strings": "on",
    }
    values |= {name: NO_TIMEOUT for name, since in NEWER_TIMEOUTS.items() if server_version >= since}
    return "; ".join(f"SET {name} = '{value}'" for name, value in values.items()).encode()


def _milliseconds(seconds: float) -> int:
    return math.ceil(1000 * seconds)


def begin(connection: Connection, is_durable: bool) -> None:
    """Begin a transaction that writes."""
    connection.exec_driver_sql("BEGIN" if is_durable else "BEGIN; SET LOCAL synchronous_commit = off")


def listen(engine: Engine, on_notice: Callable[[], None]) -> None:
    """Call `on_notice` for each notification, and return when the connection fails."""
    with suppress(psycopg.Error, exc.SQLAlchemyError), closing(engine.raw_connection()) as pooled:
        connection: Any = pooled.driver_connection
        pooled.detach()
        connection.execute(LISTEN)
        connection.silence_seconds = math.inf
        for _ in connection.notifies():
            on_notice()


def _url(given: str, timeout_seconds: float | None) -> URL:
    """Parse the user's URL and add our options to it, or raise ValueError."""
    url = _with_hosts_in_query(given) if SEVERAL_HOSTS.fullmatch(given) else make_url(given)
    if "@" in (url.host or ""):  # it is the end of a password, which every failure to connect would quote
        raise ValueError
    connect_seconds = min(CONNECT_SHARE * (timeout_seconds or math.inf), LONGEST_CONNECT_SECONDS)
    defaults = DEFAULT_OPTIONS | {"connect_timeout": str(math.ceil(connect_seconds))}
    return url.set(query=defaults | dict(url.query) | FIXED_OPTIONS)


def _with_hosts_in_query(given: str) -> URL:
    """Rewrite libpq's `//one:5432,two:5432/name`, which SQLAlchemy cannot read, as query parameters."""
    driver, _, rest = given.partition("://")
    try:
        options = conninfo_to_dict(f"postgresql://{rest}")
    except psycopg.ProgrammingError as error:
        raise ValueError from error
    return URL.create(driver, query={name: str(value) for name, value in options.items()})


def _replace_if_closed(connection: Any, *_: Any) -> None:
    """Have the pool replace a connection that the server has ended, without the round trip of a ping.

    Only such a connection has something to read while it is idle.
    """
    watcher = select.poll()
    watcher.register(connection, select.POLLIN)
    if watcher.poll(0):
        raise exc.DisconnectionError


def _reconnect_if_read_only(context: ExceptionContext) -> None:
    """Drop a connection that could not write. It may stay read-only for good, as when its server is now a standby."""
    if getattr(context.original_exception, "sqlstate", None) == READ_ONLY:
        context.is_disconnect = True
