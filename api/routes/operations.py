"""Health, workers and metrics."""

from collections import defaultdict
from datetime import datetime
from typing import Literal

from flask import Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import BaseModel, Field

from api.framework.routing import Routes
from api.framework.state import context, owner
from api.serving.metrics import exposition
from services.core.times import timestamp
from services.jobs.job import State
from services.jobs.querying.listing import count_by_state
from services.jobs.scheduling.workers import CAPACITY, QUICK_SLOTS, live_workers, running_shards
from services.kinds.kind import Json
from services.storage.database import AnyRow

routes = Routes("Operations")


class Health(BaseModel):
    status: Literal["ok"]


class Readiness(Health):
    workers: int = Field(description="Jobs are accepted even with none, and wait for one.")


class RunningShard(BaseModel):
    job_id: str | None = Field(description="Null for another key's work.")
    shard: int | None = Field(description="Null for another key's work.")
    seconds: float = Field(description="How long it has run, less any pauses.")


class Worker(BaseModel):
    name: str
    slots: int
    quick_slots: int
    started_at: datetime
    last_heartbeat: datetime
    running: list[RunningShard] = Field(description="One for each busy slot, the quick slot included.")


class Workers(BaseModel):
    workers: list[Worker]


class Status(BaseModel):
    workers: int
    slots: int = Field(description="Those of all the workers, without their quick slots.")
    busy_slots: int
    jobs: dict[State, int] = Field(description="Your own, by state.")


@routes.get("/healthz", reply=Health)
def health() -> Json:
    """Say whether this process is alive."""
    return {"status": "ok"}


@routes.get("/readyz", reply=Readiness)
def readiness() -> Json:
    """Say whether jobs can be accepted, which takes the database but not the broker."""
    return {"status": "ok", "workers": len(live_workers(context().database))}


@routes.get("/v1/workers", reply=Workers)
def list_workers() -> Json:
    """List the live workers, and what their slots are running."""
    running = defaultdict(list)
    for shard in running_shards(context().database):
        job_id, number = (shard.id, shard.number) if shard.owner == owner() else (None, None)
        running[shard.worker].append({"job_id": job_id, "shard": number, "seconds": round(max(0, shard.seconds), 1)})
    return {"workers": [_worker_reply(worker, running[worker.name]) for worker in live_workers(context().database)]}


def _worker_reply(worker: AnyRow, running: list[Json]) -> Json:
    return {
        "name": worker.name,
        "slots": worker.slots,
        "quick_slots": QUICK_SLOTS,
        "started_at": timestamp(worker.started_at),
        "last_heartbeat": timestamp(worker.heartbeat_at),
        "running": running,
    }


@routes.get("/v1/status", reply=Status)
def get_status() -> Json:
    """Count the workers, their slots, and your jobs in each state."""
    with context().database.reading() as connection:
        capacity = connection.execute(CAPACITY).one()
    return {**capacity._asdict(), "jobs": count_by_state(context().database, owner())}


@routes.get("/metrics", media_types=["text/plain"])
def metrics() -> Response:
    """Give metrics for Prometheus."""
    return Response(exposition(context().database), content_type=CONTENT_TYPE_PLAIN_0_0_4)
