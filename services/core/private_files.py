"""Keeps Bezzel's files from the machine's other users. The database holds every job, and the webhook secrets."""

import stat
from contextlib import suppress
from pathlib import Path

OUR_NAMES = ("bezzel.sqlite", "broker.sqlite", "spool")
"""The name of everything that Bezzel keeps in its data folder begins with one of these."""


def make_file_private(file: Path) -> None:
    """Create the file if it is missing, and close it to other users. Opening it is left to report any failure."""
    with suppress(OSError):
        file.touch(mode=0o600, exist_ok=False)
    close_to_others(file)


def make_folder_private(folder: Path) -> None:
    """Create the folder if it is missing, and close it to other users unless it holds files that are not ours.

    A folder such as /srv or /tmp, which other programs use too, must keep its mode. Our files in it are private anyway.
    """
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        is_for_everyone = folder.stat().st_mode & stat.S_ISVTX
        if not is_for_everyone and all(entry.name.startswith(OUR_NAMES) for entry in folder.iterdir()):
            close_to_others(folder)


def close_to_others(path: Path) -> None:
    """Take away the permissions of the group and of other users, if the path exists and is ours to change."""
    with suppress(OSError):
        path.chmod(path.stat().st_mode & stat.S_IRWXU)
