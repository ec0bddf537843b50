"""docker-compose.yml and its page of the manual, as local processes. The cluster tests run its commands too."""

import os
import re
import subprocess
from contextlib import closing

import psycopg
import pytest
from psycopg.sql import SQL

from bezzel.server.preflight import CannotStart, opened_database
from services.core.settings import Settings
from services.jobs.scheduling.workers import QUICK_SLOTS
from services.storage.database import Database
from tests.conftest import started
from tests.support.cluster import COMPOSED, composed_arguments
from tests.support.exact import assert_exact
from tests.support.manual import shell_example
from tests.support.processes import ROOT, Api, Role
from tests.support.servers import Postgres

PASSWORD = "p@ss:w/o?r#d%41 $&,'\"\\é"
HEARTBEAT_THREADS = 2  # its chores, and webhooks
LISTENERS = 1
SPARE = 10


def interpolated(text, **variables):
    """Fill in `${NAME:-default}` and `${NAME:?error}` as Compose does."""
    text = re.sub(r"\$\{(\w+):\?.*?\}", lambda match: variables[match[1]], text)
    return re.sub(r"\$\{(\w+):-(.*?)\}", lambda match: variables.get(match[1], match[2]), text)


@pytest.mark.parametrize("role", ["migrate", "api", "worker"])
def test_every_setting_reaches_the_containers(role):
    """A variable that is listed with no value is taken from the shell or from .env."""
    passed_on = {name for name, value in COMPOSED[role]["environment"].items() if value is None}
    fixed = {"data_dir", "database_url", "broker_url"}
    assert passed_on == {f"BEZZEL_{name.upper()}" for name in Settings.model_fields.keys() - fixed} | {"SCRIPT_NAME"}


def test_there_is_no_default_password():
    for text in (
        COMPOSED["postgres"]["environment"]["POSTGRES_PASSWORD"],
        COMPOSED["api"]["environment"]["PGPASSWORD"],
    ):
        with pytest.raises(KeyError, match="POSTGRES_PASSWORD"):
            interpolated(text)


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
    formula = f"workers × (slots + {besides_slots}) + API processes × {of_an_api_process}"
    assert f"{formula} + {SPARE}" in (ROOT / "docs/operations/database-connections.md").read_text()
    needed = (4 * (16 + besides_slots)) + (2 * of_an_api_process) + SPARE
    allowed = interpolated(COMPOSED["postgres"]["command"][-1]).removeprefix("max_connections=")
    assert int(allowed) >= needed


class LocalCompose:
    """Follows the manual's steps, with local processes for the containers."""

    def __init__(self, postgres, redis, folder):
        self.folder, self.roles = folder, []
        self.settings = {"database_url": postgres.url("bezzel"), "broker_url": redis.url, "data_dir": folder / "data"}
        self.settings |= {"warm_up": False, "concurrency": 1, "api_processes": 1}
        self.inside_postgres = os.environ | {"PGHOST": "127.0.0.1", "PGPORT": str(postgres.port)}
        self.shell("createdb --username bezzel bezzel")  # as the image does

    def follow(self, heading):
        """Return the exit status of the step that runs in PostgreSQL's container, if there is one."""
        status = None
        for step in re.split(r"\n(?=docker|git)", shell_example("operations/compose.md", heading).strip()):
            if step == "docker compose down":
                self.down()
            elif step == "docker compose up --detach --build":
                self.up()
            elif step not in ("git pull", "docker compose up --detach --wait postgres"):
                status = self.shell(step.replace("docker compose exec -T postgres ", ""))
        return status

    def shell(self, command):
        return subprocess.run(["bash", "-c", command], cwd=self.folder, env=self.inside_postgres).returncode

    def up(self):
        migration = Role(*composed_arguments("migrate"), **self.settings).launch()
        assert migration.process.wait(60) == 0, migration.log
        self.api = Api(*composed_arguments("api"), **self.settings)
        self.roles = [self.api, Role(*composed_arguments("worker"), **self.settings)]
        for role in self.roles:
            role.start()

    def down(self):
        for role in self.roles:
            role.kill()

    def job_ids(self):
        return [job["id"] for job in self.api.get("/v1/jobs")["jobs"]]


@pytest.fixture
def compose(redis, tmp_path):
    for postgres in started(Postgres, "--fsync=off"):  # its own, as the steps name their databases
        local = LocalCompose(postgres, redis, tmp_path)
        try:
            local.up()
            yield local
        finally:
            local.down()


def test_the_manuals_backup_upgrade_and_restore(compose, tmp_path):
    saved = compose.api.solve({"kind": "queens.enumerate", "n": 8})
    assert compose.follow("Back up") == 0
    backup = tmp_path / "backup.dump"
    assert backup.stat().st_mode & 0o777 == 0o600
    later = compose.api.solve({"kind": "queens.count", "n": 8})

    compose.follow("Upgrade")
    assert compose.job_ids() == [later["id"], saved["id"]]

    whole = backup.read_bytes()
    backup.write_bytes(whole[:-500])
    assert compose.follow("Restore") != 0
    assert compose.job_ids() == [later["id"], saved["id"]]

    backup.write_bytes(whole)
    assert compose.follow("Restore") == 0
    assert compose.job_ids() == [saved["id"]]
    assert_exact(compose.api.get, saved)
    compose.api.solve({"kind": "queens.count", "n": 6})
