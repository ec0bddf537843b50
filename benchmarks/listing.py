"""Listing through the real service: speed, size, memory, pages, export and limits.

python -m benchmarks.listing [PART ...] [--database postgresql] [--peer COMMAND]
"""

import argparse
import io
import os
import random
import shlex
import subprocess
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from benchmarks.harness import (
    DATABASES,
    check,
    peak_megabytes,
    print_table,
    running_service,
    timed,
    timed_job,
)
from benchmarks.scalar_search import Bytes, solutions_from
from services.queens.symmetry import classify
from tests.published import SOLUTIONS, UNIQUE
from tests.support.processes import Api
from tests.support.targets import AVX2_ONLY

Job = dict[str, Any]

KIND = "queens.enumerate"
PAGE = 100


def listed(service: Api, n: int, unique: bool = False) -> tuple[float, Job]:
    seconds, job = timed_job(service, {"kind": KIND, "n": n, "unique": unique})
    check(job["result"]["count"] == (UNIQUE if unique else SOLUTIONS)[n], f"the length of the list for n={n}")
    return seconds, job


def downloaded(service: Api, job: Job) -> Bytes:
    solutions: Bytes = np.load(io.BytesIO(service.http.get(f"/v1/jobs/{job['id']}/solutions.npy").content))
    return solutions


def checked_page(service: Api, job: Job, offset: int, limit: int = PAGE) -> float:
    """The seconds that a page took. It must be what the scalar search finds, going on from its first solution."""
    seconds, page = timed(lambda: service.get(f"/v1/jobs/{job['id']}/solutions", offset=offset, limit=limit))
    expected = solutions_from(page["solutions"][0] if offset else [], job["spec"]["n"], limit)
    check(page["solutions"] == expected.tolist(), f"the page at {offset}")
    return seconds


def speed(service: Api, options: argparse.Namespace) -> None:
    """n=16 against the baseline, every solution compared."""
    n = 16
    solutions_from([], 4, 1)
    baseline, expected = timed(lambda: solutions_from([], n, SOLUTIONS[n] + 1))
    rows: list[list[object]] = [["Scalar bitmask search into memory, one core", baseline, "", "", 1.0]]
    if options.peer:
        command = [*shlex.split(options.peer), str(n)]
        baseline, _ = timed(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True))
        rows = [["Peer, its output unchecked", baseline, "", "", 1.0]]
    for unique in False, True:
        seconds, job = sorted((listed(service, n, unique) for _ in range(5)), key=lambda run: run[0])[2]
        expected = expected[classify(expected).symmetries == 0] if unique else expected
        check(np.array_equal(downloaded(service, job), expected), f"the list for n={n}, unique={unique}")
        each = job["result"]["stored_bytes"] / len(expected)
        rows.append([f"Bezzel{', unique' * unique}", seconds, job["cpu_seconds"], each, baseline / seconds])
    print_table([f"n={n}, median of 5", "Seconds", "CPU seconds", "Bytes a solution", "Speed-up"], rows)


def reading(service: Api, _: argparse.Namespace) -> None:
    """n=17: memory, pages at any offset, a large sample, and export."""
    n, total = 17, SOLUTIONS[17]
    seconds, job = listed(service, n)
    print(f"n={n}: {seconds:.2f} s, and {peak_megabytes(service):.0f} MB in the largest process")
    chance, path = random.Random(0), f"/v1/jobs/{job['id']}/solutions"
    offsets = {"First": lambda: 0, "Random": lambda: chance.randrange(total), "Last": lambda: total - PAGE}
    rounds = [[checked_page(service, job, offset()) for offset in offsets.values()] for _ in range(100)]
    medians = np.median(rounds, axis=0)
    print_table([f"Page of {PAGE}", "ms", "Ratio"], zip(offsets, 1000 * medians, medians / medians[0], strict=True))

    seconds, sample = timed(lambda: service.get(path, sample=50_000, seed=1))
    for index, solution in zip(sample["indexes"][::500], sample["solutions"][::500], strict=True):
        check(service.get(f"{path}/{index}")["solution"] == solution, f"the sampled solution {index}")
    print(f"A sample of 50,000: {seconds:.2f} s")

    with service.http.stream("GET", f"{path}.npy") as reply:
        seconds, size = timed(lambda: sum(map(len, reply.iter_raw())))
    check(size // n - total in range(64), "the length of the export")  # its header is the excess
    print(f"npy: {total / seconds / 1e6:.0f} million solutions/s; largest process {peak_megabytes(service):.0f} MB")


def limits(service: Api, _: argparse.Namespace) -> None:
    """The first ten solutions of large boards, against the baseline."""
    rows = []
    for n in 20, 28, 30, 32:
        seconds, job = timed_job(service, {"kind": KIND, "n": n, "limit": 10})
        baseline, expected = timed(partial(solutions_from, [], n, 10))
        check(np.array_equal(downloaded(service, job), expected), f"the first solutions for n={n}")
        rows.append([n, seconds, baseline, baseline / seconds])
    print_table(["n, limit=10", "Seconds", "Scalar search", "Speed-up"], rows)


def large(service: Api, _: argparse.Namespace) -> None:
    """n=18: memory, and random pages, with those at both ends and across the middle."""
    n, total, limit = 18, SOLUTIONS[18], 2000
    seconds, job = listed(service, n)
    offsets = [0, (total - limit) // 2, total - limit, *random.Random(0).sample(range(total), 500)]
    for offset in offsets:
        checked_page(service, job, offset, limit)
    print_table(
        ["n", "Seconds", "CPU seconds", "MB stored", "Largest process, MB", "Pages checked"],
        [[n, seconds, job["cpu_seconds"], job["result"]["stored_bytes"] / 1e6, peak_megabytes(service), len(offsets)]],
    )


PARTS: dict[str, Callable[[Api, argparse.Namespace], None]] = {
    part.__name__: part for part in (speed, reading, limits, large)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; by default all but large")
    parser.add_argument("--database", choices=DATABASES, default="sqlite")
    parser.add_argument("--peer", help="a command that lists the solutions, given n as its last argument")
    parser.add_argument("--avx2", action="store_true", help="hide AVX-512 from the service")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part named {min(unknown)}")
    if options.avx2:
        os.environ.update(AVX2_ONLY)
    usual_parts = [name for name in PARTS if name != "large"]
    with running_service(options.database) as service:
        for name in options.parts or usual_parts:
            PARTS[name](service, options)


if __name__ == "__main__":
    main()
