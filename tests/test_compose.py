"""What docker-compose.yml gives PostgreSQL. The cluster tests run its other commands and settings."""

import re
from contextlib import closing

import psycopg
import pytest
from psycopg.sql import SQL

from bezzel.server.preflight import CannotStart, opened_database
from services.core.settings import Settings
from services.jobs.scheduling.workers import QUICK_SLOTS
from services.storage.database import Database
from tests.support.cluster import COMPOSED
from tests.support.processes import ROOT
from worker.sharing import MOST_SHARDS_IN_A_SLOT

PASSWORD = "p@ss:w/o?r#d%41 $&,'\"\\é"
HEARTBEAT_THREADS = 2  # its chores, and webhooks
LISTENERS = 1
SPARE = 10


def interpolated(text, **variables):
    """As Compose fills in `${NAME:-default}`."""
    return re.sub(r"\$\{(\w+):-(.*?)\}", lambda match: variables.get(match[1], match[2]), text)


def test_the_password_may_hold_any_character(postgres, monkeypatch):
    def connect(password):
        for name, text in COMPOSED["api"]["environment"].items():
            value = interpolated(text or "", POSTGRES_PASSWORD=password)
            monkeypatch.setenv(name, value.replace("@postgres:5432/", f"@127.0.0.1:{postgres.port}/"))
        with opened_database(Settings()) as database:
            return database.engine.url.database

    stored = interpolated(COMPOSED["postgres"]["environment"]["POSTGRES_PASSWORD"], POSTGRES_PASSWORD=PASSWORD)
    require_password(postgres, "bezzel", stored)
    assert connect(PASSWORD) == "bezzel"
    with pytest.raises(CannotStart, match="password authentication failed"):
        connect("another")


def require_password(postgres, database, password):
    """For a new database alone, so that other tests of this server need none."""
    rules = postgres.folder / "data/pg_hba.conf"
    rules.write_text(f"host {database} all 127.0.0.1/32 scram-sha-256\n{rules.read_text()}")
    with psycopg.connect(postgres.url("postgres"), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {database}")
        connection.execute(SQL("ALTER ROLE bezzel PASSWORD {}").format(password))
        connection.execute("SELECT pg_reload_conf()")


def test_four_workers_of_16_slots_have_enough_connections(postgres):
    with closing(Database(Settings(database_url=postgres.url("postgres")))) as database:
        pool = database.engine.pool
        of_an_api_process = pool.size() + pool._max_overflow + LISTENERS
    besides_slots = QUICK_SLOTS + HEARTBEAT_THREADS
    formula = f"workers × ({MOST_SHARDS_IN_A_SLOT} × slots + {besides_slots}) + API processes × {of_an_api_process}"
    assert f"{formula} + {SPARE}" in (ROOT / "docs/operations.md").read_text()
    needed = (4 * ((MOST_SHARDS_IN_A_SLOT * 16) + besides_slots)) + (2 * of_an_api_process) + SPARE
    allowed = interpolated(COMPOSED["postgres"]["command"][-1]).removeprefix("max_connections=")
    assert int(allowed) >= needed
