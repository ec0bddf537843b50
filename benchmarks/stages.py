"""A running service for the chaos run to do harm to, and the jobs that must come through it."""

import io
import random
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from benchmarks.harness import check
from services.core.settings import Settings
from tests.published import SOLUTIONS
from tests.support.cluster import Cluster
from tests.support.forking import RUN_MODULE
from tests.support.processes import Api, embedded_service
from tests.support.rigged import COUNT, LIST
from tests.support.servers import Postgres, Redis
from tests.support.small_disk import FileSizeLimit, Tmpfs, small_disk
from tests.support.waiting import until

LEASE_SECONDS = 2
RECOVERY_SECONDS = 120
LOOK_SECONDS = 0.2
UNFINISHED = 3
PRIORITIES = range(-1, 2)
DISK_BYTES = 200 * 2**20
REQUESTS = [
    *[LIST, COUNT] * 3,
    *({"kind": "queens.count", "n": n} for n in (9, 16)),
    *({"kind": "queens.enumerate", "n": n} for n in (8, 13)),
]
SETTINGS = {
    "command": [*RUN_MODULE, "benchmarks.dawdling"],
    "warm_up": False,  # the fork server has done it
    "api_processes": 1,
    "log_level": "warning",
    "lease_seconds": LEASE_SECONDS,
    "delete_grace_seconds": 1,
    "max_shard_failures": 20,  # faults come so fast that five may hit one shard
}


@dataclass
class Stage:
    rng: random.Random
    api: Api
    settings: Settings
    scratch: Path
    cluster: Cluster | None = None
    disk: Tmpfs | FileSizeLimit | None = None
    paths: list[str] = field(default_factory=list)
    """Of the jobs that are still to be checked, oldest first."""
    tally: Counter[str] = field(default_factory=Counter)

    def any_worker(self):
        worker = self.rng.choice(self.cluster.workers) if self.cluster else self.api
        until(lambda: worker.named("main"))
        return worker

    def try_to_submit(self):
        request = self.rng.choice(REQUESTS) | {"reuse": self.rng.random() < 0.1}
        request["priority"] = self.rng.choice(PRIORITIES)
        reply = self.api.http.post("/v1/jobs", json=request, timeout=15)
        if reply.is_success:
            self.paths.append(reply.json()["links"]["self"])
        return reply

    def submit(self):
        self.try_to_submit().raise_for_status()

    def top_up(self):
        while len(self.paths) < UNFINISHED:
            self.submit()

    def await_recovery(self):
        """The oldest job must end with no help. Every job that has ended is then checked."""
        until(lambda: self.api.http.get("/readyz").is_success, RECOVERY_SECONDS, "the database")
        self.await_end(self.paths[0])
        for job in map(self.api.get, list(self.paths)):
            if job["done"]:
                self._check(job)

    def await_end(self, path):
        """A long poll would take more CPU, as it looks at a young job hundreds of times."""
        deadline = time.monotonic() + RECOVERY_SECONDS
        while not (job := self.api.get(path))["done"]:
            if time.monotonic() > deadline:
                raise TimeoutError(f"This job has not ended: {job}")
            time.sleep(LOOK_SECONDS)
        return job

    def _check(self, job):
        path = job["links"]["self"]
        check(job["state"] == "succeeded", job)
        check_result(self.api, job)
        shards = self.api.get(job["links"]["shards"], limit=1000)["shards"]
        self.tally.update(jobs=1, reruns=0 if job["reused"] else sum(shard["attempts"] - 1 for shard in shards))
        self.paths.remove(path)
        if self.rng.random() < 0.8:  # which keeps the sweep at work, and leaves some results to reuse
            self.api.http.delete(path).raise_for_status()


def check_result(api, job):
    """A list that is valid, strictly ascending and as long as the published count can have no gap."""
    n = job["spec"]["n"]
    check(job["result"]["count"] == SOLUTIONS[n], job)
    if job["kind"] != "queens.enumerate":
        return
    file = api.http.get(f"{job['links']['self']}/solutions.npy").raise_for_status()
    cols = np.load(io.BytesIO(file.content))
    check(cols.shape == (SOLUTIONS[n], n) and cols.max() < n, f"the shape of {job}")
    rows = np.arange(n, dtype=np.uint8)
    for lines in (cols, cols + rows, cols + rows[::-1]):
        taken = np.bitwise_or.reduce(np.uint32(1) << lines, axis=1)
        check((np.bitwise_count(taken) == n).all(), f"queens attack in {job}")
    keys = cols.view(f"S{n}").ravel()
    check((keys[:-1] < keys[1:]).all(), f"the order of {job}")


@contextmanager
def cluster_stage(rng):
    with (
        tempfile.TemporaryDirectory() as scratch,
        Postgres("--fsync=off") as postgres,  # it is crashed, but its machine is not
        Redis() as redis,
        Cluster(postgres, redis, concurrency=1, **SETTINGS) as cluster,
    ):
        for _ in range(2):
            cluster.add_worker()
        settings = Settings(database_url=cluster.database_url, broker_url=redis.url)
        yield Stage(rng, cluster.api, settings, Path(scratch), cluster=cluster)


@contextmanager
def embedded_stage(rng):
    with (
        tempfile.TemporaryDirectory() as scratch,
        tempfile.TemporaryDirectory() as data,
        small_disk(Path(data), DISK_BYTES) as disk,
        embedded_service(data, concurrency=2, **SETTINGS) as service,
    ):
        settings = Settings(data_dir=data, database_url=None, broker_url=None)
        yield Stage(rng, service, settings, Path(scratch), disk=disk)
