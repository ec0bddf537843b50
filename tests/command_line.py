"""Runs the `bezzel` command as its own process, with the default address moved to a port of the test's."""

import fcntl
import os
import pty
import re
import signal
import struct
import subprocess
import sys
import termios
import threading
from contextlib import suppress

import psutil

from tests.support.processes import FIRST_START_SECONDS, bezzel_environment
from tests.support.waiting import until

LAUNCHER = (
    "import os, signal, bezzel.cli, bezzel.client.transport as transport;"
    "transport.DEFAULT_URL = os.environ['TEST_DEFAULT_URL'];"
    "signal.signal(signal.SIGINT, signal.default_int_handler);"  # a shell ignores it in a background job
    "signal.signal(signal.SIGHUP, signal.SIG_DFL);"
    "bezzel.cli.main()"
)
ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
TERMINAL_SETTINGS = ("NO_COLOR", "FORCE_COLOR", "COLUMNS", "LINES", "TTY_COMPATIBLE", "TTY_INTERACTIVE")


def command_environment(default_url, **settings):
    kept = {name: value for name, value in bezzel_environment(**settings).items() if name not in TERMINAL_SETTINGS}
    return kept | {"TEST_DEFAULT_URL": default_url, "TERM": "xterm-256color"}


class InTerminal:
    """A command whose stdout and stderr are one terminal of 80 × 24."""

    def __init__(self, arguments, environment):
        self.screen, line = pty.openpty()
        fcntl.ioctl(line, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        command = [sys.executable, "-P", "-c", LAUNCHER, *map(str, arguments)]
        self.process = psutil.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=line, stderr=line)
        os.close(line)
        self.written, self.is_closing = b"", False
        self.reader = threading.Thread(target=self._read)
        self.reader.start()

    def _read(self):
        with suppress(OSError), os.fdopen(self.screen, "rb", buffering=0) as screen:
            while not self.is_closing and (piece := screen.read(2**16)):
                self.written += piece

    @property
    def raw(self):
        return self.written.decode(errors="replace")

    @property
    def text(self):
        return ESCAPE.sub("", self.raw).replace("\r\n", "\n")

    def await_text(self, pattern):
        def found():
            has_ended = not self.reader.is_alive()
            match = re.search(pattern, self.text)
            assert match or not has_ended, self.text
            return match

        return until(found, FIRST_START_SECONDS, pattern)

    def hang_up(self):
        """As closing the window does."""
        self.is_closing = True
        self.reader.join()
        self.process.send_signal(signal.SIGHUP)

    def finish(self):
        status = self.process.wait(FIRST_START_SECONDS)
        self.reader.join()
        return status
