"""Keeps a second machine out of a SQLite file on a network disk, as a home folder often is.

SQLite's processes coordinate through shared memory, so two machines would damage the file without noticing each other.
"""

import fcntl
import os
from contextlib import suppress
from pathlib import Path

BOOT_ID = Path("/proc/sys/kernel/random/boot_id")  # unlike a host's name, it is the same in all of its containers


def claim_for_this_machine(database: Path) -> bool:
    """Hold the database until this process and its children end. Return False if another machine holds it.

    Every user holds a shared lock on a file beside the database, in which the first has written its machine's id.
    """
    try:
        ours = BOOT_ID.read_bytes()
        claim = os.open(f"{database}-machine", os.O_RDWR | os.O_CREAT, 0o600)
    except OSError:  # this is not Linux, or opening the database will fail too and say why
        return True
    try:
        with suppress(BlockingIOError):
            fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
            os.pwrite(claim, ours, 0)
        fcntl.flock(claim, fcntl.LOCK_SH)
        return os.pread(claim, len(ours), 0) == ours
    except OSError:  # a full disk must not stop the start, as only a running service can make room
        os.close(claim)
        return True
