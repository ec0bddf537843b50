"""Waits for jobs, batches and events by long polling."""

import inspect
import math
import time
from collections.abc import AsyncGenerator, Callable, Collection
from typing import Any, TypeVar

from bezzel.client.errors import BezzelError
from bezzel.client.records import Batch, Job, Json, WaitExpired, path_of
from bezzel.client.retries import is_transient
from bezzel.client.transport import Transport

Subject = TypeVar("Subject", Job, Batch)

HOLD_SECONDS = 30
WATCHED_HOLD_SECONDS = 0.5
LEAST_POLL_SECONDS = 0.25  # a service with too many long polls answers at once
PAGE_EVENTS = 1000


class Poller:
    """Does the waiting of one client."""

    def __init__(self, transport: Transport) -> None:
        self.transport = transport

    async def until_done(
        self, latest: Subject, timeout: float | None, on_progress: Callable[[Subject], object] | None
    ) -> Subject:
        """Return the job or batch once it is done, however it ended."""
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        hold = WATCHED_HOLD_SECONDS if on_progress else HOLD_SECONDS
        while True:
            began = time.monotonic()
            try:
                latest = await self.poll(latest, hold, deadline)
            except BezzelError as error:
                if is_transient(error) and deadline - began < self.transport.retry_seconds:
                    raise WaitExpired(latest) from error
                raise
            await notify(on_progress, latest)
            if latest.done:
                return latest
            if time.monotonic() >= deadline:
                raise WaitExpired(latest)
            await self.transport.sleep(seconds_until(min(began + LEAST_POLL_SECONDS, deadline)))

    async def poll(self, known: Subject, hold: float, deadline: float) -> Subject:
        """Read a job or a batch again, as soon as it is done or else after `hold` seconds."""
        query: Json = {"wait": round(min(hold, seconds_until(deadline)), 3)}
        unchanged: Json = {}
        if isinstance(known, Batch) and known.job_ids:  # the ids are most of a batch's size
            query["job_ids"] = False
            unchanged["job_ids"] = known.job_ids
        reply = await self.transport.json("GET", path_of(known), query, deadline=deadline)
        return known.from_json(reply | unchanged).shown_by(known.viewer)

    async def events(
        self, after: str | None, follow: bool, types: str | Collection[str] | None = None
    ) -> AsyncGenerator[Json, None]:
        """Yield the events after a cursor, and with `follow` wait for more."""
        while True:
            began = time.monotonic()
            wait = HOLD_SECONDS if follow and after != "now" else 0  # a retry of "now" would start later
            query = {"after": after, "type": types, "wait": wait, "limit": PAGE_EVENTS}
            page = await self.transport.json("GET", "/v1/events", query)
            for event in page["events"]:
                yield event
            after = page["cursor"]
            if not page["events"]:
                if not follow:
                    return
                await self.transport.sleep(seconds_until(began + LEAST_POLL_SECONDS))


async def notify(callback: Callable[..., object] | None, *values: Any) -> None:
    """Call a caller's callback, if there is one. It may be a coroutine function."""
    if callback and inspect.isawaitable(outcome := callback(*values)):
        await outcome


def seconds_until(moment: float) -> float:
    return max(0, moment - time.monotonic())
