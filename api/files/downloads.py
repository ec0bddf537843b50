"""Streams a file, so that one that fails midway never looks complete.

A fault in the first piece is an ordinary problem reply. A later one drops the connection, short of its
`Content-Length` or of its last chunk.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any, Protocol

from flask import Response, request
from werkzeug.datastructures import ContentRange
from werkzeug.exceptions import RequestedRangeNotSatisfiable

from api.access.cost import Cost
from api.files.preconditions import reply_tag
from api.framework.state import admission, context
from api.openapi.generators import BINARY
from services.core.streams import started
from services.results.exports.spool import Spool

USUAL_MEMORY = 8 * 2**20

RANGE_OPTIONS: dict[str, Any] = {
    "headers": {
        "Range": "One range of bytes, to resume a download.",
        "If-Range": "The ETag of the part that you have.",
    },
    "other_statuses": {206: "The range that was asked for."},
}
"""For the route of a `ranged_download` or a `spooled_download`."""

BROKEN_OFF = b'\n"This download broke off here, and is not complete.\n'
"""HTTP/1.0, which proxies often speak, has no last chunk to leave out. This line fits none of our formats."""


class SizedFile(Protocol):
    @property
    def size(self) -> int: ...

    def between(self, start: int, stop: int) -> Iterator[bytes]:
        """The file's bytes from `start` to `stop - 1`."""


def download(
    pieces: Iterator[bytes], media_type: str, lines: int | None = None, memory: int = USUAL_MEMORY
) -> Response:
    """For a file whose size is not known beforehand. By its number of `lines`, a client can tell that it has all.

    `memory` is about how many bytes `pieces` holds between one piece and the next.
    """
    _admit(memory)
    return Response(_marked_if_broken(started(pieces)), mimetype=media_type, headers=_line_count(lines))


def ranged_download(
    file: SizedFile, media_type: str = BINARY, lines: int | None = None, memory: int = USUAL_MEMORY
) -> Response:
    """Honours `Range` and `If-Range`. The reply must have been tagged."""
    _admit(memory)
    wanted = _wanted_range(file.size)
    start, stop = wanted or (0, file.size)
    pieces = started(file.between(start, stop))
    if lines is not None and not wanted:
        pieces = _marked_if_broken(pieces, room=file.size)
    response = Response(pieces, mimetype=media_type, headers=_line_count(lines))
    response.content_length, response.accept_ranges = stop - start, "bytes"
    if wanted:
        response.status_code, response.content_range = 206, ContentRange("bytes", start, stop, file.size)
    return response


def spooled_download(
    write: Callable[[], Iterator[bytes]],
    media_type: str,
    numbers: int,
    lines: int | None = None,
    memory: int = USUAL_MEMORY,
) -> Response:
    """A `download`, which is first written to disk if the request needs its size: a HEAD, or a range.

    `write` gives the same bytes every time. A file that has more `numbers` than the spool has bytes is not tried.
    """
    spool, name = Spool.of(context().settings), str(reply_tag())
    file = spool.find(name)
    if not file and (request.method == "HEAD" or request.range) and numbers <= spool.most_bytes:
        _admit(memory)
        file = spool.keep(name, write())
    return ranged_download(file, media_type, lines) if file else download(write(), media_type, lines, memory)


def _line_count(lines: int | None) -> dict[str, str]:
    return {} if lines is None else {"Bezzel-Lines": str(lines)}


def _admit(memory: int) -> None:
    admission().charge(Cost(memory=memory))


def _wanted_range(size: int) -> tuple[int, int] | None:
    """None for the whole file, which RFC 9110 allows as the answer to any range that we do not serve."""
    asked = request.range
    if request.method != "GET" or not asked or asked.units != "bytes" or len(asked.ranges) != 1:
        return None
    if request.headers.get("If-Range") not in (None, f'"{reply_tag()}"'):
        return None
    start, stop = asked.ranges[0]
    if start >= size:
        raise RequestedRangeNotSatisfiable(
            size, description=f"The file has {size:,} bytes. Start the range before that."
        )
    if start >= 0:
        return start, min(stop or size, size)
    return (max(0, size + start), size) if size else None  # no Content-Range can name the end of an empty file


def _marked_if_broken(pieces: Iterator[bytes], room: float = math.inf) -> Iterator[bytes]:
    """`room` is the promised length, which the mark must not make up."""
    try:
        for piece in pieces:
            room -= len(piece)
            yield piece
    except Exception:
        yield BROKEN_OFF[: int(min(len(BROKEN_OFF), max(0, room - 1)))]
        raise
