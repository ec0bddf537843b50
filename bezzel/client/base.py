"""What every part of the client stands on: the connection, and reading or waiting for a job."""

from collections.abc import AsyncGenerator, Callable
from typing import Any, overload
from urllib.parse import urlsplit

from bezzel.client.notebook import NotebookViewer
from bezzel.client.records import Batch, Job, JobFailed, Json, path_of
from bezzel.client.waiting import Poller


class Base:
    def __init__(self, poller: Poller) -> None:
        self._poller = poller
        self._transport = poller.transport
        self._viewer = NotebookViewer(self._transport.endpoint)
        self._kinds: dict[str, Json] = {}
        self.url = self._transport.url

    async def close(self) -> None:
        """Close the connections. Jobs go on."""
        await self._transport.close()

    async def kinds(self) -> dict[str, Json]:
        """Return each kind of job by name: its `title`, `request_schema`, `result_schema`, `example` and `links`."""
        reply = await self._transport.json("GET", "/v1/kinds")
        self._kinds = {kind["name"]: kind for kind in reply["kinds"]}
        return self._kinds

    async def kind_of(self, job: Job) -> Json:
        """Return the job's entry in `kinds()`, which is asked for only once."""
        return self._kinds.get(job.kind) or (await self.kinds())[job.kind]

    @overload
    async def wait(
        self, subject: Job | str, *, timeout: float | None = None, on_progress: Callable[[Job], object] | None = None
    ) -> Job: ...

    @overload
    async def wait(
        self, subject: Batch, *, timeout: float | None = None, on_progress: Callable[[Batch], object] | None = None
    ) -> Batch: ...

    async def wait(self, subject: Any, *, timeout: float | None = None, on_progress: Any = None) -> Any:
        """Return a job once it has succeeded, or a batch once all of its jobs are done.

        It raises JobFailed if the job fails or is cancelled, and WaitExpired after `timeout` seconds.
        """
        first: Any = await self.job(subject) if isinstance(subject, str) else subject
        latest = await self._poller.until_done(first, timeout, on_progress)
        if isinstance(latest, Job) and latest.state != "succeeded":
            raise JobFailed(latest)
        return latest

    async def job(self, job: Job | str) -> Job:
        """Read a job as it is now."""
        return self._job(await self._transport.json("GET", path_of(job)))

    async def batch(self, batch: Batch | str) -> Batch:
        """Read a batch as it is now."""
        return self._batch(await self._transport.json("GET", path_of(batch, "batches")))

    def _job(self, reply: Json) -> Job:
        return Job.from_json(reply).shown_by(self._viewer)

    def _batch(self, reply: Json) -> Batch:
        return Batch.from_json(reply).shown_by(self._viewer)

    async def _pages(
        self, path: str, member: str, query: Json, page_size: int, limit: int | None
    ) -> AsyncGenerator[list[Any], None]:
        """Yield the `member` of each page of a collection, up to `limit` entries in all."""
        page = await self._transport.json("GET", path, query | {"limit": min(page_size, limit or page_size)})
        while True:
            yield (entries := page[member][:limit])
            limit = None if limit is None else limit - len(entries)
            if limit == 0 or not page["next"]:
                return
            # Only its query is taken, as its path has a proxy's prefix or not, by the service's settings.
            page = await self._transport.json("GET", f"{path}?{urlsplit(page['next']).query}")
