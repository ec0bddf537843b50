"""Writes a file under another name, so that it appears under its own only when it is whole.

The draft of all.csv is all.csv.XXXXXXXX.part, where the digits stand for its source. Its writer holds a lock on it,
which ends with the writer's process. So a draft with no lock was abandoned: the same download continues it, and any
other that saves all.csv removes it.
"""

import glob
import hashlib
import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

LONGEST_STEM = 50  # characters, so that a long name with our ending is still a legal one
TAG_DIGITS = 8
OWNER_ACCESS = stat.S_IRUSR | stat.S_IWUSR


class Draft:
    """An open, locked `.part` file. It holds whatever an earlier draft from the same `source` had."""

    def __init__(self, path: Path, source: str | None = None) -> None:
        self.target = path.resolve()
        name = self.target.name
        self.stem = name if len(name) <= LONGEST_STEM else f"{name[: LONGEST_STEM - TAG_DIGITS]}{_tag(name)}"
        # From its first byte, the draft of a private file is private.
        mode = self.target.stat().st_mode | OWNER_ACCESS if self.target.exists() else 0o666
        while True:
            self.part = self.target.with_name(f"{self.stem}.{_tag(source or secrets.token_hex())}.part")
            if file := _open_locked(self.part, stat.S_IMODE(mode)):
                self.file = file
                return
            source = None  # the same download is running elsewhere

    def sync(self) -> None:
        """Wait until the draft is on the disk."""
        self.file.flush()
        os.fsync(self.file.fileno())

    def publish(self) -> None:
        """Give a synced draft the target's name and permissions, and remove the target's abandoned drafts."""
        self._copy_permissions()
        self.part.replace(self.target)
        self.file.close()
        for part in self.target.parent.glob(f"{glob.escape(self.stem)}.{'[0-9a-f]' * TAG_DIGITS}.part"):
            with suppress(OSError):
                if abandoned := _open_locked(part, OWNER_ACCESS):
                    with abandoned:
                        part.unlink()

    def close(self, keep: bool) -> None:
        """Let go of a draft that was not published. It is removed, unless it is to be kept and holds something."""
        if self.file.closed:
            return
        with self.file:
            if not (keep and self.file.tell()):
                self.part.unlink(missing_ok=True)

    def _copy_permissions(self) -> None:
        try:
            old = self.target.stat()
        except FileNotFoundError:
            return
        descriptor, mode = self.file.fileno(), stat.S_IMODE(old.st_mode)
        try:
            os.fchown(descriptor, -1, old.st_gid)
            with suppress(OSError):  # only root can give a file away
                os.fchown(descriptor, old.st_uid, -1)
        except OSError:
            mode &= ~stat.S_IRWXG  # they were meant for another group
        with suppress(PermissionError):  # some file systems have no modes
            os.fchmod(descriptor, mode)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Give a file that takes the place of `path` if all goes well, and otherwise vanishes."""
    draft = Draft(path)
    try:
        yield draft.file
        draft.sync()
        draft.publish()
    finally:
        draft.close(keep=False)


def _open_locked(part: Path, mode: int) -> BinaryIO | None:
    """Open or create a draft, or return None if another writer has it."""
    import fcntl  # Windows lacks it, and the rest of the client works there

    file = os.fdopen(os.open(part, os.O_RDWR | os.O_CREAT | os.O_APPEND | os.O_NOFOLLOW, mode), "a+b")
    with suppress(BlockingIOError, FileNotFoundError):
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if os.path.samestat(os.fstat(file.fileno()), part.stat()):  # its writer may have just published it
            return file
    file.close()
    return None


def _tag(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:TAG_DIGITS]
