"""The client's methods that send the service something to solve or to check."""

import uuid
from collections.abc import Iterable, Mapping
from typing import Any

from bezzel.client.base import Base
from bezzel.client.records import Batch, Job, Json


class Submitting(Base):
    async def run(self, /, kind: str, **fields: Any) -> Job:
        """Submit a job and wait for it to succeed."""
        return await self.wait(await self.submit(kind, **fields))

    async def approximate(self, /, n: int, **fields: Any) -> Job:
        """Estimate the number of solutions. The job's result has a `count_text`, and the `relative_error` of that."""
        return await self.run("queens.approximate", n=n, **fields)

    async def sample(self, /, n: int, **fields: Any) -> Job:
        """Choose `count` solutions uniformly at random. Read them from the job as any list is read."""
        return await self.run("queens.sample", n=n, **fields)

    async def submit(self, /, kind: str, *, idempotency_key: str | None = None, **fields: Any) -> Job:
        """Submit a job. However often it is retried it makes one, and a key of your own extends that across calls."""
        return await self.submit_request({"kind": kind, **fields}, idempotency_key=idempotency_key)

    async def submit_request(self, request: Mapping[str, Any], *, idempotency_key: str | None = None) -> Job:
        """Submit a job whose request is already a mapping."""
        return self._job(await self._create("/v1/jobs", dict(request), idempotency_key))

    async def submit_batch(
        self,
        requests: Iterable[Mapping[str, Any]],
        *,
        idempotency_key: str | None = None,
        webhook: str | None = None,
        label: str | None = None,
        metadata: Mapping[str, str] | None = None,
        priority: int | None = None,
        keep_seconds: float | None = None,
    ) -> Batch:
        """Submit many jobs, of which either all are accepted or none.

        `label` and `metadata` are the batch's own. `priority` and `keep_seconds` are defaults for its jobs.
        """
        own = {"webhook": webhook, "label": label, "metadata": metadata}
        defaults = {"priority": priority, "keep_seconds": keep_seconds}
        given = {name: value for name, value in (own | defaults).items() if value is not None}
        body = {"jobs": list(map(dict, requests)), **given}
        return self._batch(await self._create("/v1/batches", body, idempotency_key))

    async def estimate(self, /, kind: str, **fields: Any) -> Json:
        """Estimate a job's `solutions`, `cpu_seconds` and `stored_bytes`, and say whether it is `within_budget`."""
        return await self._transport.json("POST", "/v1/estimates", body={"kind": kind, **fields})

    async def check_queens(self, /, board: Any, **fields: Any) -> Json:
        """Check a board in any notation, and return `valid`, `complete` and `faults`."""
        return await self._transport.json("POST", "/v1/queens/check", body={"board": board, **fields})

    async def grade_queens(self, items: Iterable[Mapping[str, Any]]) -> list[Json]:
        """Grade answers, and return each one's `correct`, `code`, `detail`, `solution` and `read_as`.

        An item has the answer as `board`, and the question as `n` and `fixed` or as a drawn `puzzle`. Its grade
        repeats any `id`.
        """
        reply = await self._transport.json("POST", "/v1/queens/grades", body={"items": list(map(dict, items))})
        return list(reply["grades"])

    async def check_tiling(self, /, board: Any, **fields: Any) -> Json:
        """Check rows of tile numbers, and return `valid` and `faults`."""
        return await self._transport.json("POST", "/v1/tiling/check", body={"board": board, **fields})

    async def _create(self, path: str, body: Json, idempotency_key: str | None) -> Json:
        headers = {"Idempotency-Key": idempotency_key or str(uuid.uuid4())}
        return await self._transport.json("POST", path, body=body, headers=headers)
