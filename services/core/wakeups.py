"""Wakes other processes of this machine. Each listener has a named pipe in a folder that they share.

A wake-up is only a hint, so every listener also polls. One that cannot be sent or heard costs time, and nothing else.
"""

import errno
import os
import secrets
import select
from contextlib import suppress
from pathlib import Path

PIPE_BYTES = 2**16


def wake_listeners(folder: Path) -> None:
    with suppress(OSError):
        for pipe in folder.iterdir():
            if pipe.suffix == ".pipe":
                _wake(pipe)


def _wake(pipe: Path) -> None:
    try:
        with os.fdopen(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK), "wb", buffering=0) as writer:
            writer.write(b".")
    except OSError as error:
        if error.errno == errno.ENXIO:  # nobody has it open, so its listener has gone
            pipe.unlink(missing_ok=True)


class Listener:
    """Waits for wake-ups on a named pipe of its own."""

    def __init__(self, folder: Path) -> None:
        self._poll = select.poll()
        self._descriptor: int | None = None
        with suppress(OSError):
            folder.mkdir(exist_ok=True)
            draft = folder / secrets.token_hex(8)
            os.mkfifo(draft)
            # As a writer too, or the pipe would read as closed between wake-ups.
            self._descriptor = os.open(draft, os.O_RDWR | os.O_NONBLOCK)
            self._poll.register(self._descriptor, select.POLLIN)
            draft.rename(draft.with_suffix(".pipe"))  # only now, or it could be taken for abandoned

    def wait(self, seconds: float) -> bool:
        """Wait up to `seconds` for a wake-up, and say whether one has come since the last wait."""
        ready = self._poll.poll(1000 * seconds)
        for descriptor, _ in ready:
            os.read(descriptor, PIPE_BYTES)
        return bool(ready)

    def close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
