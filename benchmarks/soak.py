"""A long mixed load, watching for anything that grows. Run as `python -m benchmarks.soak`."""

import argparse
import random
import re
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import redis

from benchmarks.harness import DATABASES, check, print_table, running_service
from tests.published import SOLUTIONS
from tests.support.hogs import ENDLESS

USERS = 4
SAMPLES = 10
ROLES = [["bezzel-api"], ["bezzel-main", "bezzel-quick", "bezzel-beat"]]


def list_and_read(service, rng):
    n = rng.randint(8, 14)
    job = service.solve({"kind": "queens.enumerate", "n": n, "reuse": rng.random() < 0.5})
    check(job["result"]["count"] == SOLUTIONS[n], job)
    parts = ["?sample=50", "/0.png", "/1.svg", ".npy", ".csv?limit=20000", ".parquet?limit=20000"]
    service.http.get(f"{job['links']['self']}/solutions{rng.choice(parts)}").raise_for_status()
    with service.http.stream("GET", f"{job['links']['self']}/solutions.ndjson") as abandoned:
        next(abandoned.iter_raw())
    return job


def tile_and_read(service, rng):
    job = service.solve({"kind": "tiling.solve", "size": 3 * rng.randint(2, 100) + 1, "missing": [1, 2]})
    service.http.get(f"{job['links']['self']}/{rng.choice(['board', 'board.png', 'tiles'])}").raise_for_status()
    return job


def solve_and_check(service, rng):
    job = service.solve({"kind": "queens.solve", "n": rng.randint(4, 1000), "seed": rng.randrange(10**6)})
    check(service.http.post("/v1/queens/check", json={"board": job["result"]["solution"]}).json()["valid"], job)
    return job


def run_batch(service, rng):
    jobs = [{"kind": "queens.count", "n": 9, "blocked": [rng.sample(range(9), 2)], "reuse": False} for _ in range(20)]
    batch = service.finish(service.http.post("/v1/batches", json={"jobs": jobs}).json())
    check(batch["counts"]["succeeded"] == len(jobs), batch)
    return batch


def steer_batch(service, rng):
    """Raise one job of a batch above its endless one, which pauses that. Leave the batch to expire, and sample."""
    jobs = [ENDLESS, {"kind": "queens.count", "n": 17, "reuse": False}]
    batch = service.http.post("/v1/batches", json={"jobs": jobs, "priority": -5, "keep_seconds": 2}).json()
    time.sleep(rng.random())
    raised = service.http.patch(f"/v1/jobs/{batch['job_ids'][1]}", json={"priority": 5}).json()
    check(service.finish(raised)["result"]["count"] == SOLUTIONS[17], raised)
    service.http.post(f"{batch['links']['self']}/cancel").raise_for_status()
    return service.solve({"kind": "queens.sample", "n": 20, "count": 100, "seed": rng.randrange(10**6)})


def abandon_long_job(service, rng):
    check(service.http.post("/v1/jobs", content="{").status_code == 400, "a malformed request")
    return service.submit({"kind": "queens.count", "n": 20}, wait=rng.random())


def keep_busy(service, seed, deadline):
    rng, tasks = random.Random(seed), 0
    while time.monotonic() < deadline:
        task = rng.choice([list_and_read, tile_and_read, solve_and_check, run_batch, steer_batch, abandon_long_job])
        service.http.delete(task(service, rng)["links"]["self"]).raise_for_status()
        tasks += 1
    return tasks


def broker_messages(service):
    if url := service.environment.get("BEZZEL_BROKER_URL"):
        with redis.Redis.from_url(url) as broker:
            return broker.llen("main") + broker.llen("quick") + broker.hlen("unacked")
    with closing(sqlite3.connect(Path(service.environment["BEZZEL_DATA_DIR"], "broker.sqlite"))) as broker:
        return broker.execute("SELECT count(*) FROM messages").fetchone()[0]


def sample(service):
    processes = service.processes()
    return (
        *(sum(each.memory_info().rss for each in processes if each.name() in names) / 1e6 for names in ROLES),
        sum(process.num_fds() for process in processes),
        sum(len(process.net_connections()) for process in processes),
        broker_messages(service),
        float(re.search(r"^bezzel_stored_bytes (\S+)", service.http.get("/metrics").text, re.MULTILINE)[1]) / 1e6,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", choices=DATABASES)
    parser.add_argument("--minutes", type=float, default=10)
    options, rows = parser.parse_args(), []
    with running_service(options.database) as service, ThreadPoolExecutor(USERS) as threads:
        deadline = time.monotonic() + 60 * options.minutes
        users = [threads.submit(keep_busy, service, seed, deadline) for seed in range(USERS)]
        for step in range(1, SAMPLES + 1):
            time.sleep(60 * options.minutes / SAMPLES)
            rows.append((options.minutes * step / SAMPLES, *sample(service)))
        print(f"{sum(user.result() for user in users):,} tasks, none failed")
    print_table(
        ["Minute", "API, MB", "Workers, MB", "Open files", "Connections", "Broker messages", "Stored, MB"], rows
    )


if __name__ == "__main__":
    main()
