"""Keeps whole files on disk for a while, so that a file with no fixed layout has a size and can be read in ranges."""

import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

from filelock import FileLock, Timeout

from services.core.errors import Unavailable
from services.core.logs import log
from services.core.settings import Settings

PIECE_BYTES = 2**20
IDLE_SECONDS = 3600
PATIENCE_SECONDS = 20
TIDY_SECONDS = 2
SPARED_BYTES = 2**26  # several times the margin that SQLite keeps for deleting jobs


class SpooledFile:
    """It stays readable after the spool has dropped it."""

    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        self.size = os.fstat(file.fileno()).st_size

    def between(self, start: int, stop: int) -> Iterator[bytes]:
        for at in range(start, stop, PIECE_BYTES):
            yield os.pread(self.file.fileno(), min(PIECE_BYTES, stop - at), at)

    def __del__(self) -> None:
        self.file.close()


class KeptFile(NamedTuple):
    read_at: float
    size: int
    path: Path

    @property
    def is_idle(self) -> bool:
        return self.read_at < time.time() - IDLE_SECONDS


@dataclass(frozen=True)
class Spool:
    """Its files take at most `most_bytes` between them. Those that were read longest ago make room.

    SQLite may share its disk. So it takes no more room than it leaves free, and shrinks as the database grows.
    """

    folder: Path
    most_bytes: int

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.data_dir / "spool", settings.max_spool_bytes)

    def find(self, name: str) -> SpooledFile | None:
        with suppress(OSError):
            os.utime(self.folder / name)
            return SpooledFile((self.folder / name).open("rb"))
        return None

    def keep(self, name: str, pieces: Iterable[bytes]) -> SpooledFile | None:
        """Write a file to the spool, and return it. Return None if the spool or the disk has too little room for it."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with self._drafting(PATIENCE_SECONDS) as draft:
                if not (self.folder / name).exists() and self._write(draft, pieces):
                    draft.replace(self.folder / name)
                return self.find(name)
        except Timeout:
            raise Unavailable("Another file is being prepared for reading in ranges. Try again shortly.") from None
        except OSError as error:
            log.warning("a file cannot be spooled", folder=str(self.folder), cause=error.strerror)
            return None

    def tidy(self) -> None:
        """Drop the files that are idle or in the database's way, unless a writer is at work and does so itself."""
        with suppress(Timeout, OSError):
            if self.folder.exists():
                with self._drafting(patience_seconds=0):
                    self._make_room(self._files(), written=0, wanted=0)

    def keep_tidy(self) -> None:
        """Tidy the spool at intervals, for ever."""
        while True:
            self.tidy()
            time.sleep(TIDY_SECONDS)

    @contextmanager
    def _drafting(self, patience_seconds: float) -> Iterator[Path]:
        """Lend the draft's path to one writer at a time, so that the limit is exact. Remove any that a crash left."""
        draft = self.folder / ".draft"
        with FileLock(self.folder / ".lock", timeout=patience_seconds):
            try:
                draft.unlink(missing_ok=True)
                yield draft
            finally:
                draft.unlink(missing_ok=True)

    def _write(self, draft: Path, pieces: Iterable[bytes]) -> bool:
        """Write the draft, and say whether it fitted."""
        kept = self._files()
        with draft.open("wb") as file:
            for piece in pieces:
                if not self._make_room(kept, file.tell(), len(piece)):
                    return False
                file.write(piece)
                file.flush()
            os.fsync(file.fileno())  # or a crash could leave a short file under the whole one's name
        return True

    def _files(self) -> list[KeptFile]:
        """List the kept files. The one that was read longest ago comes last."""
        found = ((path.stat(), path) for path in self.folder.glob("[!.]*"))
        return sorted((KeptFile(facts.st_mtime, facts.st_size, path) for facts, path in found), reverse=True)

    def _make_room(self, kept: list[KeptFile], written: int, wanted: int) -> bool:
        """Drop files from `kept`, and say whether a draft of `written` bytes may then grow by `wanted`."""
        used = written + sum(file.size for file in kept)
        while kept and (kept[-1].is_idle or not self._has_room(used, wanted)):
            oldest = kept.pop()
            oldest.path.unlink(missing_ok=True)
            used -= oldest.size
        return self._has_room(used, wanted)

    def _has_room(self, used: int, wanted: int) -> bool:
        free_after = shutil.disk_usage(self.folder).free - wanted
        return used + wanted <= min(self.most_bytes, free_after - SPARED_BYTES)
