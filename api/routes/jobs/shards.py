"""Show a job's shards: a page at a time, or all in one ledger."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from api.framework.routing import LARGEST_INDEX, Query, Routes, next_page
from api.framework.state import context, own_job, owner
from api.routes.jobs.replies import job_reply
from services.jobs.finishing.audit import dump_runs, load_runs
from services.jobs.querying import queries
from services.kinds.kind import Json
from services.results.exports.file import File
from services.storage.checksums import is_sound_shard
from services.storage.database import AnyRow

routes = Routes("Jobs")

PAGE_MEMORY = 8 * 2**20


class Run(BaseModel):
    worker: str
    version: str | None
    subtotal: Json
    machine: str | None = Field(description="The same for all the workers of one machine, until it restarts.")


class Shard(BaseModel):
    number: int
    range: tuple[int, int] = Field(description="Its first unit of work, and the one after its last.")
    state: Literal["pending", "leased", "done"]
    subtotal: Json | None = Field(description="Null until it is done, and if it fails its checksum.")
    attempts: int
    worker: str
    version: str | None = Field(description="The release that finished it. Null in the oldest rows.")
    seconds: float | None
    runs: list[Run] | None = Field(description="Of an audited shard: every run, in order.")


class ShardPage(BaseModel):
    shards: list[Shard]
    next: str | None


class ShardsQuery(Query):
    offset: int = Field(default=0, ge=0, le=LARGEST_INDEX)
    limit: int = Field(default=100, ge=1, le=1000)


@routes.get("/v1/jobs/<job_id>/shards", reply=ShardPage, example="limit=10")
def list_shards(job_id: str, query: ShardsQuery) -> Json:
    """List the shards that have been started."""
    database = context().database
    job = queries.find_job(database, owner(), job_id)
    page, offset = queries.shard_page(database, job.result_id, query.offset, query.limit)
    return {"shards": [_shard_reply(shard) for shard in page], "next": offset and next_page(offset=offset)}


class Ledger(NamedTuple):
    heading: bytes
    shards: int
    pages: Iterable[Sequence[AnyRow]]

    def memory(self) -> int:
        return PAGE_MEMORY + len(self.heading)

    def as_ndjson(self) -> File:
        return File(lambda: _ledger(self.heading, self.pages), lines=1 + self.shards)


def select_ledger(job_id: str) -> Ledger:
    """Stream the ledger.

    Its first line describes the job, and then there is one for each shard that has been started.
    """
    database, job = context().database, own_job(job_id)
    count = queries.count_shards(database, job.result_id)
    return Ledger(_line(_heading(job)), count, queries.all_shards_of(database, job.result_id, count))


def _heading(job: AnyRow) -> Json:
    reply = job_reply(job, base=0)
    described = {name: reply[name] for name in ("id", "kind", "spec", "state", "result")}
    return described | {"plan": job.plan, "plan_version": job.plan_version}


def _ledger(heading: bytes, pages: Iterable[Sequence[AnyRow]]) -> Iterator[bytes]:
    yield heading
    for page in pages:
        yield b"".join(_line(_shard_reply(shard)) for shard in page)


def _line(fields: Json) -> bytes:
    return f"{json.dumps(fields)}\n".encode()


def _shard_reply(shard: AnyRow) -> Json:
    return {
        "number": shard.number,
        "range": [shard.start, shard.stop],
        "state": shard.state,
        "subtotal": json.loads(shard.subtotal_text) if is_sound_shard(shard) else None,
        "attempts": shard.attempts,
        "worker": shard.worker,
        "version": shard.version,
        "seconds": shard.seconds,
        "runs": dump_runs(load_runs(shard.runs)),
    }
