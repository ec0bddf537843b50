"""Show a job's shards: a page at a time, or all in one ledger."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from flask import Response
from pydantic import BaseModel, Field

from api.files.downloads import USUAL_MEMORY, download
from api.files.preconditions import enforce_preconditions
from api.framework.routing import LARGEST_INDEX, Query, Routes, next_page
from api.framework.state import context, own_job, owner
from api.routes.jobs.replies import job_reply
from services.jobs.finishing.audit import dump_runs, load_runs
from services.jobs.querying import queries
from services.kinds.kind import Json
from services.storage.checksums import is_sound_shard
from services.storage.database import AnyRow

routes = Routes("Jobs")

NDJSON = "application/x-ndjson"


class Run(BaseModel):
    worker: str
    version: str | None
    subtotal: Json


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


@routes.get("/v1/jobs/<job_id>/ledger.ndjson", media_types=[NDJSON])
def export_ledger(job_id: str) -> Response:
    """Stream the ledger: a line that describes the job, then one for each shard that has been started."""
    database = context().database
    job = own_job(job_id)
    enforce_preconditions()
    count = queries.count_shards(database, job.result_id)
    pages = queries.all_shards_of(database, job.result_id, count)
    heading = _line(_heading(job))
    return download(_ledger(heading, pages), NDJSON, lines=1 + count, memory=USUAL_MEMORY + len(heading))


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
