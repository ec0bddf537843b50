"""`AsyncClient`, for asyncio. However many tasks use one, it keeps few requests open."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import aclosing, contextmanager, suppress
from typing import Self, TypeVar

import httpx

from bezzel.client.client import Operations
from bezzel.client.errors import BezzelError
from bezzel.client.records import Json
from bezzel.client.transport import Endpoint, Transport
from bezzel.client.waiting import Poller, Subject, seconds_until

T = TypeVar("T")

MOST_REQUESTS = 32  # far below the service's limit for a key, and httpx's pool grows slow with more
MOST_LONG_POLLS = 16  # so that waits never keep other requests out
CROWD_POLLS_PER_SECOND = 50


class AsyncClient(Operations):
    """Has the methods of `Client`, to `await` or to use with `async for`.

    Cancelling a call returns at once, and leaves the job running. Use one client in one event loop.
    """

    def __init__(self, url: str | None = None, api_key: str | None = None, *, retry_seconds: float = 60) -> None:
        super().__init__(CrowdPoller(AsyncTransport(Endpoint.of(url, api_key), retry_seconds)))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class AsyncTransport(Transport):
    """Waits by suspending its task."""

    http: httpx.AsyncClient

    def __init__(self, endpoint: Endpoint, retry_seconds: float) -> None:
        super().__init__(endpoint, retry_seconds)
        # Downloads are not limited, as their readers may be waiting for other requests.
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=MOST_REQUESTS)
        self.http = endpoint.http_client(httpx.AsyncClient, limits=limits)
        self._request_permits = asyncio.Semaphore(MOST_REQUESTS)

    async def json_once(self, request: httpx.Request) -> Json:
        async with self._request_permits:
            return await super().json_once(request)

    async def send(self, request: httpx.Request) -> httpx.Response:
        return await self.http.send(request, stream=True)

    def body(self, reply: httpx.Response) -> AsyncIterator[bytes]:
        return reply.aiter_bytes()

    async def release(self, reply: httpx.Response) -> None:
        await reply.aclose()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def on_disk(self, work: Callable[[], T]) -> T:
        return await asyncio.to_thread(work)

    async def close(self) -> None:
        await self.http.aclose()


class CrowdPoller(Poller):
    """Gives the first few waits a long poll each. All the others share one, on the feed of events."""

    def __init__(self, transport: Transport) -> None:
        super().__init__(transport)
        self._long_polls = 0
        self._listeners: defaultdict[str, set[asyncio.Event]] = defaultdict(set)
        self._follower: asyncio.Task[None] | None = None
        self._has_cursor = asyncio.Event()

    async def poll(self, known: Subject, hold: float, deadline: float) -> Subject:
        if self._long_polls >= MOST_LONG_POLLS:
            return await self._poll_by_feed(known, hold, deadline)
        self._long_polls += 1
        try:
            return await super().poll(known, hold, deadline)
        finally:
            self._long_polls -= 1

    async def _poll_by_feed(self, known: Subject, hold: float, deadline: float) -> Subject:
        with self._listening(known.id) as ended:
            # An ending before the feed's cursor shows in the first read, and a later one comes as an event.
            await _wait_for(self._has_cursor, min(hold, seconds_until(deadline)))
            latest = await super().poll(known, 0, deadline)
            hold = max(hold, len(self._listeners) / CROWD_POLLS_PER_SECOND)
            if latest.done or not await _wait_for(ended, min(hold, seconds_until(deadline))):
                return latest
        return await super().poll(latest, 0, deadline)

    @contextmanager
    def _listening(self, subject_id: str) -> Iterator[asyncio.Event]:
        """Give an event that is set when this job or batch ends. The feed is followed while anyone listens."""
        if self._follower is None or self._follower.done():
            self._has_cursor = asyncio.Event()
            self._follower = asyncio.create_task(self._follow(self._has_cursor))
        self._listeners[subject_id].add(ended := asyncio.Event())
        try:
            yield ended
        finally:
            self._listeners[subject_id].remove(ended)
            if not self._listeners[subject_id]:
                del self._listeners[subject_id]
            if not self._listeners:
                self._follower.cancel()
                self._follower = None

    async def _follow(self, has_cursor: asyncio.Event) -> None:
        """Wake the listeners of each event. If the feed fails, their own reads meet the error or find the ending."""
        with suppress(BezzelError):
            try:
                now = await self.transport.json("GET", "/v1/events", {"after": "now"})
            finally:
                has_cursor.set()
            async with aclosing(self.events(now["cursor"], follow=True)) as events:
                async for event in events:
                    for ended in self._listeners.get(event["job_id"] or event["batch_id"], ()):
                        ended.set()


async def _wait_for(event: asyncio.Event, seconds: float) -> bool:
    """Wait until the event is set or the time is up, and return whether it is set."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()
