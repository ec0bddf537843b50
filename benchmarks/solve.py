"""One solution: huge boards against FrozenVoid/NQ.c, CSPLib instances against OR-Tools CP-SAT, and checking.

python -m benchmarks.solve --peer /path/to/nq --csplib /path/to/instances

The peer's command is run with n as its last argument. The folder holds `.param` files and `expected.json`, which
maps each name to `{"solvable": ...}`. CP-SAT needs `pip install ortools`.
"""

import argparse
import json
import random
import shlex
import subprocess
from collections import defaultdict
from io import BytesIO
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.harness import check, peak_megabytes, print_table, running_service, timed, timed_job
from bezzel.csplib import read_param
from services.queens.board import Board, lines_through
from services.queens.solving.one_solution import find_one

SIDES = (1_000_000, 10_000_000)
SEEDS = range(1, 4)
COMPLETIONS = 10


def is_solution(columns, n, fixed=(), blocked=()):
    """By sorting, so that it shares nothing with the product's own verification."""
    columns, rows = np.asarray(columns, np.int64), np.arange(n)
    return (
        np.array_equal(np.sort(columns), rows)
        and all(np.diff(np.sort(diagonals)).all() for diagonals in (rows + columns, rows - columns))
        and all(columns[row] == col for row, col in fixed)
        and not any(columns[row] == col for row, col in blocked)
    )


def stored_solution(service, job):
    reply = service.http.get(job["links"]["self"] + "/solutions.npy").raise_for_status()
    return np.load(BytesIO(reply.content))[0]


def kernel_seconds(n, seed):
    """The product's verification is inside the time, and the peer is run without its own."""
    seconds, answer = timed(lambda: find_one(Board(n), "local_search", seed))
    check(is_solution(answer.columns, n), f"n={n}, seed {seed}")
    return seconds


def peer_seconds(command, n):
    seconds, run = timed(lambda: subprocess.run([*shlex.split(command), str(n)], capture_output=True, check=True))
    check(b"Solved" in run.stdout, f"the peer at n={n}")
    return seconds


def huge_boards(service, peer):
    find_one(Board(8), "local_search")
    for n in SIDES:
        kernel = median(kernel_seconds(n, seed) for seed in SEEDS)
        theirs = median(peer_seconds(peer, n) for _ in SEEDS) if peer else None
        request = {"kind": "queens.solve", "n": n, "method": "local_search"}
        runs = [timed_job(service, request | {"seed": seed}) for seed in SEEDS]
        peak = peak_megabytes(service)
        check(is_solution(stored_solution(service, runs[0][1]), n), f"the stored board of n={n}")
        yield n, median(seconds for seconds, _ in runs), peak, kernel, theirs or "", theirs / kernel if peer else ""


def random_queens(n, count, seed):
    chance, held, queens = random.Random(seed), set(), []
    while len(queens) < count:
        square = chance.randrange(n), chance.randrange(n)
        if held.isdisjoint(lines := lines_through(square)):
            held.update(lines)
            queens.append(square)
    return queens


def completion_seconds(service, seed):
    fixed = random_queens(1000, 500, seed)
    seconds, job = timed_job(service, {"kind": "queens.solve", "n": 1000, "fixed": fixed})
    check(job["result"]["solvable"] and is_solution(job["result"]["solution"], 1000, fixed), f"completion {seed}")
    return seconds


def checking_seconds(service, n):
    columns = find_one(Board(n), "local_search").columns.tolist()
    for form, board in ("JSON", columns), ("text", " ".join(map(str, columns))):
        body = json.dumps({"board": board})
        seconds, reply = timed(lambda body=body: service.http.post("/v1/queens/check", content=body))
        check(reply.json()["solution"] == columns, f"the check of n={n}")
        yield f"Check {n:,} queens, as {form}", seconds


def cp_sat(cap, n, fixed=(), blocked=()):
    """The seconds of its search alone, and its verdict, which is None if it ran out of time."""
    from ortools.sat.python import cp_model

    model, lines = cp_model.CpModel(), defaultdict(list)
    closed = set(map(tuple, blocked))
    queens = {square: model.new_bool_var("") for square in np.ndindex(n, n) if square not in closed}
    for square, queen in queens.items():
        for line in lines_through(square):
            lines[line].append(queen)
    for (direction, _), members in lines.items():
        (model.add_exactly_one if direction in ("row", "column") else model.add_at_most_one)(members)
    model.add_bool_and(queens[row, col] for row, col in fixed)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, cap
    seconds, status = timed(lambda: solver.solve(model))
    return seconds, {cp_model.OPTIMAL: True, cp_model.INFEASIBLE: False}.get(status)


def instances(service, folder, cap):
    for name, expected in sorted(json.loads((folder / "expected.json").read_text()).items()):
        fields = read_param((folder / name).read_text())
        ours, job = timed_job(service, {"kind": "queens.solve", **fields})
        solvable = job["result"]["solvable"]
        check(solvable == expected["solvable"], name)
        check(not solvable or is_solution(job["result"]["solution"], **fields), f"the board for {name}")
        theirs, verdict = cp_sat(cap, **fields)
        check(verdict in (None, solvable), f"CP-SAT on {name}")
        yield name, solvable, ours, theirs, "out of time" if verdict is None else ""


def print_instances(rows):
    ours, theirs = (sum(row[column] for row in rows) for column in (2, 3))
    bound = "at least " if any(row[-1] for row in rows) else ""
    total = "Total", "", ours, theirs, f"{bound}{theirs / ours:.1f} times ours"
    print_table(["Instance", "Solvable", "Submit to succeeded, s", "CP-SAT, s", "Note"], [*rows, total])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", help="the command of NQ.c")
    parser.add_argument("--csplib", type=Path, help="the folder of instances")
    parser.add_argument("--cap", type=float, default=15, help="CP-SAT's most seconds for each instance")
    arguments = parser.parse_args()
    with running_service() as service:
        headings = ["n", "Submit to succeeded, s", "Peak MB", "Kernel, s", "Peer, s", "Peer / kernel"]
        print_table(headings, huge_boards(service, arguments.peer))
        slowest = max(completion_seconds(service, seed) for seed in range(COMPLETIONS))
        completing = f"Complete n=1,000 from 500 queens, slowest of {COMPLETIONS}", slowest
        print_table(["Work", "Seconds"], [completing, *checking_seconds(service, SIDES[0])])
        if arguments.csplib:
            print_instances(list(instances(service, arguments.csplib, arguments.cap)))


if __name__ == "__main__":
    main()
