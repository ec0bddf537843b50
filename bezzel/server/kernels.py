"""Compiles every kernel once, and loads it before any work is taken."""

import hashlib
import multiprocessing
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from llvmlite import binding

from api.app import WARM_UPS
from services.core.cores import usable_cores
from services.kernels.cache import cache_folder, compiler_version
from services.kernels.sources import SERVICES
from services.kinds.in_memory import solve_in_memory
from services.kinds.kind import Kind
from services.kinds.registry import KINDS


def _run_examples(kind: Kind[Any, Any]) -> None:
    for example in kind.examples:
        solve_in_memory(kind, example)


WARM_UP_CALLS: list[Callable[[], object]] = [*(partial(_run_examples, kind) for kind in KINDS.values()), *WARM_UPS]


def warm_kernels() -> None:
    """Load every kernel into this process, by running a small example of each."""
    compile_kernels()
    for call in WARM_UP_CALLS:
        call()


def compile_kernels() -> None:
    """Fill the cache of compiled kernels, unless this or another process has done so."""
    cache_folder().mkdir(parents=True, exist_ok=True)
    with FileLock(cache_folder() / "compiling.lock"):
        marker = _marker_file()
        if not marker.exists():
            print("Compiling the solvers for this CPU. This happens once, and takes up to a minute.", file=sys.stderr)
            _compile_in_children()
            marker.touch()


def _marker_file() -> Path:
    """Return the file whose presence says that this source has been compiled, by this Numba, for this CPU."""
    cpu = numba.config.CPU_NAME or binding.get_host_cpu_name(), numba.config.CPU_FEATURES
    digest = hashlib.sha256(repr((compiler_version(), cpu)).encode())
    for source in sorted(SERVICES.rglob("*.py")):
        digest.update(source.read_bytes())
    return cache_folder() / f"compiled-{digest.hexdigest()[:16]}"


def _compile_in_children() -> None:
    """Compile on all cores, in processes that take the compiler's memory with them when they end."""
    running: list[BaseProcess] = []
    for call in WARM_UP_CALLS:
        while len(running) >= usable_cores():
            wait([process.sentinel for process in running])
            running = [process for process in running if process.is_alive()]
        compiler = multiprocessing.get_context("fork").Process(target=_run_until_interrupted, args=(call,), daemon=True)
        compiler.start()
        running.append(compiler)
    for process in running:
        process.join()


def _run_until_interrupted(call: Callable[[], object]) -> None:
    with suppress(KeyboardInterrupt):
        call()
