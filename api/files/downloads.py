"""Sends a file, so that one that fails midway never looks complete.

A fault in the first piece is an ordinary problem reply. A later one drops the connection, short of its
`Content-Length` or of its last chunk.
"""

import math
from collections.abc import Iterator

from flask import Response, request
from werkzeug.datastructures import ContentRange
from werkzeug.exceptions import RequestedRangeNotSatisfiable

from api.files.preconditions import reply_tag
from api.framework.state import context
from services.core.streams import started
from services.results.exports.file import File, Seekable, Stream
from services.results.exports.spool import Spool

BROKEN_OFF = b'\n"This download broke off here, and is not complete.\n'
"""HTTP/1.0, which proxies often speak, has no last chunk to leave out. This line fits none of our formats."""


def send(file: File, media_type: str) -> Response:
    """Reply with a file, or with the range of it that the request asks for. Only a tagged reply has ranges."""
    content = file.content
    if callable(content):
        content = _spooled(content, file.numbers) or content
    headers = {} if file.lines is None else {"Bezzel-Lines": str(file.lines)}
    if callable(content):
        return Response(_marked_if_broken(started(content())), mimetype=media_type, headers=headers)
    size = len(content) if isinstance(content, bytes) else content.size
    wanted = _wanted_range(size)
    start, stop = wanted or (0, size)
    body: bytes | Iterator[bytes]
    if isinstance(content, bytes):
        body = content[start:stop]
    elif wanted or file.lines is None:
        body = started(content.between(start, stop))
    else:
        body = _marked_if_broken(started(content.between(start, stop)), room=size)
    response = Response(body, mimetype=media_type, headers=headers)
    response.content_length = stop - start
    if reply_tag():
        response.accept_ranges = "bytes"
    if wanted:
        response.status_code, response.content_range = 206, ContentRange("bytes", start, stop, size)
    return response


def _spooled(stream: Stream, numbers: int) -> Seekable | None:
    """Find the stream on disk. It is written there first if it fits, and a HEAD or a range needs its size."""
    if not (name := reply_tag()):
        return None
    spool = Spool.of(context().settings)
    file = spool.find(name)
    if not file and (request.method == "HEAD" or request.range) and numbers <= spool.most_bytes:
        return spool.keep(name, stream())
    return file


def _wanted_range(size: int) -> tuple[int, int] | None:
    """Return the range to send, or None for the whole file, which RFC 9110 allows as the answer to any range."""
    asked = request.range
    if request.method != "GET" or not asked or asked.units != "bytes" or len(asked.ranges) != 1:
        return None
    if not reply_tag() or request.headers.get("If-Range") not in (None, f'"{reply_tag()}"'):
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
    """Yield the pieces, and BROKEN_OFF if they fail. The mark stops short of `room`, the promised length."""
    try:
        for piece in pieces:
            room -= len(piece)
            yield piece
    except Exception:
        yield BROKEN_OFF[: int(min(len(BROKEN_OFF), max(0, room - 1)))]
        raise
