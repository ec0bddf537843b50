"""Opens a text file whatever its encoding and line ends."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

from ftfy import guess_bytes

from bezzel.cli.exits import BadInput
from services.reading.errors import Unreadable
from services.reading.records import LARGEST_READ_WHOLE, Texts

SAMPLE_BYTES = 2**16
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
END_OF_FILE = "\x1a"  # old Windows tools append it
NOT_TEXT = "this is not text in UTF-8, UTF-16 with a byte order mark, or Windows-1252. Save it as CSV in UTF-8."


@dataclass
class Source:
    """A file that can be read more than once, and what to call it."""

    name: str
    path: Path

    def fault(self, line: int | None, detail: object) -> BadInput:
        return BadInput(f"{self.place(line)}: {detail}")

    def place(self, line: int | None, item: int | None = None) -> str:
        return self.name + (f", line {line}" if line else "") + ("" if item is None else f", item {item}")

    def head(self) -> bytes:
        with self.path.open("rb") as file:
            return file.read(SAMPLE_BYTES)

    @cached_property
    def encoding(self) -> str:
        """Name the encoding, by the first part of the file that is not plain ASCII. That may be its last row."""
        with self.path.open("rb") as file:
            sample = head = file.read(SAMPLE_BYTES)
            while sample.isascii() and (more := file.read(SAMPLE_BYTES)):
                sample = more
            while sample[-1:] > b"\x7f" and (more := file.read(2)):  # so as not to stop within a character
                sample += more
        encoding: str = guess_bytes(sample)[1]
        if head.startswith(WORKBOOKS) or "\0" in head.decode(encoding, "ignore").rstrip("\0"):
            raise self.fault(None, NOT_TEXT)
        return encoding

    def open_text(self) -> IO[str]:
        return self.path.open(encoding=self.encoding)

    def lines(self) -> Texts:
        """Yield each line after its number."""
        with self.open_text() as file:
            yield from enumerate(file, 1)

    def text(self) -> str:
        if self.path.stat().st_size > LARGEST_READ_WHOLE:
            raise self.fault(None, f"it is over {LARGEST_READ_WHOLE >> 20} MB, which is too large for one request.")
        with self.open_text() as file:
            return file.read().lstrip("\ufeff").rstrip(END_OF_FILE + "\0")


@contextmanager
def opened(path: Path) -> Iterator[Source]:
    """Open a file, or stdin for `-`. What cannot be read in it becomes bad input that names the file and the line."""
    with _rereadable(path) as source:
        try:
            yield source
        except Unreadable as error:
            raise source.fault(error.line or None, error.cause) from None
        except UnicodeDecodeError as error:
            cause = f"it starts as {error.encoding.upper()}, but a later part is not. Save it as CSV in UTF-8."
            raise source.fault(None, cause) from None


@contextmanager
def _rereadable(path: Path) -> Iterator[Source]:
    """Copy stdin or any other pipe to a temporary file."""
    is_stdin = str(path) == "-"
    with ExitStack() as stack:
        try:
            file = sys.stdin.buffer if is_stdin else stack.enter_context(path.open("rb"))
        except OSError as error:
            raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
        if not is_stdin and path.is_file():
            yield Source(str(path), path)
            return
        copy = stack.enter_context(tempfile.NamedTemporaryFile(prefix="bezzel-"))
        shutil.copyfileobj(file, copy)
        copy.flush()
        yield Source("stdin" if is_stdin else str(path), Path(copy.name))
