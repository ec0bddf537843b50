"""How far pages and streams of large jobs grow the API: `python -m benchmarks.reply_memory`. Linux only."""

import argparse
import json
import re
from pathlib import Path

from benchmarks.harness import DATABASES, check, print_table, running_service

CUBE = {"kind": "queens.cube", "n": 61}
SQUARES = [[row, col] for row in range(1000) for col in range(row % 7, 1000, 32)]
BLOCKED = {"kind": "queens.solve", "n": 1000, "blocked": SQUARES}
FULL_METADATA = {f"{place:♛>500}": "♛" * 500 for place in range(16)}
CASES = {
    "1,000 cubes of side 61": [CUBE] * 1000,
    "40 boards with 32,000 blocked squares": [BLOCKED] * 40,
    "150 jobs with full metadata": [{"kind": "queens.count", "n": 8, "metadata": FULL_METADATA}] * 150,
}


def megabytes(process, field):
    return int(re.search(rf"{field}:\s*(\d+) kB", Path(f"/proc/{process.pid}/status").read_text())[1]) * 1024 / 1e6


def growth(service, action):
    """Return the most that any of the API's processes grows during the action, in MB."""
    processes = service.named("api")
    for process in processes:
        Path(f"/proc/{process.pid}/clear_refs").write_text("5")  # resets its peak
    before = [megabytes(process, "VmRSS") for process in processes]
    action()
    return max(megabytes(process, "VmHWM") - held for process, held in zip(processes, before, strict=True))


def read_pages(service, batch):
    path, job_ids = f"{batch['links']['jobs']}&order=oldest&limit=1000", []
    while path:
        page = service.get(path)
        job_ids += [job["id"] for job in page["jobs"]]
        path = page["next"]
    check(job_ids == batch["job_ids"], "the pages")


def read_file(service, batch, extension):
    with service.http.stream("GET", batch["links"][extension]) as reply:
        lines = sum(piece.count(b"\n") for piece in reply.raise_for_status().iter_bytes())
    check(lines == len(batch["job_ids"]) + (extension == "csv"), extension)


def measure(service, jobs):
    service.solve(jobs[0], seconds=600)
    body = json.dumps({"jobs": jobs}, separators=(",", ":"), ensure_ascii=False)
    batch = service.http.post("/v1/batches", content=body).raise_for_status().json()
    check(batch["counts"]["succeeded"] == len(jobs), "reuse")
    service.stop()  # or the replies could hide in memory that the submit has freed
    service.start()
    return (
        growth(service, lambda: read_file(service, batch, "ndjson")),
        growth(service, lambda: read_file(service, batch, "csv")),
        growth(service, lambda: read_pages(service, batch)),  # last, as it leaves the most memory to be reused
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=DATABASES, default="sqlite")
    with running_service(parser.parse_args().database) as service:
        rows = [(name, *measure(service, jobs)) for name, jobs in CASES.items()]
    print_table(["Batch", "results.ndjson, MB", "then results.csv", "then all pages of jobs"], rows)


if __name__ == "__main__":
    main()
