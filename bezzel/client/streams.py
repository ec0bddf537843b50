"""Files that carry on where a connection broke, and never end early without raising."""

import json
import zlib
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing
from dataclasses import dataclass

import httpx

from bezzel.client.errors import BezzelError, Unreachable
from bezzel.client.records import Json
from bezzel.client.retries import Retries
from bezzel.client.transport import Transport

UNCOMPRESSED = {"Accept-Encoding": "identity"}  # ranges count the bytes of the file itself
FAILURE_MARK = b'\n"'  # the service starts a line so when it breaks off; no line of data has a quote first
BROKEN_OFF = FAILURE_MARK + b"This download broke off here, and is not complete.\n"
TAIL_BYTES = 512

Pieces = AsyncGenerator[bytes, None]


@dataclass
class Stream(ABC):
    """A file of the service's, and how much of it has been taken."""

    path: str
    query: Json

    async def pieces(self, transport: Transport) -> Pieces:
        """Yield what has not been taken yet, reconnecting as often as the retries allow."""
        retries = Retries()
        while True:
            try:
                async with aclosing(self._rest(transport)) as rest:
                    async for piece in rest:
                        if piece:
                            self.take(piece)
                            retries.reset()
                            yield piece
                return
            except BezzelError as error:
                await transport.pause_or_raise(retries, error)

    @abstractmethod
    def take(self, piece: bytes) -> None:
        """Note that the caller has this piece, which follows those before."""

    @property
    @abstractmethod
    def fraction(self) -> float | None: ...

    @abstractmethod
    def _rest(self, transport: Transport) -> Pieces:
        """Make one attempt to read what has not been taken."""


@dataclass
class ByteStream(Stream):
    """A file that resumes by `Range`, from a little before the break. Whatever comes again is compared and skipped."""

    taken: int = 0
    checksum: int = 0
    tail: bytes = b""
    size: int | None = None

    def take(self, piece: bytes) -> None:
        self.taken += len(piece)
        self.checksum = zlib.crc32(piece, self.checksum)
        self.tail = (self.tail + piece[-TAIL_BYTES:])[-TAIL_BYTES:]

    @property
    def fraction(self) -> float | None:
        return self.taken / self.size if self.size else None

    async def _rest(self, transport: Transport) -> Pieces:
        start = self.taken - len(self.tail)
        headers = UNCOMPRESSED | ({"Range": f"bytes={start}-"} if start else {})
        async with transport.open(transport.request("GET", self.path, self.query, headers=headers)) as reply:
            start = start if reply.status_code == httpx.codes.PARTIAL_CONTENT else 0
            if length := reply.headers.get("Content-Length"):
                self.size = start + int(length)
            pieces = transport.body(reply)
            checksum, beyond = await _skip(pieces, self.taken - start)
            if checksum != (zlib.crc32(self.tail) if start else self.checksum):
                raise BezzelError("The service now writes this file differently, so it cannot be resumed. Try again.")
            yield beyond
            async for piece in pieces:
                yield piece
        if self.tail.endswith(BROKEN_OFF):  # a proxy can make a broken connection look like the end
            raise BezzelError("The service broke off the download. Its log says why.")


@dataclass
class LineStream(Stream):
    """A file with one entry a line. It resumes by asking for the later entries, where it can."""

    query_after: Callable[[int], Json] | None = None
    """Gives the parameters that leave out the first so many entries."""
    headings: int = 0
    lines: int = 0
    all_lines: int | None = None

    def take(self, piece: bytes) -> None:
        self.lines += piece.count(b"\n")

    @property
    def fraction(self) -> float | None:
        return self.lines / self.all_lines if self.all_lines else None

    async def records(self, transport: Transport) -> AsyncGenerator[Json, None]:
        """Yield each line of a JSON Lines file, parsed."""
        async with aclosing(self.pieces(transport)) as pieces:
            async for piece in pieces:
                for line in piece.splitlines():
                    yield json.loads(line)

    async def _rest(self, transport: Transport) -> Pieces:
        query, left_out = self.query, 0
        if self.query_after and self.lines > self.headings:
            left_out = self.lines - self.headings - 1  # a query that starts at the very end would be refused
            query = query | self.query_after(left_out)
        repeated = self.lines - left_out
        async with transport.open(transport.request("GET", self.path, query)) as reply:
            all_lines = left_out + int(reply.headers["Bezzel-Lines"])
            if self.lines and all_lines < (self.all_lines or 0):
                raise BezzelError("The file has lost lines since it was begun, so it cannot be resumed. Try again.")
            self.all_lines = all_lines
            async for lines in _whole_lines(transport.body(reply)):
                *skipped, fresh = lines.split(b"\n", repeated)
                repeated -= len(skipped)
                yield fresh
        if self.lines < self.all_lines:  # a proxy can make a broken connection look like the end
            raise Unreachable(f"The download from {transport.url} stopped before its end.")


async def _skip(pieces: AsyncIterator[bytes], count: int) -> tuple[int, bytes]:
    """Read so many bytes. Return their checksum, and the later bytes that came with them."""
    checksum, beyond = 0, b""
    while count:
        if not (piece := await anext(pieces, b"")):
            raise Unreachable("The download stopped before its end.")
        skipped, beyond = piece[:count], piece[count:]
        checksum, count = zlib.crc32(skipped, checksum), count - len(skipped)
    return checksum, beyond


async def _whole_lines(pieces: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Yield a line only when the next has begun, as the service ends a broken line before it says so."""
    held = bytearray()
    async for piece in pieces:
        seam = max(0, len(held) - 1)
        held += piece
        if held.find(FAILURE_MARK, seam) >= 0:
            raise Unreachable("The service broke off the download. Its log says why.")
        if cut := held.rfind(b"\n", seam, -1) + 1:
            yield bytes(held[:cut])
            del held[:cut]
    if held.endswith(b"\n"):
        yield bytes(held)
