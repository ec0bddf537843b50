"""Whatever a release stored opens, whole."""

import json
import shutil
import sqlite3
from contextlib import closing
from unittest.mock import Mock

import psycopg
import pytest
from alembic import command

from services.core.settings import Settings
from services.jobs.job import State
from services.jobs.maintenance.rescue import rescue_expired
from services.kinds.registry import KINDS
from services.storage import checksums
from services.storage.chunk import Codec
from services.storage.database import Database
from services.storage.schema import WrongSchema, alembic_config, migrate, require_current_schema
from tests.stored.write import FOLDER, SOLVED, what_jobs_say
from tests.support.exact import assert_exact
from tests.support.in_process import open_client

RELEASES = sorted(FOLDER.glob("*.sqlite"))


def copy_to_postgres(file, url):
    """Into the schema of the release that wrote it."""
    with closing(sqlite3.connect(file)) as source, closing(Database(Settings(database_url=url))) as database:
        with database.writing() as connection:
            command.upgrade(alembic_config(connection), *source.execute("SELECT * FROM alembic_version").fetchone())
        tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        with psycopg.connect(url) as target:
            target.execute("SET session_replication_role = replica")  # tables come in any order
            for (table,) in source.execute(tables).fetchall():
                target.execute(f"DELETE FROM {table}")
                with target.cursor().copy(f"COPY {table} FROM STDIN") as copy:
                    for row in source.execute(f"SELECT * FROM {table}"):
                        copy.write_row(row)


def assert_keeps(now, then):
    """A later release may add fields."""
    if isinstance(then, dict):
        for name in then:
            assert_keeps(now[name], then[name])
    else:
        assert now == then


@pytest.mark.parametrize("file", RELEASES, ids=lambda file: file.stem)
def test_every_result_reads_as_it_did_and_every_job_can_be_finished(file, tmp_path, each_blank_database):
    copied = shutil.copy(file, tmp_path / "bezzel.sqlite")
    if each_blank_database:
        copy_to_postgres(copied, each_blank_database)
    client = open_client(tmp_path, database_url=each_blank_database)
    client.environ_base["HTTP_AUTHORIZATION"] = "Bearer bzl_for-tests"
    assert_keeps(what_jobs_say(client), json.loads(file.with_suffix(".json").read_text()))
    assert client.submit(SOLVED[2], headers={"Idempotency-Key": "once"})["id"] in file.with_suffix(".json").read_text()
    assert {job["label"] for job in client.read("/v1/jobs", q="IGHT ♛")["jobs"]} == {"eight ♛"}

    unfinished = [job for job in client.read("/v1/jobs")["jobs"] if job["state"] != State.SUCCEEDED]
    assert {job["state"] for job in unfinished} == set(State) - {State.SUCCEEDED}
    client.sql("UPDATE shards SET lease_expires_at = lease_expires_at - 1e10")  # whatever today's date is
    client.sql("UPDATE jobs SET turn_at = turn_at - 1e10")
    assert rescue_expired(client.context) == 1
    for job in unfinished:
        if job["done"]:
            client.act(job, "resume")
    client.work()
    for job in unfinished:
        assert_exact(client.read, job)
    client.context.database.close()


def test_a_migration_that_is_killed_goes_on_from_its_last_batch(tmp_path, each_blank_database, monkeypatch):
    copied = shutil.copy(RELEASES[0], tmp_path / "bezzel.sqlite")
    with closing(sqlite3.connect(copied)) as connection, connection:
        connection.execute("UPDATE results SET summary = '7' WHERE id = (SELECT min(id) FROM results)")
    if each_blank_database:
        copy_to_postgres(copied, each_blank_database)
    with (
        monkeypatch.context() as patch,
        closing(Database(Settings(data_dir=tmp_path, database_url=each_blank_database))) as old,
    ):
        patch.setattr(checksums, "shard_checksum", Mock(side_effect=KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            migrate(old)
        with pytest.raises(WrongSchema):
            require_current_schema(old)
        with old.reading() as connection:
            assert connection.exec_driver_sql("SELECT count(checksum) FROM results").scalar()

    monkeypatch.setattr(checksums, "summary_checksum", Mock(side_effect=AssertionError("done already")))
    client = open_client(tmp_path, database_url=each_blank_database)
    assert client.sql("SELECT count(*) FROM shards WHERE subtotal IS NOT NULL AND checksum IS NULL") == [(0,)]
    assert client.sql("SELECT count(*) FROM results WHERE summary IS NOT NULL AND checksum IS NULL") == [(1,)]
    client.context.database.close()


def test_the_newest_database_has_every_kind_and_codec():
    with closing(sqlite3.connect(f"{RELEASES[-1].as_uri()}?immutable=1", uri=True)) as connection:
        assert {codec for (codec,) in connection.execute("SELECT codec FROM chunks")} == set(Codec)
        assert {kind for (kind,) in connection.execute("SELECT kind FROM jobs")} == set(KINDS)
