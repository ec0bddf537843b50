"""Requests to the service, with retries, and with failures as our own exceptions.

The client's logic is written once, as coroutines over a `Transport`. An asyncio transport suspends them while it waits.
`BlockingTransport` blocks instead, so its coroutines run to their end with no event loop (see `blocking.py`).
"""

import json
import math
import os
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeVar

import httpx

from bezzel.client.errors import ApiError, BezzelError, Unreachable
from bezzel.client.records import Json
from bezzel.client.retries import Retries, retry_after_seconds

DEFAULT_URL = "http://127.0.0.1:8000"
LOOPBACK = ("127.0.0.1", "::1", "localhost")
PORTS = range(2**16)  # the resolver would wrap a larger one round to some other port
CONNECT_SECONDS = 5
REPLY_SECONDS = 120  # a long poll takes at most 60
LAST_REPLY_SECONDS = 2
FIRST_CONTACT_SECONDS = 1

T = TypeVar("T")
Http = TypeVar("Http", httpx.Client, httpx.AsyncClient)


@dataclass(frozen=True)
class Endpoint:
    """Where the service is, and the headers that say who is calling."""

    address: httpx.URL
    headers: Mapping[str, str] = field(repr=False)

    @classmethod
    def of(cls, url: str | None, api_key: str | None) -> "Endpoint":
        """Check an address and a key. One that is None is taken from the environment."""
        url = url or os.environ.get("BEZZEL_URL") or DEFAULT_URL
        api_key = os.environ.get("BEZZEL_API_KEY") if api_key is None else api_key
        return cls(_address(url), _authorization(api_key))

    def http_client(self, client_type: type[Http], **options: Any) -> Http:
        """Make httpx's client, which reads the proxy and certificate variables."""
        uses_proxies = self.address.host not in LOOPBACK  # a company's proxy cannot reach this machine's loopback
        try:
            return client_type(base_url=self.address, headers=self.headers, trust_env=uses_proxies, **options)
        except ImportError:
            cure = "Run `pip install 'httpx[socks]'`, or unset it."
            raise BezzelError(f"A proxy variable, such as ALL_PROXY, names a SOCKS proxy. {cure}") from None
        except (ValueError, httpx.InvalidURL):  # the message may hold the proxy's password
            variables = "HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY"
            raise BezzelError(f"One of {variables} is not valid. A proxy is like http://host:3128.") from None
        except OSError as error:
            cure = "Check SSL_CERT_FILE, SSL_CERT_DIR and SSLKEYLOGFILE."
            raise BezzelError(f"Cannot set up TLS: {error.strerror}. {cure}") from None


