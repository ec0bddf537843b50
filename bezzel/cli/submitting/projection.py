"""`bezzel count --sample`: runs a few random parts of a count, and projects the whole from them."""

import math
import random
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from bezzel.cli.exits import BadInput, Failure
from bezzel.cli.following import follow
from bezzel.cli.service.connection import connected
from bezzel.cli.views.tables import print_columns
from bezzel.cli.views.terminal import is_terminal, print_json, say
from bezzel.client.client import Client
from bezzel.client.records import Job, JobFailed, Json

PART_SECONDS = 5
"""Long enough that a part's own setup adds little to the projected time."""
TIME_UNITS = {"years": 365.25 * 86400, "days": 86400, "hours": 3600, "minutes": 60}


class Projection(NamedTuple):
    total: float
    standard_error: float


def project(sampled: Sequence[float], parts: int) -> Projection:
    """The sum over all parts, from two or more that were drawn uniformly without repeats."""
    unsampled_share = 1 - len(sampled) / parts
    error_of_mean = statistics.stdev(sampled) * math.sqrt(unsampled_share / len(sampled))
    return Projection(parts * statistics.fmean(sampled), parts * error_of_mean)


def sample_count(request: Json, sample: int, seed: int | None, as_json: bool) -> None:
    with connected(will_solve=True) as service:
        client = service.client
        if "parts" in request:
            client.estimate(**request, part=0)  # a number that is out of range is refused before any are drawn
        parts = request.get("parts") or _parts_for(client, request, sample)
        if sample > parts:
            raise BadInput(f"{sample:,} parts cannot be drawn from {parts:,}. Lower --sample.")
        drawn = random.Random(seed).sample(range(parts), sample)
        # A reused result would have no time of its own.
        batch = client.submit_batch(request | {"part": part, "parts": parts, "reuse": False} for part in drawn)
        follow(service, batch)
        jobs = client.batch_jobs(batch)
    _require_all(jobs, sample)
    count = project([job.result["part_count"] for job in jobs], parts)
    seconds = project([job.cpu_seconds for job in jobs], parts)
    if as_json:
        drawn_from = {"sample": sample, "parts": parts, "partition": jobs[0].result["partition"], "batch_id": batch.id}
        print_json(drawn_from | {"projected_count": count._asdict(), "projected_cpu_seconds": seconds._asdict()})
    else:
        _print(count, seconds)
        say(f"This is a projection from {sample:,} of {parts:,} parts, and not a count.", style="dim")


def _parts_for(client: Client, request: Json, sample: int) -> int:
    schema = client.kinds()[request["kind"]]["request_schema"]
    most = schema["properties"]["parts"]["anyOf"][0]["maximum"]
    as_one_part: Json = request | {"part": 0, "parts": 1}
    seconds = client.estimate(**as_one_part)["cpu_seconds"]
    return int(min(most, max(sample, math.ceil(seconds / PART_SECONDS))))


def _require_all(jobs: Sequence[Job], sample: int) -> None:
    """The parts that fail are the long ones, so the rest would not be a fair sample."""
    for job in jobs:
        if job.state != "succeeded":
            raise JobFailed(job)
    if len(jobs) < sample:
        raise Failure("Some of the parts were deleted, so the rest are not a fair sample. Run it again.")


def _print(count: Projection, seconds: Projection) -> None:
    units = TIME_UNITS.items() if is_terminal() else ()
    unit, length = next(((unit, length) for unit, length in units if seconds.total >= length), ("seconds", 1))
    print_columns(
        {
            "of": ["solutions", f"core-{unit}"],
            "projected": [f"{count.total:.5g}", f"{seconds.total / length:.3g}"],
            "standard error": [f"{count.standard_error:.2g}", f"{seconds.standard_error / length:.2g}"],
        }
    )
