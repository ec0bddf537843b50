"""Forks children, restarts those that die, and leaves none behind.

Forking after the imports and kernels are loaded makes a start or a restart quick, and shares their memory.
So the supervisor itself keeps no thread and no connection.
"""

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path

from services.core.logs import log

Role = Callable[[], object]

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
STOP_SECONDS = 8
RESTART_SECONDS = 1  # at least this long between starts of one child, so that a crash loop does not spin
POLL_SECONDS = 0.1


class Child:
    def __init__(self, name: str, role: Role) -> None:
        self.name, self.role = name, role
        self.process = self._start()

    def _start(self) -> BaseProcess:
        forking = multiprocessing.get_context("fork")
        process = forking.Process(target=_run_child, args=(self.name, self.role, os.getpid()))
        # Until it has its own handlers, the child would run ours and miss the signal.
        signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
        process.start()
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        self.started_at = time.monotonic()
        return process

    def restart_if_dead(self) -> None:
        """Start the child again if it has exited, whatever its status, since Celery exits with 0 after a crash."""
        if not self.process.is_alive() and time.monotonic() - self.started_at > RESTART_SECONDS:
            log.warning("child died, and is restarted", child=self.name, status=self.process.exitcode)
            self.kill()
            self.process = self._start()

    def kill(self) -> None:
        """Kill the child, and every process that it started."""
        self.process.kill()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid or 0, signal.SIGKILL)
        self.process.join()
        self.process.close()


def supervise(roles: Mapping[str, Role], on_start: Callable[[], None]) -> None:
    """Keep a child process running for each role, until a signal says to stop."""
    signals: list[int] = []
    for number in STOP_SIGNALS:
        is_nohup = number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN
        if not is_nohup:
            signal.signal(number, lambda received, _: signals.append(received))
    gc.freeze()  # the collector would otherwise touch, and so copy, every shared page
    children = [Child(name, role) for name, role in roles.items()]
    try:
        on_start()
        while not signals:
            time.sleep(POLL_SECONDS)
            for child in children:
                child.restart_if_dead()
    finally:
        _stop(children, got_second_signal=lambda: len(signals) > 1)


def _stop(children: list[Child], got_second_signal: Callable[[], bool]) -> None:
    """Ask the children to stop, and kill those that are left after STOP_SECONDS or at a second signal."""
    for child in children:
        child.process.terminate()  # to its main process alone: sent to a Celery pool, it would kill running shards
    deadline = time.monotonic() + STOP_SECONDS
    while alive := [child.process.sentinel for child in children if child.process.is_alive()]:
        if time.monotonic() > deadline or got_second_signal():
            break
        wait(alive, POLL_SECONDS)
    for child in children:
        child.kill()


def _run_child(name: str, role: Role, supervisor: int) -> None:
    # In a group of its own, Ctrl-C reaches the supervisor alone. In a session of its own, Linux would also give it an
    # equal share of the CPU (an autogroup), whatever its niceness.
    os.setpgid(0, 0)
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # or a terminal with `tostop` would stop it at its first log line
    with suppress(OSError):
        Path("/proc/self/comm").write_text(f"bezzel-{name}")  # what `top` shows, on Linux
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    watcher = threading.Thread(target=_stop_if_orphaned, args=(supervisor,), daemon=True)
    watcher.start()  # now, so that it keeps the signals blocked
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    role()


def _stop_if_orphaned(supervisor: int) -> None:
    """Stop this child as the supervisor would have, if the supervisor is killed outright."""
    while os.getppid() == supervisor:
        time.sleep(5 * POLL_SECONDS)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(STOP_SECONDS)
    os.killpg(0, signal.SIGKILL)
