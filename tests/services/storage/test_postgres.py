from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from services.core.settings import Settings
from services.storage.database import Database
from services.storage.schema import MIGRATION_LOCK
from tests.support.exact import assert_exact
from tests.support.in_process import open_client
from tests.support.processes import Role, embedded_service
from tests.support.servers import free_port
from tests.support.waiting import until

JOB = {"kind": "queens.enumerate", "n": 6, "label": "♛"}


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://bezzel@127.0.0.1:{dead},127.0.0.1:{live}/{name}",
        "postgres://bezzel:a,b%40c@127.0.0.1:{dead},127.0.0.1:{live}/{name}?target_session_attrs=primary",
        "postgresql://bezzel@/{name}?host=127.0.0.1:{dead}&host=127.0.0.1:{live}",
        "postgresql://bezzel:a,b/c%@127.0.0.1:{live}/{name}",
    ],
)
def test_a_url_may_name_several_hosts(tmp_path, postgres, form):
    name = postgres.new_database().rpartition("/")[2]
    client = open_client(tmp_path, database_url=form.format(dead=free_port(), live=postgres.port, name=name))
    with closing(client.context.database):
        assert client.sql("SELECT current_database()") == [(name,)]


def test_a_sql_ascii_database_keeps_any_text(tmp_path, postgres):
    client = open_client(tmp_path, database_url=postgres.new_database("SQL_ASCII"))
    with closing(client.context.database):
        job = client.solve(JOB)
        assert job["label"] == JOB["label"]
        assert_exact(client.read, job)


def test_text_that_the_databases_encoding_lacks_is_refused(tmp_path, postgres):
    client = open_client(tmp_path, database_url=postgres.new_database("LATIN1"))
    with closing(client.context.database):
        reply = client.post("/v1/jobs", json=JOB)
        assert reply.status_code == 422
        assert "encoding" in reply.json["detail"]


def set_defaults(url, **defaults):
    with psycopg.connect(url, autocommit=True) as connection:
        for name, value in defaults.items():
            connection.execute(f"ALTER ROLE bezzel IN DATABASE {connection.info.dbname} SET {name} = '{value}'")


def test_the_roles_own_defaults_change_nothing(tmp_path, postgres, migrated_postgres):
    url = postgres.new_database(template=migrated_postgres)
    set_defaults(
        url, default_transaction_isolation="repeatable read", extra_float_digits=-10, standard_conforming_strings="off"
    )
    with embedded_service(tmp_path, database_url=url, warm_up=False, concurrency=1) as service:
        first = service.solve(JOB | {"label": "100%"})
        with ThreadPoolExecutor(8) as threads:
            reusing = list(threads.map(service.submit, [JOB] * 40))
        assert {job["state"] for job in reusing} == {"succeeded"}
        assert first["created_at"] < first["finished_at"] < reusing[-1]["created_at"]
        assert [job["id"] for job in service.get("/v1/jobs", q="0%")["jobs"]] == [first["id"]]


def test_a_roles_statement_timeout_does_not_end_a_migration(tmp_path, postgres):
    url = postgres.new_database()
    waited_long = "SELECT FROM pg_locks WHERE NOT granted AND waitstart < clock_timestamp() - interval '0.5 s'"
    with psycopg.connect(url, autocommit=True) as blocker:
        set_defaults(url, statement_timeout="100ms")
        blocker.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        migration = Role("migrate", data_dir=tmp_path, database_url=url).launch()
        until(lambda: blocker.execute(waited_long).rowcount or migration.process.poll() is not None)
    assert migration.process.wait(60) == 0, migration.log


def test_the_end_of_a_password_with_a_bare_at_sign_is_not_taken_for_a_host():
    with pytest.raises(ValueError, match=r"^$"):
        Database(Settings(database_url="postgresql://me:sword@fish@127.0.0.1/name"))
