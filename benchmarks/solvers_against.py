"""Counts, lists, occupancy and tiling, beside another checkout. Run as `python -m benchmarks.solvers_against FOLDER`.

Each checkout runs an embedded service, and the two take each job in turn. A job's CPU time is that of all its service's
processes. NUMBA_CPU_NAME and NUMBA_CPU_FEATURES reach both, so they can be compared on a lesser vector target.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from benchmarks.harness import check, cpu_seconds, print_table, running_service, timed_job
from tests.support.processes import Api, embedded_service

Json = dict[str, Any]


class Work(NamedTuple):
    title: str
    request: Json
    rounds: int


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    result: Json


COUNT = {"kind": "queens.count"}
BLOCKED = [[0, 3], [4, 11], [8, 8], [13, 2], [16, 15]]
WORKS = {
    "count19": Work("Count n=19", COUNT | {"n": 19}, 5),
    "count20": Work("Count n=20", COUNT | {"n": 20}, 3),
    "count21": Work("Count n=21", COUNT | {"n": 21}, 1),
    "count24": Work("Count a 4,000th of n=24", COUNT | {"n": 24, "parts": 4000}, 5),
    "count28": Work("Count a 5,000,000th of n=28", COUNT | {"n": 28, "parts": 5_000_000}, 5),
    "blocked": Work("Count n=18 with five blocked squares", COUNT | {"n": 18, "blocked": BLOCKED}, 3),
    "list": Work("List n=17", {"kind": "queens.enumerate", "n": 17}, 5),
    "occupancy": Work("Occupancy of n=17", {"kind": "queens.occupancy", "n": 17}, 5),
    "tiling": Work("Tile 16,384 × 16,384", {"kind": "tiling.solve", "size": 16_384, "missing": [5460, 10_920]}, 15),
}


def run(service: Api, request: Json) -> Run:
    before = cpu_seconds(service.processes())
    seconds, job = timed_job(service, request)
    return Run(seconds, cpu_seconds(service.processes()) - before, job["result"])


def run_in_turn(other: Api, this: Api, request: Json, number: int) -> tuple[Run, Run]:
    """Run one round. A count in parts takes a new part each round, and the two must give the same answer."""
    if "parts" in request:
        request = request | {"part": number}
    theirs, ours = run(other, request), run(this, request)
    if theirs.result.get("partition") == ours.result.get("partition"):
        no_size = {"stored_bytes": None}
        check(theirs.result | no_size == ours.result | no_size, f"the two checkouts disagree on {request}")
    return theirs, ours


def compare(other: Api, this: Api, work: Work, most_rounds: int) -> list[object]:
    """Return a row of the table. Each ratio is the median of the rounds' ratios."""
    rounds = [run_in_turn(other, this, work.request, number) for number in range(min(work.rounds, most_rounds))]
    their_bytes, our_bytes = (side.result.get("stored_bytes") for side in rounds[0])
    return [
        work.title,
        len(rounds),
        median(theirs.cpu_seconds for theirs, _ in rounds),
        median(ours.cpu_seconds for _, ours in rounds),
        median(theirs.cpu_seconds / ours.cpu_seconds for theirs, ours in rounds),
        median(theirs.seconds / ours.seconds for theirs, ours in rounds),
        f"{our_bytes - their_bytes:+,}" if their_bytes else "",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the other checkout")
    parser.add_argument("--only", nargs="+", choices=WORKS, default=list(WORKS))
    parser.add_argument("--most-rounds", type=int, default=15)
    options = parser.parse_args()
    if not (options.folder / "bezzel").is_dir():
        parser.error(f"{options.folder} is not a checkout of Bezzel")
    with tempfile.TemporaryDirectory() as folder, running_service() as this:
        other = embedded_service(folder)
        other.environment["PYTHONPATH"] = str(options.folder.resolve())
        with other:
            rows = [compare(other, this, WORKS[name], options.most_rounds) for name in options.only]
    headings = ["Work", "Rounds", "The other, CPU s", "This, CPU s", "Times as fast: CPU", "Wall", "Bytes stored"]
    print_table(headings, rows)


if __name__ == "__main__":
    main()
