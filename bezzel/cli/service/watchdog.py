"""Runs a command until our stdin closes, which it does however the process that started us ends.

It is run as a script, and imports nothing of Bezzel's.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress


def keep(command: list[str]) -> int:
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)
    threading.Thread(target=_stop_when_left, args=(child.pid,), daemon=True).start()
    return child.wait()


def _stop_when_left(group: int) -> None:
    os.read(0, 1)
    with suppress(ProcessLookupError):
        os.killpg(group, signal.SIGTERM)  # during a first start, the group holds the compilers too


if __name__ == "__main__":
    sys.exit(keep(sys.argv[1:]))
