"""The file that keeps room on SQLite's disk."""

import stat

from services.storage.disk import RESERVE_BYTES, Disk


def test_the_reserve_is_private_whether_it_is_made_or_found(tmp_path):
    disk = Disk(tmp_path / "bezzel.sqlite")
    disk.keep_reserve()
    made = disk.reserve.stat()
    assert (made.st_size, stat.S_IMODE(made.st_mode)) == (RESERVE_BYTES, 0o600)
    disk.reserve.chmod(0o644)
    disk.keep_reserve()
    assert stat.S_IMODE(disk.reserve.stat().st_mode) == 0o600
