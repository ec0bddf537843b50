"""The real commands, on systems unlike the one that runs the tests."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from bezzel.server.preflight import opened_database
from services.core.settings import Settings
from services.storage.schema import migrate
from tests.published import SOLUTIONS
from tests.support.cluster import Cluster
from tests.support.outages import frozen
from tests.support.processes import bezzel_environment, embedded_service
from tests.support.waiting import until


def bezzel_after(statements):
    return [sys.executable, "-P", "-c", f"{statements}; from bezzel.cli import main; main()"]


def test_an_old_sqlite_is_refused_in_one_line(tmp_path):
    old = "from services.storage.sqlite import driver; driver.sqlite_version_info = (3, 34, 1)"
    command = [*bezzel_after(old), "serve", "--port", "0"]
    options = {"env": bezzel_environment(data_dir=tmp_path), "capture_output": True, "text": True, "timeout": 60}
    outcome = subprocess.run(command, **options)
    (line,) = outcome.stderr.splitlines()
    assert outcome.returncode == 1
    assert "SQLite 3.34.1, and Bezzel needs 3.35" in line


def test_a_second_machine_may_use_the_data_folder_only_after_the_first(tmp_path):
    (tmp_path / "boot_id").write_text("00000000-0000-0000-0000-000000000000\n")
    other_id = f"from services.storage import one_machine as it; it.BOOT_ID = it.Path('{tmp_path}/boot_id')"

    def migrate_elsewhere():
        options = {"env": bezzel_environment(data_dir=tmp_path), "capture_output": True, "text": True, "timeout": 60}
        return subprocess.run([*bezzel_after(other_id), "migrate"], **options)

    with embedded_service(tmp_path, warm_up=False, concurrency=1, api_processes=1):
        (line,) = migrate_elsewhere().stderr.splitlines()
        assert line.startswith("Another machine is using")
    assert migrate_elsewhere().returncode == 0


def test_redis_workers_run_where_billiard_would_spawn(postgres, redis):
    as_on_macos = bezzel_after("import billiard; billiard.set_start_method('spawn')")
    with Cluster(postgres, redis, command=as_on_macos, warm_up=False, concurrency=1, api_processes=1) as cluster:
        cluster.add_worker()
        assert cluster.api.solve({"kind": "queens.count", "n": 8}, seconds=60)["result"]["count"] == SOLUTIONS[8]


def test_the_main_slots_are_nicer_within_the_supervisors_session(service):
    """Linux shares the CPU equally between sessions, and looks at niceness only within one."""
    supervisor = service.process
    until(lambda: [process.nice() for process in service.named("main")[:1]] == [min(supervisor.nice() + 10, 19)])
    assert {os.getsid(process.pid) for process in service.processes()} == {os.getsid(supervisor.pid)}


def test_a_role_waits_for_a_database_that_is_slow_to_connect(tmp_path, postgres):
    """On a crowded machine, a connection can take longer than an API would keep a client waiting."""
    settings = Settings(data_dir=tmp_path, database_url=postgres.new_database())

    def start():
        with opened_database(settings) as database:
            migrate(database)

    with ThreadPoolExecutor(1) as thread:
        with frozen(postgres, seconds=4):
            starting = thread.submit(start)
        starting.result()
