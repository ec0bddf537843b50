"""Keeps compiled kernels on disk. An entry that cannot be read or written costs only the time to compile it.

Numba's own files have no checksum, so a damaged one is run as machine code. It also numbers them through an index,
so two processes that compile for different CPUs can take the same number. Here an entry is one file, named after all
that its code depends on:

    FOLDER/MODULE-SOURCE_DIGEST/KERNEL-KEY_DIGEST = SHA-256 of the file's name and the pickle, then the pickle
"""

import hashlib
import inspect
import logging
import os
import pickle
import secrets
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core.caching import CompileResultCacheImpl, FunctionCache, UserWideCacheLocator
from numba.core.serialize import dumps
from numba.core.sigutils import normalize_signature
from platformdirs import user_cache_path

from services.kernels.sources import source_digest

CHECKSUM_BYTES = hashlib.sha256().digest_size


def cache_folder() -> Path:
    return Path(os.environ.get("BEZZEL_CACHE_DIR") or user_cache_path("bezzel"))


def compiler_version() -> str:
    return f"Python {sys.version}, Numba {numba.__version__}, llvmlite {llvmlite.__version__}"


class Entries:
    """One kernel's entries. A key is Numba's: the signature, the target CPU with its features, and the bytecode."""

    def __init__(self, function: Callable[..., Any]) -> None:
        source = Path(inspect.getfile(function))
        self.folder = cache_folder() / f"{source.stem}-{source_digest(source)}"
        self.name, self.line = function.__name__, function.__code__.co_firstlineno

    def load(self, key: tuple[Any, ...]) -> Any:
        """Return the stored code, or None, which has the kernel compiled and saved over whatever is there."""
        path = self._path(key)
        try:
            content = path.read_bytes()
        except OSError:
            return None
        checksum, pickled = content[:CHECKSUM_BYTES], content[CHECKSUM_BYTES:]
        if checksum != _checksum(path, pickled):
            _warn_once(f"The cache folder {cache_folder()} holds damaged kernels. They are compiled again.")
            return None
        return pickle.loads(pickled)

    def save(self, key: tuple[Any, ...], code: Any) -> None:
        path, pickled = self._path(key), dumps(code)
        try:
            _write_whole(path, _checksum(path, pickled) + pickled)
        except OSError as error:
            _warn_once(
                f"Cannot write to the cache folder {cache_folder()}: {error.strerror}. "
                "Every start will compile the solvers until it has room, or BEZZEL_CACHE_DIR names another."
            )

    def _path(self, key: tuple[Any, ...]) -> Path:
        signature, target, bytecode = key
        argument_types, _ = normalize_signature(signature)
        type_names = [str(argument_type) for argument_type in argument_types]
        facts = (compiler_version(), numba.config.BOUNDSCHECK, target, self.line, bytecode, type_names)
        digest = hashlib.sha256(repr(facts).encode()).hexdigest()[:32]
        return self.folder / f"{self.name}-{digest}"


class Locator(UserWideCacheLocator):  # type: ignore[misc]
    def ensure_cache_path(self) -> None:
        """Numba would make a folder of its own, and fail the import if it could not."""


class Serializer(CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (Locator,)


class KernelCache(FunctionCache):  # type: ignore[misc]
    _impl_class = Serializer

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = Entries(function)


def _checksum(path: Path, pickled: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + pickled).digest()


def _write_whole(path: Path, content: bytes) -> None:
    """Other processes see all of it or none."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{secrets.token_hex(8)}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@cache
def _warn_once(message: str) -> None:
    logging.getLogger("bezzel").warning(message)
