"""Times pages, files and pictures, here and in another checkout: `python -m benchmarks.results_against FOLDER`.

Both services run at once and are measured in turns. A ratio above 1 means that this checkout is faster. It also gives
the rate of a batch's file beside that of its single lists, and how much large replies grow the API. It needs Linux.
"""

import argparse
import json
import random
import zlib
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from io import BytesIO
from itertools import product
from pathlib import Path
from statistics import median

import numpy as np
import pyarrow.parquet as pq
from PIL import Image
from sqlalchemy import insert, select

from benchmarks.harness import DATABASES, check, cpu_seconds, print_table, timed
from benchmarks.queue_against import serving
from services.core.settings import Settings
from services.storage.checksums import shard_checksum
from services.storage.database import Database
from services.storage.tables import jobs, shards
from tests.published import SOLUTIONS

PARTS = ("requests", "exports", "batch", "memory")
BLOCK = 2**20
COPIED_COLUMNS = ("result_id", "start", "stop", "entries", "state", "attempts", "failures", "worker", "queue")
SECONDS_A_TURN = 0.2
WARM_UPS = 4  # connections, so that each process of the API is likely to have loaded what the format needs


def fetch(service, paths, keep=True):
    """Read the paths on one connection, with the standard library's client, which costs the least CPU."""
    bodies, buffer = [], bytearray(BLOCK)
    with closing(HTTPConnection(service.url.removeprefix("http://"))) as connection:
        for path in paths:
            connection.request("GET", path)
            reply = connection.getresponse()
            check(reply.status == 200, f"{path} answered {reply.status}")
            bodies.append(reply.read() if keep else sum(iter(partial(reply.readinto, buffer), 0)))
    return bodies


def compare(rivals, rounds):
    """Time two rivals, each a service and its paths. Return the medians in ms, their ratio, and that of API CPU."""
    for (service, paths), _ in product(rivals, range(WARM_UPS)):
        fetch(service, paths[:1], keep=False)
    walls, cpus = [[] for _ in rivals], [0] * len(rivals)
    for _ in range(rounds):
        for place, (service, paths) in enumerate(rivals):
            api = service.named("api")
            before = cpu_seconds(api)
            walls[place].append(timed(partial(fetch, service, paths, keep=False))[0])
            cpus[place] += cpu_seconds(api) - before
    theirs, ours = map(median, walls)
    return 1000 * theirs, 1000 * ours, theirs / ours, cpus[0] / max(cpus[1], 0.01)


def under(services, request, below):
    """Return each service with these paths under its own job for the request."""
    paths = [service.solve(request, seconds=600)["links"]["self"] for service in services]
    return [(service, [job + path for path in below]) for service, job in zip(services, paths, strict=True)]


def each(figures, count):
    theirs, ours, *ratios = figures
    return theirs / count, ours / count, *ratios


def measure_requests(services, options):
    listing, draws, count = {"kind": "queens.enumerate", "n": options.n}, random.Random(0), options.requests
    pages = [f"/solutions?offset={draws.randrange(SOLUTIONS[options.n] - 100)}" for _ in range(count)]
    firsts = [json.loads(page)["solutions"][0] for page in fetch(*under(services, listing, pages)[0])]
    prefixes = [f"/solutions?prefix={','.join(map(str, first[: draws.randint(1, 6)]))}" for first in firsts]
    cases = {
        "A poll of a count": ({"kind": "queens.count", "n": 8}, [""] * count, "headline"),
        "A poll of a list": (listing, [""] * count, "headline"),
        "A page of solutions": (listing, pages, "solutions"),
        "A page by prefix": (listing, prefixes, "first_index total solutions"),
    }
    for name, (request, below, fields) in cases.items():
        rivals = under(services, request, below)
        answers = [[[json.loads(body)[field] for field in fields.split()] for body in fetch(*one)] for one in rivals]
        check(answers[0] == answers[1], name)
        yield name, *each(compare(rivals, options.rounds), count)


def essence(path, body):
    """Return what two checkouts must agree on. A picture's look may change."""
    if ".parquet" in path:
        return pq.read_table(BytesIO(body)).replace_schema_metadata()
    if ".png" in path:
        return np.asarray(Image.open(BytesIO(body))).std() > 0
    return body.endswith(b"</svg>\n") if ".svg" in path else zlib.crc32(body)


def measure_exports(services, options):
    pictures = ("svg", "png")
    cases = [
        ({"kind": "queens.enumerate", "n": options.n}, "solutions", ("csv", "ndjson", "npy", "parquet", *pictures)),
        ({"kind": "queens.enumerate", "n": 8}, "solutions/0", pictures),
        ({"kind": "queens.solve", "n": 256}, "solutions/0", pictures),
        ({"kind": "queens.occupancy", "n": 12}, "occupancy", pictures),
        ({"kind": "queens.cube", "n": 11}, "layers", pictures),
        ({"kind": "latin.solve", "n": 251}, "board", pictures),
        ({"kind": "tiling.solve", "size": 16, "missing": [0, 1]}, "board", pictures),
        ({"kind": "tiling.solve", "size": 256, "missing": [0, 1]}, "board", pictures),
        ({"kind": "tiling.solve", "size": 2048, "missing": [0, 1]}, "board", ("csv", "npy", "png")),
    ]
    for request, resource, extensions in cases:
        for file in (f"{resource}.{extension}" for extension in extensions):
            rivals = under(services, request, [f"/{file}"])
            theirs, ours = (essence(file, *fetch(*rival)) for rival in rivals)
            check(theirs == ours and ours is not False, file)
            repeats = max(1, round(SECONDS_A_TURN / timed(partial(fetch, *rivals[0], keep=False))[0]))
            figures = compare([(service, paths * repeats) for service, paths in rivals], options.export_rounds)
            yield f"{file} of {request['kind']} {request.get('n') or request['size']}", *each(figures, repeats)


