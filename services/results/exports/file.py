"""What a writer makes of a result."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol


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
