"""The manual's backups can be repeated, are private, and restore every result."""

import os
import subprocess
import sys
from contextlib import closing

from tests.support.exact import assert_exact
from tests.support.in_process import open_client
from tests.support.manual import shell_example

PAGE = "operations/backup.md"
SQLITE3 = 'import sqlite3, sys; sqlite3.connect(f"file:{sys.argv[2]}?mode=ro", uri=True).execute(sys.argv[3])'
STAND_INS = f"""
type -P sqlite3 > /dev/null || sqlite3() {{ '{sys.executable}' -c '{SQLITE3}' "$@"; }}
bezzel() {{ '{sys.executable}' -m bezzel "$@"; }}
"""
"""Many machines lack the sqlite3 program, and `bezzel` may not be on the path."""


def run(command, home, **variables):
    environment = os.environ | {"HOME": str(home)} | variables
    return subprocess.run(["bash", "-ec", STAND_INS + command], cwd=home, env=environment).returncode


def test_on_one_machine(tmp_path):
    data = tmp_path / ".local/share/bezzel"
    data.mkdir(parents=True)
    assert run(shell_example(PAGE, "Back up and restore"), tmp_path) != 0  # no database is not an empty one
    client = open_client(data)
    with closing(client.context.database):
        for n in (6, 8):
            job = client.solve({"kind": "queens.enumerate", "n": n})
            assert run(shell_example(PAGE, "Back up and restore"), tmp_path) == 0
        client.delete(job["links"]["self"])
    assert (tmp_path / "backup.sqlite").stat().st_mode & 0o777 == 0o600

    assert run(shell_example(PAGE, "Restore on one machine"), tmp_path) == 0
    client = open_client(data)
    with closing(client.context.database):
        assert_exact(client.read, job)


def test_for_a_cluster(tmp_path, postgres, migrated_postgres):
    url = postgres.new_database(template=migrated_postgres)
    client = open_client(tmp_path, database_url=url)
    with closing(client.context.database):
        job = client.solve({"kind": "queens.enumerate", "n": 8})
        assert run(shell_example(PAGE, "Back up and restore", 1), tmp_path, BEZZEL_DATABASE_URL=url) == 0
    assert (tmp_path / "backup.dump").stat().st_mode & 0o777 == 0o600

    restore, empty = shell_example(PAGE, "Restore a cluster"), postgres.new_database()
    assert run(restore, tmp_path, BEZZEL_DATABASE_URL=postgres.new_database(template=migrated_postgres)) != 0
    assert run(restore, tmp_path, BEZZEL_DATABASE_URL=empty) == 0
    client = open_client(tmp_path, database_url=empty)
    with closing(client.context.database):
        assert_exact(client.read, job)