def submit_batch(service, requests):
    return service.finish(
        service.http.post("/v1/batches", json={"jobs": requests}).raise_for_status().json(), seconds=600
    )


def measure_batch(service, options):
    sizes = range(4, options.n + 1)
    batch = submit_batch(service, [{"kind": "queens.enumerate", "n": n} for n in sizes])
    total = sum(SOLUTIONS[n] for n in sizes)
    for extension in "parquet", "ndjson", "csv":
        whole = [batch["links"][f"solutions_{extension}"]]
        singles = [f"/v1/jobs/{job_id}/solutions.{extension}" for job_id in batch["job_ids"]]
        (body,), singles_bytes = fetch(service, whole), sum(fetch(service, singles, keep=False))
        rows = len(pq.read_table(BytesIO(body))) if extension == "parquet" else body.count(b"]")
        check(rows == total, f"the batch's {extension} has {rows} rows")
        singles_ms, batch_ms, ratio, cpu_ratio = compare([(service, singles), (service, whole)], options.rounds)
        rates = total / singles_ms / 1000, total / batch_ms / 1000
        yield extension, *rates, ratio, cpu_ratio, ratio * len(body) / singles_bytes


def growth_megabytes(service, path):
    """Measure how far the API's memory rises above where it stood, while it answers one request."""
    api = service.named("api")
    for process in api:
        Path(f"/proc/{process.pid}/clear_refs").write_text("5")  # forget the peak so far
    before = [process.memory_info().rss for process in api]
    fetch(service, [path], keep=False)
    return max(peak_bytes(process) - size for process, size in zip(api, before, strict=True)) / 1e6


def peak_bytes(process):
    return 1024 * int(Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()[0])


def large_replies(service):
    """Store the jobs, and name the paths that read them."""
    service.solve(cube := {"kind": "queens.cube", "n": 61}, seconds=600)
    cubes = submit_batch(service, [cube] * 1000)
    squares = list(product(range(1000), range(25)))
    blocked = submit_batch(
        service, [{"kind": "queens.solve", "n": 3000 + more, "blocked": squares} for more in range(40)]
    )
    # The ledger of a long occupancy, without its hours: 1,000 shards that hold a 32 × 32 table each.
    occupancy = service.solve({"kind": "queens.occupancy", "n": 8, "reuse": False})
    lengthen_ledger(service, occupancy["id"])
    return {
        "1,000 cubes, as a page": f"/v1/jobs?batch_id={cubes['id']}&limit=1000",
        "1,000 cubes, as results.ndjson": cubes["links"]["ndjson"],
        "40 jobs with 25,000 blocked squares, as results.ndjson": blocked["links"]["ndjson"],
        "1,000 large shards, as a page": f"{occupancy['links']['shards']}?limit=1000",
        "1,000 large shards, as a ledger": occupancy["links"]["ledger"],
    }


def lengthen_ledger(service, job_id):
    url = service.environment.get("BEZZEL_DATABASE_URL")
    settings = Settings(data_dir=service.environment["BEZZEL_DATA_DIR"], database_url=url)
    subtotal = {"cells": [[10**9] * 32] * 32}
    with closing(Database(settings)) as database, database.writing() as connection:
        result_id = connection.scalar(select(jobs.c.result_id).where(jobs.c.id == job_id))
        columns = shards.c[COPIED_COLUMNS]
        first = connection.execute(select(*columns).where(shards.c.result_id == result_id)).first()
        for number in range(1, 1000):
            checksum = shard_checksum(result_id, number, first.start, first.stop, 0, None, json.dumps(subtotal))
            connection.execute(
                insert(shards).values(**first._mapping, number=number, subtotal=subtotal, checksum=checksum)
            )


def measure_memory(options, checkout=None):
    """Measure on a new service, as one that has served large replies keeps the memory that they took."""
    with serving(options.database, checkout) as service:
        paths = large_replies(service)
        service.stop()
        service.start()
        return {name: growth_megabytes(service, path) for name, path in reversed(paths.items())}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--database", choices=DATABASES, default="sqlite")
    parser.add_argument("--n", type=int, default=15)
    parser.add_argument("--requests", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--export-rounds", type=int, default=3)
    options = parser.parse_args()
    headings = ["ms there", "ms here", "Ratio", "Ratio of API CPU"]
    if set(options.parts) - {"memory"}:
        with serving(options.database, options.checkout) as theirs, serving(options.database) as ours:
            if "requests" in options.parts:
                print_table(["Request", *headings], measure_requests((theirs, ours), options))
            if "exports" in options.parts:
                print_table(["Export", *headings], measure_exports((theirs, ours), options))
            if "batch" in options.parts:
                rates = ["Single lists, million solutions/s", "The batch's file"]
                print_table(["Format", *rates, *headings[2:], "Ratio in bytes/s"], measure_batch(ours, options))
    if "memory" in options.parts:
        theirs, ours = measure_memory(options, options.checkout), measure_memory(options)
        print_table(["Reply", "MB of growth there", "here"], [(name, theirs[name], ours[name]) for name in ours])


if __name__ == "__main__":
    main()
