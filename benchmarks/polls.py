"""Status polls of random jobs among 100,000, beside /healthz. It needs `wrk`. Run as `python -m benchmarks.polls`."""

import re
import subprocess
import tempfile
from pathlib import Path

from benchmarks.harness import DATABASES, check, print_table, running_service

BATCHES, BATCH_JOBS = 10, 10_000
SCRIPT = """
paths = {}
for path in io.lines("paths") do paths[#paths + 1] = path end
request = function() return wrk.format("GET", paths[math.random(#paths)]) end
"""


def store_jobs(service):
    """Jobs that reuse a result are stored at once."""
    jobs = [{"kind": "queens.count", "n": n} for n in range(4, 14)]
    for job in jobs:
        service.solve(job)
    batch = {"jobs": jobs * (BATCH_JOBS // len(jobs))}
    replies = [service.http.post("/v1/batches", json=batch).raise_for_status().json() for _ in range(BATCHES)]
    return [f"/v1/jobs/{job_id}" for reply in replies for job_id in reply["job_ids"]]


def requests_per_second(service, paths):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "paths").write_text("\n".join(paths))
        Path(folder, "random.lua").write_text(SCRIPT)
        command = ["wrk", "--threads=1", "--connections=16", "--duration=10s", "--script=random.lua", service.url]
        report = subprocess.check_output(command, cwd=folder, text=True)
    check("Non-2xx" not in report and "Socket errors" not in report, report)
    return float(re.search(r"Requests/sec:\s*(\S+)", report)[1])


def main():
    rows = []
    for database in DATABASES:
        with running_service(database) as service:
            polls, bare = (requests_per_second(service, paths) for paths in (store_jobs(service), ["/healthz"]))
        rows.append((database, polls, bare, polls / bare))
    print_table(["Database", "Polls/s", "/healthz requests/s", "Ratio"], rows)


if __name__ == "__main__":
    main()
