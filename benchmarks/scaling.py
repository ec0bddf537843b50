"""What a second worker gives, and what a shard costs PostgreSQL. Run as `python -m benchmarks.scaling`."""

import argparse
from statistics import median

import psutil

from benchmarks.harness import check, cpu_seconds, print_table, timed, timed_job
from services.core.settings import Settings
from services.jobs.context import Context
from services.jobs.finishing.chunks import Instalment
from services.jobs.finishing.ending import Finished, Report, end_shards
from services.jobs.job import Queue
from services.jobs.scheduling.lease import Usage
from services.jobs.scheduling.workers import Slot
from services.kinds.kind import SHARD_SECONDS
from tests.published import SOLUTIONS
from tests.support.cluster import own_cluster
from tests.support.in_process import claim_next

EMPTY_SHARDS = 2000
RUNS = 5


def postgres_cpu_seconds(cluster):
    server = psutil.Process(cluster.postgres.process.pid)
    return cpu_seconds([server, *server.children()])


def count_with_one_more_worker(cluster, n):
    """Median seconds, then PostgreSQL's CPU seconds for each second that a slot works, all told."""
    cluster.add_worker(concurrency=1)
    timed_job(cluster.api, {"kind": "queens.count", "n": 16})
    before = postgres_cpu_seconds(cluster)
    seconds, jobs = zip(*(timed_job(cluster.api, {"kind": "queens.count", "n": n}) for _ in range(RUNS)), strict=True)
    check(all(job["result"]["count"] == SOLUTIONS[n] for job in jobs), f"n={n}")
    return median(seconds), (postgres_cpu_seconds(cluster) - before) / (sum(seconds) * len(cluster.workers))


def empty_shard_cost(cluster):
    """The wall seconds to claim and finish a shard, which bound how long its job is locked, and PostgreSQL's share."""
    context = Context.open(Settings(database_url=cluster.database_url, broker_url=cluster.redis.url))
    slot, empty = Slot("benchmark", Queue.MAIN), Finished(None, {"count": 0}, Instalment())
    job = cluster.api.submit({"kind": "queens.count", "n": 24})

    def claim_and_finish():
        for _ in range(EMPTY_SHARDS):
            end_shards(context, [Report(claim_next(context, slot, Queue.MAIN), empty, Usage())])

    before = postgres_cpu_seconds(cluster)
    seconds, _ = timed(claim_and_finish)
    used = postgres_cpu_seconds(cluster) - before
    check(cluster.api.get(job["links"]["self"])["progress"]["shards_done"] == EMPTY_SHARDS, "the shards done")
    cluster.api.http.delete(job["links"]["self"]).raise_for_status()
    return seconds / EMPTY_SHARDS, used / EMPTY_SHARDS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--n", type=int, default=19)
    n = parser.parse_args().n
    with own_cluster() as cluster:
        locked, used = empty_shard_cost(cluster)
        (one, _), (two, share) = (count_with_one_more_worker(cluster, n) for _ in range(2))
    print_table([f"n={n}, one worker, s", "Two workers, s", "Ratio"], [(one, two, one / two)])
    print_table(
        ["A shard's claim and finish, ms", "Of that, PostgreSQL's CPU", "Slots a PostgreSQL core", "Slots on one job"],
        [(1000 * locked, 1000 * used, round(1 / share), round(SHARD_SECONDS / locked))],
    )


if __name__ == "__main__":
    main()
