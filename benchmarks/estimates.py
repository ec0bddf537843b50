"""Estimates beside what the jobs really took. Run as `python -m benchmarks.estimates`."""

import argparse
import random
import sys
import time
from statistics import median

from benchmarks.harness import check, print_table, running_service, timed_job
from services.kinds.queens.count import KIND
from services.kinds.queens.count_request import CountProblem
from tests.published import SOLUTIONS, UNIQUE

TINY_BOARDS = 10_000
NOISY_SECONDS = 0.1  # shorter jobs run three times, for a median


def requests(n):
    """Each by name, with its published count if it has one."""
    yield "count", {"kind": "queens.count", "n": n}, SOLUTIONS[n]
    yield "count, a queen fixed", {"kind": "queens.count", "n": n, "fixed": [[3, 5]]}, None
    yield "list", {"kind": "queens.enumerate", "n": n}, SOLUTIONS[n]
    yield "unique list", {"kind": "queens.enumerate", "n": n, "unique": True}, UNIQUE[n]
    yield "occupancy", {"kind": "queens.occupancy", "n": n}, SOLUTIONS[n]


def ratios(service, request, published):
    """The estimate over the real figure, for solutions, seconds and, of a list, bytes."""
    estimate = service.http.post("/v1/estimates", json=request).raise_for_status().json()
    jobs = [timed_job(service, request)[1] for _ in range(3 if estimate["cpu_seconds"] < NOISY_SECONDS else 1)]
    result, seconds = jobs[0]["result"], median(job["cpu_seconds"] for job in jobs)
    check(published in (None, result["count"]), f"{result['count']:,} solutions of {request}")
    real = {"solutions": result["count"], "cpu_seconds": seconds, "stored_bytes": result.get("stored_bytes")}
    return seconds, [figure and estimate[name] / figure for name, figure in real.items()]


def tiny_estimate_microseconds():
    chance, squares = random.Random(0), [divmod(square, 8) for square in range(64)]
    boards = [CountProblem(8, blocked=tuple(sorted(chance.sample(squares, 6)))) for _ in range(TINY_BOARDS)]
    KIND.estimate(CountProblem(8))
    began = time.thread_time()
    for board in boards:
        KIND.estimate(board)
    return (time.thread_time() - began) / TINY_BOARDS * 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--n", type=int, nargs="+", choices=SOLUTIONS, metavar="N", default=range(12, 19))
    options, rows, misses = parser.parse_args(), [], 0
    with running_service() as service:
        for _, request, published in requests(10):
            ratios(service, request, published)
        for n in options.n:
            for name, request, published in requests(n):
                seconds, found = ratios(service, request, published)
                misses += sum(not 0.5 <= ratio <= 2 for ratio in found if ratio is not None)
                rows.append((n, name, seconds, *("" if ratio is None else ratio for ratio in found)))
    print_table(["n", "Job", "CPU seconds", "Estimate / real: solutions", "Seconds", "Bytes"], rows)
    print(f"Estimating a new constrained board of n=8 takes {tiny_estimate_microseconds():.0f} µs of CPU.")
    if misses:
        sys.exit(f"{misses} estimates are off by more than a factor of two.")


if __name__ == "__main__":
    main()
