"""A file whose entries all take the same number of bytes, so that any range of it can be written alone."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from services.core.streams import started
from services.results.exports.excerpt import Excerpt


@dataclass(frozen=True)
class FixedWidthFile:
    excerpt: Excerpt
    header: Callable[[], Iterable[bytes]]
    write: Callable[[Excerpt], Iterator[bytes]]

    @cached_property
    def header_bytes(self) -> int:
        return sum(map(len, self.header()))

    @cached_property
    def entry_bytes(self) -> int:
        return sum(map(len, self.write(self.excerpt.between(0, 1))))

    @property
    def size(self) -> int:
        return self.header_bytes + (len(self.excerpt) * self.entry_bytes)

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
        return _cut(self.write(self.excerpt.between(first, last + 1)), start - before, stop - before)


def _cut(pieces: Iterable[bytes], start: int, stop: int) -> Iterator[bytes]:
    at = 0
    for piece in pieces:
        if wanted := piece[max(0, start - at) : stop - at]:
            yield wanted
        at += len(piece)
        if at >= stop:
            return
