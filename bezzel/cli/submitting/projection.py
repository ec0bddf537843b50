"""`bezzel count --sample`: runs a few random parts of a count, and projects the whole from them."""

from __future__ import annotations

import math
import random
import statistics
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from bezzel.cli.exits import BadInput, Failure
from bezzel.cli.following import follow
from bezzel.cli.members import Member, members_of
from bezzel.cli.service.connection import connected
from bezzel.cli.submitting.running import submit_batch
from bezzel.cli.views.tables import print_columns
from bezzel.cli.views.terminal import is_terminal, print_json, say
from bezzel.cli.views.wording import counted, time_unit
from bezzel.client.records import Job, JobFailed, Json

if TYPE_CHECKING:
    from bezzel import Client

PART_SECONDS = 5
"""Long enough that a part's own setup adds little to the projected time."""
LEAST_DISTINCT_PARTS = 3
"""Parts with solutions, and with different counts. Fewer say next to nothing about how parts vary."""
LARGEST_RELATIVE_ERROR = 0.5
"""Past this, two standard errors reach zero."""


class Projection(NamedTuple):
    total: float
    standard_error: float


def project(sampled: Sequence[float], parts: int) -> Projection:
    """Estimate the sum over all parts, from some that were drawn uniformly without repeats."""
    if len(sampled) == parts:
        return Projection(math.fsum(sampled), 0)
    unsampled_share = 1 - len(sampled) / parts
    error_of_mean = statistics.stdev(sampled) * math.sqrt(unsampled_share / len(sampled))
    return Projection(parts * statistics.fmean(sampled), parts * error_of_mean)


def supports_a_projection(counts: Sequence[int], parts: int) -> bool:
    """Say whether these parts' counts tell enough about the others. A sample of every part always does."""
    if len(counts) == parts:
        return True
    total, standard_error = project(counts, parts)
    return len(set(counts) - {0}) >= LEAST_DISTINCT_PARTS and standard_error < total * LARGEST_RELATIVE_ERROR


def project_count(request: Json, sample: int, seed: int | None, as_json: bool) -> None:
    with connected(will_solve=True) as service:
        client = service.client
        parts = _parts_for(client, request, sample)
        sample = min(sample, parts)
        if sample < min(parts, LEAST_DISTINCT_PARTS):
            raise BadInput(f"{sample} parts are too few to project from. Raise --sample, to 20 or so.")
        drawn = random.Random(seed).sample(range(parts), sample)
        # A reused result would have no time of its own.
        requests = [request | {"part": part, "parts": parts, "reuse": False} for part in drawn]
        batch = submit_batch(client, requests, [f"Part {part:,} of {parts:,}" for part in drawn], batch_fields={})
        jobs = _all_succeeded(members_of(client, follow(service, batch)))
    counts = [job.result["part_count"] for job in jobs]
    if not supports_a_projection(counts, parts):
        found = f"{sum(map(bool, counts)):,} of the {sample:,} parts that were drawn had any solution"
        cure = "Raise --sample, or lower --parts."
        raise Failure(f"This sample cannot support a projection: {found}, and their counts tell too little. {cure}")
    count, seconds = project(counts, parts), project([job.cpu_seconds for job in jobs], parts)
    is_exact = sample == parts
    if as_json:
        drawn_from = {"sample": sample, "parts": parts, "partition": jobs[0].result["partition"], "batch_id": batch.id}
        projected = {"projected_count": count._asdict(), "projected_cpu_seconds": seconds._asdict()}
        print_json(drawn_from | projected | ({"count": sum(counts)} if is_exact else {}))
    elif is_exact:
        _print_exact(sum(counts), seconds.total)
        say(f"The sample took in every part, {parts:,} of {parts:,}, so this is the exact count.", style="dim")
    else:
        _print(count, seconds)
        say(f"This is a projection from {sample:,} of {counted(parts, 'part')}, and not a count.", style="dim")


def _parts_for(client: Client, request: Json, sample: int) -> int:
    """Check or choose the number of parts. With more parts than the count has units, some would be empty."""
    as_one_part: Json = request | {"part": 0, "parts": 1}
    whole = client.estimate(**as_one_part)
    schema = client.kinds()[request["kind"]]["request_schema"]
    most = int(min(whole["units"], schema["properties"]["parts"]["anyOf"][0]["maximum"]))
    if "parts" not in request:
        return min(most, max(sample, math.ceil(whole["cpu_seconds"] / PART_SECONDS)))
    parts: int = request["parts"]
    if sample > parts:
        raise BadInput(f"{sample:,} parts cannot be drawn from {parts:,}. Lower --sample.")
    if parts > most:
        raise BadInput(f"This count can be cut into at most {counted(most, 'part')}. Lower --parts, or leave it out.")
    return parts


def _all_succeeded(members: Sequence[Member]) -> list[Job]:
    """Return the parts, or fail. Those that fail are the long ones, so the rest would not be a fair sample."""
    jobs = [job for job in members if isinstance(job, Job)]
    for job in jobs:
        if job.state != "succeeded":
            raise JobFailed(job)
    if len(jobs) < len(members):
        raise Failure("Some of the parts were deleted, so the rest are not a fair sample. Run it again.")
    return jobs


def _print_exact(count: int, seconds: float) -> None:
    unit, length = time_unit(seconds) if is_terminal() else ("seconds", 1)
    print_columns({"of": ["solutions", f"core-{unit}"], "total": [str(count), f"{seconds / length:.3g}"]})


def _print(count: Projection, seconds: Projection) -> None:
    unit, length = time_unit(seconds.total) if is_terminal() else ("seconds", 1)
    print_columns(
        {
            "of": ["solutions", f"core-{unit}"],
            "projected": [f"{count.total:.5g}", f"{seconds.total / length:.3g}"],
            "standard error": [f"{count.standard_error:.2g}", f"{seconds.standard_error / length:.2g}"],
        }
    )
