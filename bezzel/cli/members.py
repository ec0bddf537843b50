"""The jobs of a batch, with a stand-in for each one that was deleted."""

import json
from typing import TYPE_CHECKING, NamedTuple

from bezzel.client.records import Batch, Job, Json

if TYPE_CHECKING:
    from bezzel import Client


class Deleted(NamedTuple):
    json: Json
    state: str = "deleted"


Member = Job | Deleted


def members_of(client: "Client", batch: Batch) -> list[Member]:
    """Read every job of a batch, in the order of its request."""
    lines = (line for piece in client.batch_results(batch, "ndjson") for line in piece.splitlines())
    return [Deleted(job) if job["state"] == "deleted" else Job.from_json(job) for job in map(json.loads, lines)]
