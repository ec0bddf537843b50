"""Uniform samples: their fairness, the gap between them, and their speed. Run as `python -m benchmarks.sample`."""

import argparse
import math

import numpy as np

from benchmarks.harness import DATABASES, check, print_table, running_service, timed_job
from services.queens.board import Board
from services.queens.monte_carlo.sampling import MEMORIES_IN_A_GAP, gap_visits, memory_visits
from services.queens.solving.verification import is_solution
from tests.published import SOLUTIONS
from tests.uniformity import (
    SUSPICIOUS,
    by_job,
    by_local_search,
    by_one_chain,
    exact_shares,
    frequency_score,
    neighbour_score,
    shared_queens,
    square_score,
    start_score,
)

SHORT_GAP = 10
CHAINS = 300


def fairness(options):
    """Score four ways to draw solutions, by each test. A fair one scores about 0 ± 1."""
    ways = {
        "One job": by_job,
        "A job for each": lambda n, count: np.concatenate([by_job(n, 1, seed) for seed in range(count)]),
        "local_search": by_local_search,
        f"A gap of {SHORT_GAP}": lambda n, count: by_one_chain(n, count, SHORT_GAP),
    }
    shares, rows = exact_shares(17), []
    for name, draw in ways.items():
        frequencies = [frequency_score(draw(n, options.count), SOLUTIONS[n]) for n in (8, 10)]
        drawn = draw(17, options.count)
        rows.append((name, *frequencies, square_score(drawn, shares), neighbour_score(drawn)))
    print_table(["Drawn by", "Solutions of n=8", "Of n=10", "Squares of n=17", "Neighbours of n=17"], rows)
    check(all(abs(score) < SUSPICIOUS for row in rows[:2] for score in row[1:]), "a job's sample is not fair")


def gap(options):
    """Measure the visits within which the queens that two solutions share, beyond chance, fall by a factor of e."""
    distances = (1, 2, 5, 10, MEMORIES_IN_A_GAP)
    rows = []
    for n in options.n or (6, 7, 8, 10, 12, 17, 30, 100, 200, 1000, 10_000):
        assumed = memory_visits(n)
        drawn = by_one_chain(n, options.visits // assumed, assumed)
        chance = shared_queens(drawn, len(drawn) // 2).mean()
        excess = [shared_queens(drawn, distance).mean() - chance for distance in distances]
        measured = assumed / math.log(excess[0] / excess[1]) if excess[0] > excess[1] > 0 else "too few to measure"
        rows.append((n, assumed, *excess, measured, gap_visits(n)))
    shared = [f"Shared after {distance}" for distance in distances]
    print_table(["n", "Assumed memory", *shared, "Measured memory", "Gap"], rows)


def start(options):
    """Score a chain's first sample against a later one, if it is taken at once, and if it is taken after the gap."""
    rows = [(n, start_score(n, CHAINS, 1), start_score(n, CHAINS, gap_visits(n))) for n in options.n or (30, 200, 1000)]
    print_table(["n", "At the first visit", "After the gap"], rows)
    check(all(abs(score) < SUSPICIOUS for *_, score in rows), "a chain's first sample is not fair")


def speed(options):
    """Time jobs through the service."""
    rows = []
    with running_service(options.database) as service:
        for n, count in (30, 10_000), (200, 10_000), (1000, 1000), (10_000, 200):
            seconds, job = timed_job(service, {"kind": "queens.sample", "n": n, "count": count})
            (last,) = service.get(job["links"]["solutions"], offset=count - 1)["solutions"]
            check(is_solution(Board(n), np.array(last, np.uint32)), f"the last solution of n={n}")
            rows.append((n, count, seconds, job["cpu_seconds"]))
    print_table(["n", "Solutions", "Seconds", "CPU seconds"], rows)


PARTS = {part.__name__: part for part in (fairness, gap, start, speed)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS, help=" ".join(f"{name}: {PARTS[name].__doc__}" for name in PARTS))
    parser.add_argument("--n", type=int, nargs="+", help="the sizes for `gap` and `start`")
    parser.add_argument("--count", type=int, default=20_000, help="the solutions in each sample of `fairness`")
    parser.add_argument("--visits", type=int, default=2_000_000, help="the length of each walk of `gap`")
    parser.add_argument("--database", choices=DATABASES, default="sqlite")
    options = parser.parse_args()
    PARTS[options.part](options)


if __name__ == "__main__":
    main()
