"""Times the grading of long replies, and the checking of long lists against another checkout."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.harness import check, cpu_seconds, print_table, running_service, timed
from tests.published import SOLUTIONS
from tests.support.processes import ROOT, Api, bezzel_environment

REPLIES, REPLY_CHARACTERS = 10_000, 5_000
PUZZLE_SIDE, LIST_SIDE = 8, 13
ENDINGS = ("<answer>{}</answer>", "**Final answer:**\n{}", "So the board is:\n```\n{}\n```", "\\boxed{{{}}}")

COMMAND = """
import atexit, re
from bezzel.cli import main
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]))
main()
"""
"""Prints its own peak memory last. The figure that `wait4` gives starts at the size of the parent."""

Board = list[int]
LIST_FORMS: dict[str, Callable[[Board], str]] = {
    "Columns, a board a line": lambda board: " ".join(map(str, board)),
    "JSON Lines": lambda board: json.dumps({"solution": board}),
    "Labelled lists": lambda board: f"Solution: {board}",
    "Drawings": lambda board: "".join("." * col + "Q" + "." * (len(board) - 1 - col) + "\n" for col in board),
    "Atoms": lambda board: " ".join(f"queen({row},{col})" for row, col in enumerate(board)),
}


def run_command(checkout: Path, service: Api, *arguments: object) -> tuple[dict, float, float]:
    """Run `bezzel` from a checkout, and return its JSON, its CPU seconds and its peak memory in MB."""
    command = [sys.executable, "-c", COMMAND, *map(str, arguments), "--json"]
    variables = bezzel_environment(url=service.url) | {"PYTHONPATH": str(checkout), "no_proxy": "*"}
    with subprocess.Popen(command, cwd=checkout, env=variables, stdout=subprocess.PIPE) as process:
        printed, _, kilobytes = process.stdout.read().strip().rpartition(b"\n")
        _, _, usage = os.wait4(process.pid, 0)
    return json.loads(printed), usage.ru_utime + usage.ru_stime, int(kilobytes) / 1024


def reply(puzzles: list[dict], at: int, characters: int) -> str:
    """Write working, with other puzzles' answers as its trial boards, and then this puzzle's answer."""
    chance, working = random.Random(at), ""
    while len(working) < characters:
        for row in range(PUZZLE_SIDE):
            working += (
                f"Row {row}: column {chance.randrange(PUZZLE_SIDE)} is attacked along a diagonal, so I move on.\n"
            )
        working += f"\n{chance.choice(puzzles)['answer']}\n\nThat has a conflict. Let me backtrack.\n"
    return working + ENDINGS[at % len(ENDINGS)].format(puzzles[at]["answer"])


def grading(service: Api, folder: Path) -> Iterator[tuple]:
    job = service.solve({"kind": "queens.puzzles", "n": PUZZLE_SIDE, "count": REPLIES})
    puzzles = list(map(json.loads, service.http.get(job["links"]["ndjson"]).text.splitlines()))
    for count, characters in (REPLIES, REPLY_CHARACTERS), (REPLIES // 100, REPLY_CHARACTERS * 100):
        records = (puzzles[at] | {"board": reply(puzzles, at, characters)} for at in range(count))
        with (folder / "replies").open("w") as file:
            file.writelines(json.dumps(record) + "\n" for record in records)
        before = cpu_seconds(service.processes())
        seconds, (graded, own, _) = timed(lambda: run_command(ROOT, service, "grade", folder / "replies"))
        check([grade["correct"] for grade in graded["grades"]] == [True] * count, "a grade")
        yield f"{count:,} of {characters // 1000} kB", seconds, cpu_seconds(service.processes()) - before, own


def checking(service: Api, folder: Path, other: Path) -> Iterator[tuple]:
    job = service.solve({"kind": "queens.enumerate", "n": LIST_SIDE})
    lines = service.http.get(job["links"]["self"] + "/solutions.csv").text.splitlines()[1:]
    for name, written in LIST_FORMS.items():
        with (folder / "list").open("w") as file:
            file.writelines(written(list(map(int, line.split(",")))) + "\n" for line in lines)
        runs = [run_command(checkout, service, "check", folder / "list") for checkout in (other, ROOT)]
        check(all(verdict["valid"] and verdict["solutions"] == SOLUTIONS[LIST_SIDE] for verdict, *_ in runs), name)
        yield name, runs[0][1], runs[1][1], runs[0][2], runs[1][2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="the other checkout; without it, lists are not timed")
    other = parser.parse_args().folder
    with running_service() as service, tempfile.TemporaryDirectory() as folder:
        print_table(["Replies", "Seconds", "Service's CPU s", "Command's CPU s"], grading(service, Path(folder)))
        if other:
            headings = [f"All of n={LIST_SIDE}", "The other, CPU s", "This, CPU s", "The other, MB", "This, MB"]
            print_table(headings, checking(service, Path(folder), other.resolve()))


if __name__ == "__main__":
    main()
