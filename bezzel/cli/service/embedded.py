"""Runs a `bezzel serve` that lasts as long as one command."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bezzel.cli.exits import Trouble
from bezzel.cli.service import watchdog
from bezzel.cli.views.progress import spinner
from bezzel.cli.views.terminal import say

GREETING = re.compile(r"is ready at (\S+)\n")
COMPILING = re.compile(r"^Compiling .*\n", re.MULTILINE)
CLUSTER_SETTINGS = ("BEZZEL_DATABASE_URL", "BEZZEL_BROKER_URL")  # `serve` would migrate that cluster and join it
LOOK_SECONDS = 0.02
LAST_LINES = 10


@contextmanager
def embedded_service(will_solve: bool) -> Iterator[str]:
    """Run a service, and give its address. It keeps its jobs in the usual data folder, which services can share."""
    serve = [sys.executable, "-P", "-m", "bezzel", "serve", "--port", "0"]
    with tempfile.NamedTemporaryFile("a", prefix="bezzel-", suffix=".log") as log:
        process = subprocess.Popen(
            [sys.executable, "-I", "-S", watchdog.__file__, *serve],
            env=_environment(will_solve),
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            start_new_session=True,  # Ctrl-C is ours alone, as we still need the service to cancel the job
        )
        try:
            with spinner("Starting"):
                url = _await_greeting(process, Path(log.name))
            yield url
        finally:
            process.communicate()


def _environment(will_solve: bool) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name.upper() not in CLUSTER_SETTINGS}
    return kept | {"BEZZEL_LOG_LEVEL": "warning"} | ({} if will_solve else {"BEZZEL_WARM_UP": "0"})


def _await_greeting(process: "subprocess.Popen[bytes]", log: Path) -> str:
    compiling = None
    while True:
        has_ended = process.poll() is not None
        said = log.read_text(errors="replace")
        if has_ended:
            raise Trouble("The embedded service could not start.", *said.splitlines()[-LAST_LINES:])
        if greeting := GREETING.search(said):
            return greeting[1]
        if not compiling and (compiling := COMPILING.search(said)):
            say(compiling[0].strip())
        time.sleep(LOOK_SECONDS)
