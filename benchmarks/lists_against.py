"""Lists among 100,000 jobs, beside a page of another checkout's job list: `python -m benchmarks.lists_against FOLDER`.

Both services run at once and are measured in turns, so that the machine's load falls on both alike.
"""

import argparse
import json
import random
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from urllib.parse import urlsplit

from benchmarks.harness import DATABASES, check, medians_in_turns, print_table, timed
from benchmarks.queue_against import serving
from tests.published import SOLUTIONS

JOBS = 100_000
PAGE = 100
CANCELLED = 3
SIZES = range(4, 14)


def store_jobs(service, batch_jobs):
    """Store a few cancelled jobs, which a filter must then find behind all the others. Return the batches."""
    for _ in range(CANCELLED):
        job = service.submit({"kind": "queens.count", "n": 20})
        service.http.post(f"{job['links']['self']}/cancel").raise_for_status()
    jobs = [{"kind": "queens.count", "n": n} for n in SIZES]
    for job in jobs:
        service.solve(job)
    batch = {"jobs": jobs * (batch_jobs // len(jobs))}  # jobs that reuse a result are stored at once
    return [service.http.post("/v1/batches", json=batch).raise_for_status().json() for _ in range(JOBS // batch_jobs)]


def requests_and_checks(batches):
    """Give each request to measure, with a test of its reply."""

    def has(count, name="jobs"):
        return lambda reply: len(reply[name]) == count

    first, middle, last = batches[0], batches[len(batches) // 2], batches[-1]
    return {
        "/v1/jobs": has(PAGE),
        "/v1/jobs?state=failed&state=cancelled": has(CANCELLED),
        "/v1/jobs?state=succeeded&state=cancelled": has(PAGE),
        f"/v1/jobs?created_before={first['created_at']}": has(CANCELLED + len(SIZES)),
        f"/v1/jobs?created_before={middle['created_at']}": has(PAGE),
        f"/v1/jobs?created_after={last['created_at']}": has(0),
        f"/v1/jobs?batch_id={first['id']}&order=oldest": has(PAGE),
        "/v1/jobs?in_batch=false": has(CANCELLED + len(SIZES)),
        "/v1/batches": has(min(PAGE, len(batches)), "batches"),
        "/v1/batches?done=false": has(0, "batches"),
        "/v1/batches?q=absent": has(0, "batches"),
        "/v1/status": lambda reply: reply["jobs"]["succeeded"] == JOBS + len(SIZES),
    }


def reply_ms(connection, path, is_right):
    """Time one request. The plain client adds far less time of its own than httpx would."""

    def fetch():
        connection.request("GET", path)
        reply = connection.getresponse()
        return reply.status, reply.read()

    seconds, (status, body) = timed(fetch)
    check(status == 200 and is_right(json.loads(body)), path)
    return 1000 * seconds


def poll_ms(connection, batches):
    job_id = random.choice(random.choice(batches)["job_ids"])
    return reply_ms(connection, f"/v1/jobs/{job_id}", lambda job: job["result"]["count"] == SOLUTIONS[job["spec"]["n"]])


def compared(theirs, ours, rounds):
    there, here = medians_in_turns(lambda measure: measure(), (theirs, ours), rounds)
    return there, here, here / there


def connect(service):
    return closing(HTTPConnection(urlsplit(service.url).netloc))


def measure(database, options):
    with serving(database, options.checkout) as their_service, serving(database) as our_service:
        their_batches, our_batches = (store_jobs(each, options.batch_jobs) for each in (their_service, our_service))
        with connect(their_service) as theirs, connect(our_service) as ours:
            requests = requests_and_checks(our_batches)
            their_page = partial(reply_ms, theirs, "/v1/jobs", requests["/v1/jobs"])
            for path, is_right in requests.items():
                yield database, path, *compared(their_page, partial(reply_ms, ours, path, is_right), options.rounds)
            polls = partial(poll_ms, theirs, their_batches), partial(poll_ms, ours, our_batches)
            yield database, "A poll, beside a poll", *compared(*polls, 50 * options.rounds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout")
    parser.add_argument("--batch-jobs", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--database", choices=DATABASES)
    options = parser.parse_args()
    databases = [options.database] if options.database else DATABASES
    rows = [row for database in databases for row in measure(database, options)]
    print_table(["Database", "Request here", "A page of jobs there, ms", "Here, ms", "Ratio"], rows)


if __name__ == "__main__":
    main()
