"""Saves a file so that it appears under its name only when it is whole."""

import hashlib
import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from bezzel.client.errors import BezzelError
from bezzel.client.retries import is_passing
from bezzel.client.streams import Stream
from bezzel.client.transport import Transport

OnDownload = Callable[[int, float | None], object]
"""Takes the bytes saved so far, and their fraction of the whole if that is known."""

PIECE_BYTES = 2**20
LONGEST_STEM = 50  # characters, so that a long name with our ending is still a legal one


@contextmanager
def replacing(path: Path, earlier_part: Path | None = None) -> Iterator[BinaryIO]:
    """A file of our own beside `path`, which takes its place if all goes well."""
    path = path.resolve()
    draft = _beside(path, f"{secrets.token_hex(4)}.tmp")
    try:
        if earlier_part:
            with suppress(FileNotFoundError):
                earlier_part.rename(draft)  # of two downloads at once, only one gets it
        with draft.open("a+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save(transport: Transport, stream: Stream, path: Path, on_progress: OnDownload | None) -> None:
    """An interrupted download is left in a `.part` file, which the same download picks up."""
    source = hashlib.sha256(repr((stream.path, sorted(stream.query.items()))).encode()).hexdigest()[:8]
    part = _beside(path.resolve(), f"{source}.part")
    with replacing(path, part) as file:
        saved = file.tell()
        try:
            file.seek(0)
            while piece := file.read(PIECE_BYTES):
                stream.take(piece)
            for piece in stream.pieces(transport):
                saved += file.write(piece)
                if on_progress:
                    on_progress(saved, stream.fraction)
        except (KeyboardInterrupt, BezzelError) as error:
            if saved and (isinstance(error, KeyboardInterrupt) or is_passing(error)):
                file.truncate(saved)
                file.close()
                Path(file.name).replace(part)
            raise


def _beside(path: Path, ending: str) -> Path:
    return path.parent / f"{path.name[:LONGEST_STEM]}.{ending}"
