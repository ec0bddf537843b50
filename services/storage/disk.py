"""Keeps room on SQLite's disk for deleting jobs.

SQLite writes every change, even a delete, to its log first. It can use the log's room again only after it has copied
the log into the main file. If that file cannot grow, the log fills the disk, and nothing can ever be deleted. So:

- a transaction may grow the database only if the file has room to follow, with a margin left over;
- a reserve file holds that margin against other programs, until a write fails for want of room.
"""

import os
import resource
import shutil
from contextlib import suppress
from pathlib import Path

from services.core.private_files import close_to_others, make_file_private

RESERVE_BYTES = 16 * 2**20  # several times the log's usual size
SMALL_GROWTH_BYTES = 2**16


class Disk:
    def __init__(self, database_file: Path) -> None:
        self.file = database_file
        self.reserve = database_file.with_name(f"{database_file.name}-reserve")

    def has_room(self, size_before: int, size_after: int) -> bool:
        """Say whether the database may grow from one size to the other.

        Small rows may use half of the margin, so that a job that finds no room can still be marked as failed.
        """
        growth = size_after - size_before
        if growth <= 0:
            return True
        margin = RESERVE_BYTES if growth > SMALL_GROWTH_BYTES else RESERVE_BYTES // 2
        return size_after + margin <= self._largest_size()

    def file_size(self) -> int:
        return _size(self.file)

    def keep_reserve(self) -> None:
        """Create the reserve file if it is missing, unless that would leave no room for the log."""
        close_to_others(self.reserve)
        if _size(self.reserve) == RESERVE_BYTES or self._free_bytes() < 2 * RESERVE_BYTES:
            return
        make_file_private(self.reserve)
        with suppress(OSError):  # a quota, or another program that was quicker
            self.reserve.write_bytes(os.urandom(RESERVE_BYTES))  # zeros would take no room on a disk that compresses

    def release_reserve(self) -> None:
        with suppress(OSError):
            self.reserve.unlink()

    def _largest_size(self) -> int:
        largest = self.file_size() + _size(self.reserve) + self._free_bytes()
        limit, _ = resource.getrlimit(resource.RLIMIT_FSIZE)
        return largest if limit == resource.RLIM_INFINITY else min(largest, limit)

    def _free_bytes(self) -> int:
        return shutil.disk_usage(self.file.parent).free


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except FileNotFoundError:
        return 0
