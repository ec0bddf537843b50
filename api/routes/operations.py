"""Health, workers and metrics."""

from typing import Literal

from flask import Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import BaseModel, Field

from api.framework.routing import Routes
from api.framework.state import context
from api.routes.jobs.replies import Workers
from api.serving.metrics import exposition
from services.core.times import timestamp
from services.jobs.scheduling.workers import QUICK_SLOTS, live_workers
from services.kinds.kind import Json

routes = Routes("Operations")


class Health(BaseModel):
    status: Literal["ok"]


class Readiness(Health):
    workers: int = Field(description="Jobs are accepted even with none, and wait for one.")


@routes.get("/healthz", reply=Health)
def health() -> Json:
    """Whether this process is alive."""
    return {"status": "ok"}


@routes.get("/readyz", reply=Readiness)
def readiness() -> Json:
    """Whether jobs can be accepted, which takes the database but not the broker."""
    return {"status": "ok", "workers": len(live_workers(context().database))}


@routes.get("/v1/workers", reply=Workers)
def list_workers() -> Json:
    """List the live workers."""
    return {
        "workers": [
            {"name": worker.name, "slots": worker.slots, "quick_slots": QUICK_SLOTS}
            | {"started_at": timestamp(worker.started_at), "last_heartbeat": timestamp(worker.heartbeat_at)}
            for worker in live_workers(context().database)
        ]
    }


@routes.get("/metrics", media_types=["text/plain"])
def metrics() -> Response:
    """Metrics for Prometheus."""
    return Response(exposition(context().database), content_type=CONTENT_TYPE_PLAIN_0_0_4)
