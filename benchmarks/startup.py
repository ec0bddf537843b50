"""How long the command line takes to start, against a Python that does nothing: `python -m benchmarks.startup`."""

import statistics
import subprocess
import sys
import tempfile

from benchmarks.harness import check, print_table, timed
from tests.support.processes import bezzel_command, bezzel_environment

ROUNDS = 15
COMMANDS = {
    "python -c 'print(1)'": ([sys.executable, "-c", "print(1)"], "1"),
    "bezzel --help": (bezzel_command("--help"), "Examples:"),
    "bezzel count --help": (bezzel_command("count", "--help"), "Examples:"),
    "from bezzel import Client": ([sys.executable, "-c", "from bezzel import Client; print(Client)"], "Client"),
}


def seconds_of(name: str, environment: dict[str, str]) -> float:
    command, expected = COMMANDS[name]
    seconds, printed = timed(lambda: subprocess.check_output(command, env=environment, text=True))
    check(expected in printed, f"{name} printed {printed!r}")
    return seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as bytecode:  # an installed package has its bytecode, and a checkout may not
        environment = bezzel_environment() | {"PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}
        rounds = [[seconds_of(name, environment) for name in COMMANDS] for _ in range(1 + ROUNDS)]
    medians = [statistics.median(times) for times in zip(*rounds[1:], strict=True)]
    rows = [(name, seconds, seconds / medians[0]) for name, seconds in zip(COMMANDS, medians, strict=True)]
    print_table(["Command", "Median seconds", "Times bare Python"], rows)


if __name__ == "__main__":
    main()
