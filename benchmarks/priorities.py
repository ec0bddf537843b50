"""How long a count waits in one slot that endless jobs fill. Run as `python -m benchmarks.priorities`."""

import argparse
import tempfile
import time
from contextlib import closing

from benchmarks.harness import check, peak_megabytes, print_table, timed
from services.core.settings import Settings
from services.jobs.keys import create_key
from services.storage.database import Database
from tests.published import SOLUTIONS
from tests.support.processes import embedded_service

ENDLESS = {"kind": "queens.solve", "n": 10_000, "method": "genetic", "population": 2000}
"""It outlasts the benchmark, and holds 80 MB."""
COUNT = {"kind": "queens.count", "n": 17, "reuse": False}
PATIENCE_SECONDS = 15
OWNER = "owner"

# Each case has the keys that submit endless jobs, how many each submits, their priority, and the count's priority.
CASES = {
    "Six of its own key, at a lower priority": ([OWNER], 6, -10, 10),
    "One of its own key, at a higher priority": ([OWNER], 1, 10, -10),
    "Four each of 3 other keys": ([f"hog{number}" for number in range(3)], 4, 0, 0),
    "Four each of 12 other keys": ([f"hog{number}" for number in range(12)], 4, 0, 0),
}


def run_case(hogs, jobs_each, hog_priority, count_priority, head_start):
    with (
        tempfile.TemporaryDirectory() as folder,
        embedded_service(folder, concurrency=1, max_genetic_n=ENDLESS["n"]) as service,
    ):
        with closing(Database(Settings(data_dir=folder, database_url=None))) as database:
            keys = {name: f"Bearer {create_key(database, name)}" for name in {OWNER, *hogs}}
        for name in hogs:
            service.http.headers["Authorization"] = keys[name]
            for seed in range(jobs_each):
                service.submit(ENDLESS | {"seed": seed, "priority": hog_priority})
        time.sleep(head_start)

        service.http.headers["Authorization"] = keys[OWNER]
        seconds, job = timed(lambda: service.submit(COUNT | {"priority": count_priority}, wait=PATIENCE_SECONDS))
        if job["done"]:
            check(job["result"]["count"] == SOLUTIONS[17], job)
        for name in hogs:
            service.http.headers["Authorization"] = keys[name]
            ended = service.get("/v1/jobs", kind=ENDLESS["kind"], state="succeeded")["jobs"]
            check(not ended, "an endless job has ended")
        outcome = job["state"] if job["done"] else f"{job['state']}: {(job['waiting'] or {}).get('reason')}"
        return outcome, seconds, peak_megabytes(service)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--head-start", type=float, default=15, help="the seconds that the endless jobs have alone")
    head_start = parser.parse_args().head_start
    rows = [(name, *run_case(*case, head_start)) for name, case in CASES.items()]
    print_table(["Endless jobs", "The count of n=17", "Seconds", "Largest process, MB"], rows)


if __name__ == "__main__":
    main()
