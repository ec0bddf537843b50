"""Estimates beside what the jobs really took. Run as `python -m benchmarks.estimates`."""

import argparse
import random
import sys

from benchmarks.harness import check, print_table, running_service, timed, timed_job
from services.kinds.queens_count import KIND
from services.queens.board import Board
from tests.published import SOLUTIONS, UNIQUE

TINY_BOARDS = 10_000


def requests(n):
    """Each by name, with its published count if it has one."""
    yield "count", {"kind": "queens.count", "n": n}, SOLUTIONS[n]
    yield "count, a queen fixed", {"kind": "queens.count", "n": n, "fixed": [[3, 5]]}, None
    yield "list", {"kind": "queens.enumerate", "n": n}, SOLUTIONS[n]
    yield "unique list", {"kind": "queens.enumerate", "n": n, "unique": True}, UNIQUE[n]


def ratios(service, request, published):
    """The estimate over the real figure, for solutions, seconds and, of a list, bytes."""
    estimate = service.http.post("/v1/estimates", json=request).raise_for_status().json()
    _, job = timed_job(service, request)
    result = job["result"]
    check(published in (None, result["count"]), f"{result['count']:,} solutions of {request}")
    real = {"solutions": result["count"], "cpu_seconds": job["cpu_seconds"], "stored_bytes": result.get("stored_bytes")}
    return job["cpu_seconds"], [figure and estimate[name] / figure for name, figure in real.items()]


def tiny_estimate_microseconds():
    chance, squares = random.Random(0), [divmod(square, 8) for square in range(64)]
    boards = [Board(8, blocked=tuple(sorted(chance.sample(squares, 6)))) for _ in range(TINY_BOARDS)]
    KIND.estimate(Board(8))
    return timed(lambda: list(map(KIND.estimate, boards)))[0] / TINY_BOARDS * 1e6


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
    print(f"Estimating a new constrained board of n=8 takes {tiny_estimate_microseconds():.0f} µs.")
    if misses:
        sys.exit(f"{misses} estimates are off by more than a factor of two.")


if __name__ == "__main__":
    main()
