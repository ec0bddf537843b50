"""How long a small job takes, on an idle service and a busy one. Run as `python -m benchmarks.latency`."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from benchmarks.harness import DATABASES, check, cpu_seconds, print_table, running_service, timed, timed_job
from tests.published import SOLUTIONS
from tests.support.waiting import until

RUNS = 100
LONG_POLLS = 100
QUIET_SECONDS = 0.2


def small_job_ms(service):
    seconds = []
    for _ in range(RUNS):
        time.sleep(random.uniform(0, 0.02))  # out of step with the broker's polling
        took, job = timed_job(service, {"kind": "queens.enumerate", "n": 8})
        check(job["result"]["count"] == SOLUTIONS[8], "n=8")
        seconds.append(took)
    return 1000 * median(seconds)


def await_quiet(service):
    """Returns a little after its processes have fallen below half a core."""
    while True:
        before = cpu_seconds(service.processes())
        time.sleep(QUIET_SECONDS)
        if cpu_seconds(service.processes()) - before < QUIET_SECONDS / 2:
            return


def measure(service):
    small_job_ms(service)
    idle = small_job_ms(service)
    path = service.submit({"kind": "queens.count", "n": 22})["links"]["self"]
    until(lambda: service.get(path)["state"] == "running")
    busy = small_job_ms(service)
    with ThreadPoolExecutor(LONG_POLLS) as threads:
        polls = [threads.submit(service.get, path, wait=60) for _ in range(LONG_POLLS)]
        time.sleep(2)
        polled = small_job_ms(service)
        check(not any(poll.done() for poll in polls), "the long polls were not held")
        freed, _ = timed(lambda: (service.http.post(f"{path}/cancel").raise_for_status(), await_quiet(service)))
    return idle, busy, busy / idle, polled, polled / busy, freed


def main():
    rows = []
    for database in DATABASES:
        with running_service(database) as service:
            rows.append((database, *measure(service)))
    headings = ["n=8 idle, ms", "beside n=22, ms", "ratio", f"and {LONG_POLLS} long polls, ms", "ratio"]
    print_table(["Database", *headings, "Cancel to idle cores, s"], rows)


if __name__ == "__main__":
    main()