class Transport(ABC):
    """Builds, retries and parses requests. A subclass supplies only the steps that wait."""

    http: httpx.Client | httpx.AsyncClient

    def __init__(self, endpoint: Endpoint, retry_seconds: float) -> None:
        self.endpoint = endpoint
        self.url = str(endpoint.address.copy_with(userinfo=b"")).rstrip("/")
        self.retry_seconds = retry_seconds
        self.has_connected = False

    @abstractmethod
    async def send(self, request: httpx.Request) -> httpx.Response:
        """Send a request, and return its reply with the body still unread."""

    @abstractmethod
    def body(self, reply: httpx.Response) -> AsyncIterator[bytes]:
        """Read a reply's body, piece by piece."""

    @abstractmethod
    async def release(self, reply: httpx.Response) -> None:
        """Give a reply's connection back."""

    @abstractmethod
    async def sleep(self, seconds: float) -> None: ...

    @abstractmethod
    async def on_disk(self, work: Callable[[], T]) -> T:
        """Do slow work on a file, without holding up other tasks."""

    @abstractmethod
    async def close(self) -> None: ...

    async def json(
        self,
        method: str,
        path: str,
        query: Mapping[str, Any] | None = None,
        body: Any = None,
        headers: Mapping[str, str] | None = None,
        deadline: float = math.inf,
        if_repeated: str | None = None,
    ) -> Json:
        """Make a request, with retries, and return its parsed reply.

        `if_repeated` is the code that the service gives when an attempt whose reply was lost did its work.
        """
        retries = Retries(deadline)
        while True:
            try:
                return await self.json_once(self.request(method, path, query, body, headers, deadline))
            except BezzelError as error:
                if retries.failures and error.code == if_repeated:
                    return {}
                await self.pause_or_raise(retries, error)

    async def json_once(self, request: httpx.Request) -> Json:
        """Make one attempt at a request, and return its parsed reply."""
        async with self.open(request) as reply:
            if reply.status_code == httpx.codes.NO_CONTENT:
                return {}
            if (members := await self._json_object(reply)) is None:
                raise ApiError(self._foreign_problem(reply))
            return members

    async def pause_or_raise(self, retries: Retries, error: BezzelError) -> None:
        """Wait before the next attempt, or raise the error if there is to be none."""
        # A service that was never there is more likely a wrong address than a restart.
        patience = self.retry_seconds if self.has_connected else min(self.retry_seconds, FIRST_CONTACT_SECONDS)
        await self.sleep(retries.next_pause(error, patience))

    def request(
        self,
        method: str,
        path: str,
        query: Mapping[str, Any] | None = None,
        body: Any = None,
        headers: Mapping[str, str] | None = None,
        deadline: float = math.inf,
    ) -> httpx.Request:
        """Build a request that times out soon after the deadline. Parameters that are None are left out."""
        seconds_left = max(0, deadline - time.monotonic())
        seconds = min(REPLY_SECONDS, seconds_left + LAST_REPLY_SECONDS)
        timeout = httpx.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS))
        content = None if body is None else json.dumps(body, separators=(",", ":"), default=_plain)
        given = {name: _parameter(value) for name, value in (query or {}).items() if value is not None}
        headers = dict(headers or {})
        if content:
            headers["Content-Type"] = "application/json"
        return self.http.build_request(
            method, path, params=given or None, content=content, headers=headers, timeout=timeout
        )

    @asynccontextmanager
    async def open(self, request: httpx.Request) -> AsyncIterator[httpx.Response]:
        """Make one attempt at a request. The reply is a success, and its body is still to be read."""
        try:
            reply = await self.send(request)
            self.has_connected = True
            try:
                if not reply.is_success:
                    retry_after = retry_after_seconds(reply.headers.get("Retry-After", ""))
                    raise ApiError(await self._problem(reply), retry_after)
                yield reply
            finally:
                await self.release(reply)
        except httpx.RequestError as error:
            self.has_connected |= not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
            cause = str(error).rstrip(".") or type(error).__name__
            raise Unreachable(f"No answer from {self.url}: {cause}.") from error

    async def _json_object(self, reply: httpx.Response) -> Json | None:
        content = b"".join([piece async for piece in self.body(reply)])
        with suppress(ValueError):
            if isinstance(members := json.loads(content), dict):
                return members
        return None

    async def _problem(self, reply: httpx.Response) -> Json:
        members = await self._json_object(reply) or {}
        return members if members.keys() >= {"status", "code", "detail"} else self._foreign_problem(reply)

    def _foreign_problem(self, reply: httpx.Response) -> Json:
        moved = f", pointing to {reply.headers['Location']}" if reply.has_redirect_location else ""
        detail = (
            f"{self.url} answered {reply.status_code} {reply.reason_phrase}{moved}, and not as Bezzel does. "
            "Check the address, and any proxy in front of the service."
        )
        return {"status": reply.status_code, "code": "unexpected_reply", "detail": detail}


def _address(url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL):
        address = httpx.URL(url.strip())
        if address.scheme in ("http", "https") and address.host and (address.port or 0) in PORTS:
            return address
    raise BezzelError(f"The service's address (BEZZEL_URL) should be like {DEFAULT_URL}, with http:// or https://.")


def _authorization(api_key: str | None) -> dict[str, str]:
    if not (key := (api_key or "").strip()):
        return {}
    if not (key.isascii() and key.isprintable()):
        raise BezzelError("The API key (BEZZEL_API_KEY) holds characters that no key has. Copy it again.")
    return {"Authorization": f"Bearer {key}"}


def _parameter(value: Any) -> Any:
    """Turn a value into one that httpx can put in a query. A collection repeats its parameter."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # an argument that was not UTF-8 has surrogates in it
    if isinstance(value, datetime):
        return value.astimezone().isoformat()  # a naive time is local
    if isinstance(value, list | tuple | set | frozenset):
        return list(map(_parameter, value))
    return value


def _plain(value: Any) -> Any:
    """Turn NumPy's numbers and arrays, sets, ranges and mappings into what JSON has."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, set | frozenset | range):
        return list(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"A {type(value).__name__} cannot be sent as JSON.")
