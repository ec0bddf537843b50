"""Opens a text file whatever its encoding and line ends."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from ftfy import guess_bytes

from bezzel.cli.exits import BadInput
from services.reading.errors import Unreadable
from services.reading.records import LARGEST_READ_WHOLE, Texts

SAMPLE_BYTES = 2**16
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
END_OF_FILE = "\x1a"  # old Windows tools append it
NOT_TEXT = "this is not text in UTF-8, UTF-16 with a byte order mark, or Windows-1252. Save it as CSV in UTF-8."


class Source(NamedTuple):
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

    def open_text(self, sample_bytes: int = SAMPLE_BYTES) -> IO[str]:
        """Open the file in the encoding that its first `sample_bytes` show."""
        with self.path.open("rb") as file:
            sample = file.read(sample_bytes)
            while sample[-1:] > b"\x7f" and (more := file.read(2)):  # so as not to stop within a character
                sample += more
        text, encoding = guess_bytes(sample)
        if sample.startswith(WORKBOOKS) or "\0" in text.rstrip("\0"):
            raise self.fault(None, NOT_TEXT)
        return self.path.open(encoding=encoding)

    def lines(self, sample_bytes: int = SAMPLE_BYTES) -> Texts:
        """Yield each line after its number."""
        with self.open_text(sample_bytes) as file:
            yield from enumerate(file, 1)

    def text(self) -> str:
        if self.path.stat().st_size > LARGEST_READ_WHOLE:
            raise self.fault(None, f"it is over {LARGEST_READ_WHOLE >> 20} MB, which is too large for one request.")
        with self.open_text(LARGEST_READ_WHOLE) as file:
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
