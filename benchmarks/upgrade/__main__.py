"""Fills a database through an earlier release, upgrades it as the manual says, and checks that nothing is lost.

The migration is killed once on the way. Then that release's own programs are run against the new service.
"""

import argparse
import sqlite3
import stat
import tempfile
import time
import warnings
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from sqlalchemy import Engine, MetaData, create_engine, exc, func, insert, literal, select

from benchmarks.harness import DATABASES, check, print_table, timed
from benchmarks.upgrade.contents import VERDICTS
from benchmarks.upgrade.installation import Installation
from benchmarks.upgrade.old_programs import follow_manual, read_newer_jobs
from benchmarks.upgrade.work import TINY_JOBS, Work
from services.core.settings import Settings
from tests.support.processes import ROOT, Api
from tests.support.receiver import Receiver
from tests.support.servers import Postgres, Redis
from tests.support.waiting import until

SECONDS_BEFORE_KILL = 0.1
WRITING_SESSIONS = "SELECT count(backend_xid) FROM pg_stat_activity WHERE datname = current_database()"


def copy_tiny_jobs(engine: Engine, copies: int) -> None:
    """Multiply the tiny jobs in SQL, as running so many would take minutes. A copy's ids begin with its number."""
    tables = MetaData()
    with warnings.catch_warnings(action="ignore"):  # of an index that it cannot describe
        tables.reflect(engine)
    jobs = tables.tables["jobs"]
    with engine.begin() as connection:
        originals = connection.scalars(select(jobs.c.result_id).where(jobs.c.label == "tiny")).all()
        for copy in range(1, copies):
            for name, ids in ("results", ["id"]), ("jobs", ["result_id", "id"]), ("shards", ["result_id"]):
                table = tables.tables[name]
                columns = {column.name: column for column in table.c if column is not jobs.c.number}
                columns |= {id: literal(f"f{copy:03x}").concat(func.substr(table.c[id], 5)) for id in ids}
                rows = select(*columns.values()).where(table.c[ids[0]].in_(originals))
                connection.execute(insert(table).from_select(list(columns), rows))


def is_being_written(engine: Engine) -> bool:
    with engine.connect() as connection:
        if engine.name == "postgresql":
            return bool(connection.exec_driver_sql(WRITING_SESSIONS).scalar())
        connection.exec_driver_sql("PRAGMA busy_timeout = 0")
        try:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        except exc.OperationalError as error:
            return error.orig.sqlite_errorcode == sqlite3.SQLITE_BUSY
        return False


def revision(engine: Engine) -> str:
    with engine.connect() as connection:
        return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar_one()


def migrate_with_a_kill(new: Installation, engine: Engine) -> tuple[str, float]:
    """Return the revision that the kill left, and the seconds that the second run took."""
    process = new.start("migrate")
    until(lambda: process.poll() is not None or is_being_written(engine), 120)
    time.sleep(SECONDS_BEFORE_KILL)
    process.kill()
    process.communicate()
    killed_at = revision(engine)
    seconds, _ = timed(lambda: new.run("migrate"))
    check(revision(engine) != killed_at, "the migration ended before it could be killed; ask for more jobs")
    return killed_at, seconds


def check_other_keys(service: Api, keys: dict[str, str]) -> None:
    def list_jobs(name: str) -> Any:
        return service.http.get("/v1/jobs", headers={"Authorization": f"Bearer {keys[name]}"})

    check(list_jobs("guest").json()["jobs"] == [], "one key sees another's jobs")
    check(list_jobs("former").status_code == 401, "a revoked key works again")


def upgrade(release: Path, folder: Path, receiver: Receiver, jobs: int, **settings: Any) -> list[object]:
    settings |= {"data_dir": folder / "data", "webhook_hosts": receiver.host, "concurrency": 1, "api_processes": 1}
    old, new = Installation(release, **settings), Installation(ROOT, **settings)
    old.run("migrate")
    keys = {name: old.run("keys", "create", name).strip() for name in ("lab", "guest", "former")}
    old.run("keys", "revoke", "former")
    work = Work(old, receiver)
    with old.service(keys["lab"]) as service:
        work.finish_some(service)
        _, complaint = new.start("migrate").communicate()
        check("an earlier release runs" in complaint, "the database was migrated under a running service")
        work.interrupt_some(service)
        service.stop()
    with old.service(keys["lab"], "api") as service:
        work.queue_some(service)
        service.stop()

    engine = create_engine(Settings(**settings).sql_url)
    copy_tiny_jobs(engine, jobs // TINY_JOBS)
    killed_at, seconds = migrate_with_a_kill(new, engine)
    engine.dispose()

    with new.service(keys["lab"]) as service:
        check(stat.S_IMODE(settings["data_dir"].stat().st_mode) == 0o700, "the data folder is open to others")
        verdicts = work.check_files(service)
        work.check_interrupted(service)
        work.check_queued(service)
        if old.has_events:
            work.check_events(service)
        check_other_keys(service, keys)
        read_newer_jobs(old, service, folder)
        service.key = keys["guest"]  # the examples expect to find no jobs but their own
        follow_manual(old, service, folder)
    return [*(verdicts[verdict] for verdict in VERDICTS), killed_at, seconds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="a checkout of the earlier release")
    parser.add_argument("--jobs", type=int, default=100_000)
    parser.add_argument("--database", choices=DATABASES, action="append")
    options = parser.parse_args()
    rows = []
    for database in options.database or DATABASES:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            receiver = stack.enter_context(Receiver())
            servers = {}
            if database == "postgresql":
                servers["database_url"] = stack.enter_context(Postgres()).new_database()
                servers["broker_url"] = stack.enter_context(Redis()).url
            rows.append([database, *upgrade(options.release.resolve(), folder, receiver, options.jobs, **servers)])
    files = [f"files {verdict}" for verdict in VERDICTS]
    print_table([f"{options.jobs:,} jobs", *files, "killed at revision", "seconds to migrate"], rows)


if __name__ == "__main__":
    main()
