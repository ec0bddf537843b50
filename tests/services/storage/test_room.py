import sqlite3
from contextlib import closing

from services.jobs import control
from services.jobs.maintenance.sweep import sweep_results
from services.storage.database import DiskFull
from tests.support.in_process import open_client


def test_a_file_with_the_first_releases_auto_vacuum_shrinks_in_steps(tmp_path):
    file = tmp_path / "bezzel.sqlite"
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript("PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; CREATE TABLE old (data)")
        connection.executescript("INSERT INTO old VALUES (randomblob(3000000))")
    client = open_client(tmp_path)
    with closing(client.context.database):
        client.sql("DELETE FROM old")
        assert client.sql("PRAGMA freelist_count") > [(700,)]
        sweep_results(client.context, seconds=60)
        assert file.stat().st_size < 1_000_000


def test_a_batch_that_is_too_large_for_the_log_is_deleted_in_parts(client, monkeypatch):
    kept = client.submit({"kind": "queens.count", "n": 8})
    batch = client.submit_batch([{"kind": "queens.count", "n": 8}] * 5)
    database, freeing = client.context.database, client.context.database.freeing

    def with_room_for_two_jobs(transaction):
        def limited(connection):
            count = "SELECT count(*) FROM jobs"
            before = connection.exec_driver_sql(count).scalar()
            transaction(connection)
            if before - connection.exec_driver_sql(count).scalar() > 2:
                raise DiskFull("no room")

        freeing(limited)

    monkeypatch.setattr(control, "JOBS_PER_SMALL_DELETE", 2)
    monkeypatch.setattr(database, "freeing", with_room_for_two_jobs)
    assert client.delete(batch["links"]["self"]).status_code == 204
    assert client.sql("SELECT id FROM jobs") == [(kept["id"],)]
    assert client.sql("SELECT id FROM batches") == []
