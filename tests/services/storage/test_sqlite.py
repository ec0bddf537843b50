"""SQLite's WAL-reset bug: Bezzel uses a version that has the fix, or keeps checkpoints and commits apart."""

import fcntl
import platform
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager

import pytest

from services.core.errors import Unavailable
from services.core.settings import Settings
from services.jobs.broker.celery_app import celery_app
from services.jobs.broker.embedded import BrokerFile
from services.storage import sqlite
from services.storage.database import Database
from tests.support.exact import assert_exact
from tests.support.processes import embedded_service

WITH_AN_OLD_SQLITE = """
import sqlite3, sys
sys.modules["pysqlite3"] = None
sqlite3.sqlite_version_info = (3, 40, 1)
from bezzel.cli import main
main()
"""


@contextmanager
def locked_by_another_process(file):
    """A second descriptor excludes the first just as another process's would."""
    with file.with_name(f"{file.name}-lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@pytest.fixture
def database(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "has_wal_reset_bug", lambda _: True)
    monkeypatch.setattr(sqlite, "BUSY_SECONDS", 0.05)
    with closing(Database(Settings(data_dir=tmp_path, database_url=None))) as database:
        yield database


def test_the_versions_that_have_the_bug():
    fixed = [(3, 44, 6), (3, 50, 7), (3, 51, 3), (3, 54, 1)]
    affected = [(3, 40, 1), (3, 44, 5), (3, 45, 0), (3, 46, 1), (3, 50, 6), (3, 51, 0), (3, 51, 2)]
    assert [version for version in fixed + affected if sqlite.has_wal_reset_bug(version)] == affected


@pytest.mark.skipif(platform.machine() != "x86_64", reason="pysqlite3 is a dependency only on x86-64")
def test_the_database_and_the_broker_use_a_fixed_version(client, tmp_path):
    with closing(BrokerFile(tmp_path / "broker.sqlite")) as broker:
        versions = client.sql("SELECT sqlite_version()") + broker.read("SELECT sqlite_version()")
    assert not any(sqlite.has_wal_reset_bug(tuple(map(int, version.split(".")))) for (version,) in versions)


def test_with_the_bug_no_checkpoint_runs_while_another_process_writes(database, tmp_path):
    file = tmp_path / "bezzel.sqlite"
    with database.writing() as connection:
        connection.exec_driver_sql("CREATE TABLE filler AS SELECT randomblob(500000)")
    with database.reading() as connection:
        sqlite.checkpoint(connection)
    with database.writing() as connection:
        connection.exec_driver_sql("DROP TABLE filler")
    assert database.shrink()  # the pages are dropped, and only a checkpoint can cut them off the file
    with locked_by_another_process(file), pytest.raises(Unavailable):
        database.shrink()
    assert file.stat().st_size > 500_000
    database.shrink()
    assert file.stat().st_size < 100_000


def test_with_the_bug_a_service_writes_under_a_lock_and_stays_exact(tmp_path):
    command = [sys.executable, "-P", "-c", WITH_AN_OLD_SQLITE]
    with embedded_service(tmp_path, command=command, warm_up=False) as service, ThreadPoolExecutor(1) as thread:
        request = {"kind": "queens.enumerate", "n": 8, "reuse": False}
        service.solve(request)  # the kernels are loaded, so the next would end at once
        with locked_by_another_process(tmp_path / "bezzel.sqlite"):
            solving = thread.submit(service.solve, request)
            assert wait([solving], timeout=0.5).not_done
        assert_exact(service.get, solving.result())


def test_with_the_bug_the_broker_writes_under_a_lock_too(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "has_wal_reset_bug", lambda _: True)
    monkeypatch.setattr("services.jobs.broker.embedded.BUSY_SECONDS", 0.05)
    with celery_app(Settings(data_dir=tmp_path, broker_url=None)).connection_for_write() as connection:
        queue = connection.SimpleQueue("main")
        queue.put("first")
        with locked_by_another_process(tmp_path / "broker.sqlite"):
            for write in (lambda: queue.put("second"), queue.get_nowait, queue.clear):
                with pytest.raises(sqlite.driver.OperationalError, match="locked"):
                    write()
        assert queue.qsize() == 1
