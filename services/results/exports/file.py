"""Defines the files that writers make of results, and writes any range of a fixed-width one."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from services.core.streams import started


class Seekable(Protocol):
    """A seekable file knows its size, and can write any range of itself alone."""

    @property
    def size(self) -> int: ...

    def between(self, start: int, stop: int) -> Iterator[bytes]:
        """Write the file's bytes from `start` to `stop - 1`."""


Stream = Callable[[], Iterator[bytes]]
"""A stream writes a file from its start, piece by piece. Its size is known only at its end."""


class File(NamedTuple):
    content: bytes | Seekable | Stream
    lines: int | None = None
    """The lines of a streamed text file, by which a client can tell that it has them all."""
    numbers: int = 0
    """The numbers in a stream. One that has more of them than the spool has bytes is not spooled."""


@dataclass(frozen=True)
class FixedWidthFile:
    """A fixed-width file has a header and then entries of equal size, so any range of it can be written alone."""

    header: Callable[[], Iterable[bytes]]
    entries: int
    entry_bytes: int
    write: Callable[[int, int], Iterator[bytes]]
    """Given `start` and `stop`, it writes the entries from `start` to `stop - 1`."""

    @cached_property
    def header_bytes(self) -> int:
        return sum(map(len, self.header()))

    @property
    def size(self) -> int:
        return self.header_bytes + (self.entries * self.entry_bytes)

    def between(self, start: int, stop: int) -> Iterator[bytes]:
        """Write the file's bytes from `start` to `stop - 1`."""
        skip = self.header_bytes
        body = started(self._body(max(0, start - skip), stop - skip)) if stop > skip else ()
        if start < skip:
            yield from _cut(self.header(), start, stop)
        yield from body

    def _body(self, start: int, stop: int) -> Iterator[bytes]:
        first = start // self.entry_bytes
        last = (stop - 1) // self.entry_bytes
        before = first * self.entry_bytes
        return _cut(self.write(first, last + 1), start - before, stop - before)


def _cut(pieces: Iterable[bytes], start: int, stop: int) -> Iterator[bytes]:
    at = 0
    for piece in pieces:
        if wanted := piece[max(0, start - at) : stop - at]:
            yield wanted
        at += len(piece)
        if at >= stop:
            return
