"""The client's methods that find and control stored jobs, and that hear when they end."""

from collections.abc import AsyncGenerator, Collection
from datetime import datetime
from typing import Any, overload

from bezzel.client.base import Base
from bezzel.client.records import Batch, Job, Json, State, path_of

PAGE_JOBS = 1000
PAGE_BATCHES = 100


class Managing(Base):
    async def status(self) -> Json:
        """Return the numbers of `workers`, `slots` and `busy_slots`, and your `jobs` counted by state."""
        return await self._transport.json("GET", "/v1/status")

    async def workers(self) -> list[Json]:
        """List the live workers, each with its `slots` and the shards that it is `running`."""
        return list((await self._transport.json("GET", "/v1/workers"))["workers"])

    async def jobs(
        self,
        *,
        state: State | Collection[State] | None = None,
        kind: str | None = None,
        label: str | None = None,
        batch_id: str | None = None,
        q: str | None = None,
        created_after: datetime | str | None = None,
        created_before: datetime | str | None = None,
        limit: int | None = None,
    ) -> AsyncGenerator[Job, None]:
        """Yield your jobs, newest first. `state` may be several, and `q` is a part of the label in any letter case."""
        filters: Json = {"state": state, "kind": kind, "label": label, "batch_id": batch_id, "q": q}
        filters |= {"created_after": created_after, "created_before": created_before}
        async for page in self._pages("/v1/jobs", "jobs", filters, PAGE_JOBS, limit):
            for reply in page:
                yield self._job(reply)

    async def batches(
        self, *, q: str | None = None, done: bool | None = None, limit: int | None = None
    ) -> AsyncGenerator[Batch, None]:
        """Yield your batches, newest first, with empty `job_ids`. `q` is a part of the batch's own label."""
        async for page in self._pages("/v1/batches", "batches", {"q": q, "done": done}, PAGE_BATCHES, limit):
            for reply in page:
                yield self._batch({"job_ids": []} | reply)

    async def batch_jobs(self, batch: Batch) -> list[Job]:
        """Read a batch's jobs as they are now, in the order of its request, less any that were deleted."""
        job_ids = batch.job_ids or (await self.batch(batch)).job_ids
        found = {job.id: job async for job in self.jobs(batch_id=batch.id)}
        return [found[job_id] for job_id in job_ids if job_id in found]

    @overload
    async def update(self, subject: Job | str, **fields: Any) -> Job: ...

    @overload
    async def update(self, subject: Batch, **fields: Any) -> Batch: ...

    async def update(self, subject: Any, **fields: Any) -> Any:
        """Change the `priority`, `keep_seconds`, `label` or `metadata` of a job or a batch, and return it.

        A field that is left out stays as it is, and one that is None is cleared.
        """
        reply = await self._transport.json("PATCH", path_of(subject), body=fields)
        return self._batch(reply) if isinstance(subject, Batch) else self._job(reply)

    async def cancel(self, subject: Job | Batch | str) -> None:
        """Stop a job or a batch. Its finished shards are kept for a resume."""
        await self._transport.json("POST", f"{path_of(subject)}/cancel")

    async def resume(self, subject: Job | Batch | str, *, timeout_seconds: float | None = None) -> None:
        """Continue what failed or was cancelled. `wait` then follows it."""
        body = {} if timeout_seconds is None else {"timeout_seconds": timeout_seconds}
        await self._transport.json("POST", f"{path_of(subject)}/resume", body=body, if_repeated="wrong_state")

    async def delete(self, subject: Job | Batch | str) -> None:
        """Delete a job, or a batch with its jobs."""
        await self._transport.json("DELETE", path_of(subject), if_repeated="not_found")

    async def prune(self, /, *, dry_run: bool = False, **conditions: Any) -> Json:
        """Delete the jobs that are done and meet all of `older_than_seconds`, `state`, `label` and `q` that are given.

        It returns their `count`. A dry run deletes nothing, and returns the `job_ids` of the oldest too.
        """
        count = 0
        while True:
            reply = await self._transport.json("POST", "/v1/prunings", body={**conditions, "dry_run": dry_run})
            count += reply["count"]
            if not reply["more"]:
                return {"count": count, "job_ids": reply["job_ids"]}

    def events(
        self, after: str | None = None, *, follow: bool = False, type: str | Collection[str] | None = None
    ) -> AsyncGenerator[Json, None]:
        """Yield your events, oldest first, of every `type` or of those given. With `follow`, go on for ever.

        Each has a `cursor`: to go on later, give the last one that you handled as `after`. "now" skips the past.
        """
        return self._poller.events(after, follow, type)

    async def redeliver(self, subject: Job | Batch | str) -> None:
        """Send the latest event of a job or a batch to its webhook again, under the same `webhook-id`."""
        await self._transport.json("POST", f"{path_of(subject)}/webhook/redeliver")

    async def webhook_secret(self) -> str:
        """Read the secret that signs your webhooks."""
        return str((await self._transport.json("GET", "/v1/webhooks/secret"))["secret"])

    async def rotate_webhook_secret(self) -> str:
        """Replace the secret, and return the new one. For a day, deliveries are signed with the old one too."""
        # It is never retried, as a second rotation would retire the secret that receivers still have.
        request = self._transport.request("POST", "/v1/webhooks/secret/rotate")
        return str((await self._transport.json_once(request))["secret"])
