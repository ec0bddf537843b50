"""Runs a suspect shard in a process of its own, so that its crash takes no neighbour with it."""

import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe
from typing import NoReturn

import psutil
from numba.core.compiler_lock import global_compiler_lock

from services.kinds.kind import Json
from services.storage.chunk import Chunk

Keep = Callable[[Chunk], None]
Work = Callable[[Callable[[], None], Keep], Json]
"""Calls its first argument at each checkpoint, hands over each chunk as it is made, and returns the subtotal."""

RELAY_SECONDS = 0.1


class Crashed(Exception):
    pass


@dataclass
class ChildUsage:
    cpu_seconds: float = 0
    memory: int = 0


def resident_bytes() -> int:
    return int(psutil.Process().memory_info().rss)


def run_isolated(work: Work, checkpoint: Callable[[], None], keep: Keep, usage: ChildUsage, patience: float) -> Json:
    """Run the work in a child process, and keep `usage` up to date. A child that is silent for `patience` has crashed.

    `checkpoint` and `keep` are called in this process, since the child must not touch our connections. The child waits
    for an answer to each report of its usage, so it pauses for as long as `checkpoint` does.
    """
    # If another thread held this lock across the fork, the child could never load a kernel.
    # It also keeps other children from inheriting `theirs`, which would hide this child's death.
    with global_compiler_lock:
        ours, theirs = Pipe()
        child = os.fork()  # multiprocessing refuses to start a process from a pool's child
        (theirs if child else ours).close()
    if not child:
        _work_and_report(work, theirs)
    try:
        subtotal = _relay(ours, checkpoint, keep, usage, patience)
    finally:
        os.kill(child, signal.SIGKILL)
        _, status = os.waitpid(child, 0)
        ours.close()
    if subtotal is None:
        raise Crashed(f"its process died with status {os.waitstatus_to_exitcode(status)}")
    return subtotal


def _relay(
    pipe: Connection, checkpoint: Callable[[], None], keep: Keep, usage: ChildUsage, patience: float
) -> Json | None:
    """Return the subtotal, or None if the child dies first. One that hangs must not keep the lease that we renew."""
    silent_seconds = 0.0
    while silent_seconds < patience:
        try:
            message = pipe.recv() if pipe.poll(RELAY_SECONDS) else None
        except (EOFError, OSError):
            return None
        silent_seconds = silent_seconds + RELAY_SECONDS if message is None else 0
        match message:
            case Chunk():
                keep(message)
            case ChildUsage():
                usage.cpu_seconds, usage.memory = message.cpu_seconds, message.memory
            case Exception():
                raise message
            case dict():
                return message
        checkpoint()
        if isinstance(message, ChildUsage):
            with suppress(OSError):  # the next read shows that it has died
                pipe.send("go on")
    raise Crashed("its process went silent")


def _work_and_report(work: Work, pipe: Connection) -> NoReturn:
    """Do the child's work. The pipe fails once the parent has gone, which ends the child too."""
    reported_at, inherited_bytes = time.monotonic(), resident_bytes()

    def report_usage(interval: float = RELAY_SECONDS) -> None:
        nonlocal reported_at
        if time.monotonic() - reported_at >= interval:
            pipe.send(ChildUsage(time.process_time(), max(0, resident_bytes() - inherited_bytes)))
            pipe.recv()
            reported_at = time.monotonic()

    try:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        subtotal = work(report_usage, pipe.send)
        report_usage(interval=0)
        pipe.send(subtotal)
    except Exception as error:
        pipe.send(error)
    finally:
        os._exit(1)
