"""Saves a stream to a file, and continues from what an interrupted download left."""

import time
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from pathlib import Path
from typing import BinaryIO

from bezzel.client.drafts import Draft
from bezzel.client.errors import ApiError
from bezzel.client.records import JobFailed
from bezzel.client.retries import is_transient
from bezzel.client.streams import LineStream, Stream
from bezzel.client.transport import Transport
from bezzel.client.waiting import notify

OnDownload = Callable[[int, float | None], object]
"""Takes the bytes saved so far, and their fraction of the whole if that is known."""

PIECE_BYTES = 2**20
GATHERING_SECONDS = 1  # at a time, so that whoever waits for the job still hears of its progress


@asynccontextmanager
async def resumable_draft(transport: Transport, stream: Stream, path: Path) -> AsyncIterator[Draft]:
    """Give the draft of a download, and move the stream past what it already holds."""
    draft = Draft(path, source=repr((stream.path, sorted(stream.query.items()))))
    may_resume = True
    try:
        await transport.on_disk(lambda: _take_saved(stream, draft.file))
        yield draft
    except Exception as error:  # Ctrl-C and a cancelled task are not caught, and so keep the draft
        may_resume = is_transient(error) or isinstance(error, JobFailed)
        raise
    finally:
        draft.close(keep=may_resume)


async def save(transport: Transport, stream: Stream, path: Path, on_progress: OnDownload | None) -> None:
    async with resumable_draft(transport, stream, path) as draft, aclosing(stream.pieces(transport)) as pieces:
        async for piece in pieces:
            draft.file.write(piece)
            await notify(on_progress, draft.file.tell(), stream.fraction)
        await transport.on_disk(draft.sync)
        draft.publish()


async def gather(transport: Transport, stream: LineStream, file: BinaryIO) -> None:
    """Add to a draft what an unfinished job has stored, for about a second."""
    stream.query = stream.query | {"partial": True}
    deadline = time.monotonic() + GATHERING_SECONDS
    try:
        async with aclosing(stream.pieces(transport)) as pieces:
            async for piece in pieces:
                file.write(piece)
                if time.monotonic() > deadline:
                    return
    except ApiError as error:
        if error.code != "not_ready":  # not every kind can be read early
            raise
    finally:
        file.flush()


def marked_partial(path: Path) -> Path:
    """Turn all.csv into all.partial.csv."""
    return path if path.stem.endswith(".partial") else path.with_stem(f"{path.stem}.partial")


def _take_saved(stream: Stream, file: BinaryIO) -> None:
    file.seek(0)
    last_line_end = 0
    while piece := file.read(PIECE_BYTES):
        stream.take(piece)
        if b"\n" in piece:
            last_line_end = file.tell() - len(piece) + piece.rindex(b"\n") + 1
    if isinstance(stream, LineStream):  # a writer that was killed may have left half a line
        file.truncate(last_line_end)
        file.seek(last_line_end)
