"""The real `bezzel serve`, as a user runs it."""

import json
import re
import shlex
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from tempfile import NamedTemporaryFile

import pytest

from services.jobs.keys import create_key
from tests.published import FIRST_SOLUTION, SOLUTIONS
from tests.support.forking import fork_if_possible
from tests.support.processes import Role, bezzel_command, bezzel_environment, embedded_service, is_running
from tests.support.waiting import until

SMALL = {"kind": "queens.count", "n": 8, "reuse": False}


def run(*arguments, popen=fork_if_possible, **settings):
    with NamedTemporaryFile("w+") as out, NamedTemporaryFile("w+") as errors:
        process = popen(
            bezzel_command(*arguments), cwd=None, env=bezzel_environment(**settings), stdout=out, stderr=errors
        )
        status = process.wait(60)
        return subprocess.CompletedProcess(arguments, status, Path(out.name).read_text(), Path(errors.name).read_text())


def assert_refuses_in_one_line(outcome, words):
    assert (outcome.returncode, outcome.stdout) == (1, "")
    (line,) = outcome.stderr.splitlines()
    assert words in line


def test_a_list_is_solved_paged_and_kept_across_a_restart(tmp_path):
    with embedded_service(tmp_path) as service:
        job = service.solve({"kind": "queens.enumerate", "n": 12, "base": 1})
        assert service.stop() == 0
        service.start()
        solutions, path = [], f"/v1/jobs/{job['id']}/solutions?limit=5000"
        while path:
            page = service.get(path)
            solutions, path = solutions + page["solutions"], page["next"]
    assert solutions[0] == FIRST_SOLUTION[12]
    assert solutions == [list(solution) for solution in sorted(set(map(tuple, solutions)))]
    assert len(solutions) == SOLUTIONS[12]


def test_the_greeting_has_a_curl_line_that_works(service):
    command = shlex.split(re.search(r"curl .*", service.log)[0])
    job = json.loads(subprocess.check_output([*command, "--silent", "--noproxy", "*"]))
    assert service.finish(job)["result"]["count"] == SOLUTIONS[12]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
def test_stopping_leaves_no_process_behind(tmp_path, number):
    with embedded_service(tmp_path, warm_up=False) as service:
        job = service.submit({"kind": "queens.count", "n": 21})
        until(lambda: service.get(job["links"]["self"])["state"] == "running")
        processes = service.processes()
        service.stop(number)
        until(lambda: not any(map(is_running, processes)))
        assert "Traceback" not in service.log


def test_a_child_that_dies_is_restarted(tmp_path):
    with embedded_service(tmp_path, warm_up=False) as service:
        for child in ("api", "main", "quick", "beat"):
            victim = until(lambda child=child: service.named(child))[0]
            victim.kill()
            until(lambda child=child: f'"child": "{child}"' in service.log)
        service.await_ready()
        assert service.solve(SMALL)["result"]["count"] == SOLUTIONS[8]


@pytest.mark.parametrize("command", [[Path(sys.executable).with_name("bezzel")], [sys.executable, "-m", "bezzel"]])
def test_it_works_from_a_folder_with_packages_named_like_ours(tmp_path, command):
    for name in ("api", "services", "worker", "migrations"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text("raise SystemExit('the wrong package')")
    with embedded_service(tmp_path / "data", command=command, cwd=tmp_path, warm_up=False) as service:
        assert service.solve(SMALL)["result"]["count"] == SOLUTIONS[8]


def test_a_busy_port_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert_refuses_in_one_line(run("serve", "--port", taken.getsockname()[1], data_dir=tmp_path), "is in use")


def test_an_unwritable_data_folder_gets_one_line(tmp_path):
    """This one is not forked, so that a warning from an import would show too."""
    (tmp_path / "file").touch()
    outcome = run("serve", "--port", 0, "--data-dir", tmp_path / "file" / "data", popen=subprocess.Popen)
    assert_refuses_in_one_line(outcome, "Cannot write")


def test_a_bad_setting_gets_one_line(tmp_path):
    assert_refuses_in_one_line(run("migrate", data_dir=tmp_path, lease_seconds="soon"), "BEZZEL_LEASE_SECONDS")


@pytest.mark.parametrize("role", [["api", "--port", 0], ["worker"]], ids=["api", "worker"])
def test_a_cluster_role_refuses_an_unmigrated_database(tmp_path, postgres, role):
    url = postgres.new_database().replace("postgresql://", "postgres://")
    assert_refuses_in_one_line(run(*role, data_dir=tmp_path, database_url=url), "bezzel migrate")


@pytest.mark.parametrize("with_password", [("@", ":swordfish@"), ("absent", "absent?password=swordfish")])
def test_an_error_hides_the_database_password(tmp_path, postgres, with_password):
    outcome = run("migrate", data_dir=tmp_path, database_url=postgres.url("absent").replace(*with_password))
    assert_refuses_in_one_line(outcome, '"absent" does not exist')
    assert "swordfish" not in outcome.stderr


def test_a_key_is_created_used_and_revoked_and_never_logged(tmp_path):
    (key,) = run("keys", "create", "lab", data_dir=tmp_path).stdout.splitlines()
    with embedded_service(tmp_path, warm_up=False, log_level="debug") as service:
        assert service.http.get("/v1/jobs").status_code == 401
        service.http.headers.update({"Authorization": f"Bearer {key}", "X-Request-ID": "traced"})
        job = service.solve(SMALL)
        run("keys", "revoke", "lab", data_dir=tmp_path)
        assert service.http.get("/v1/jobs").status_code == 401
    assert re.fullmatch(r"lab\t.*\trevoked\n", run("keys", "list", data_dir=tmp_path).stdout)
    events = [json.loads(line) for line in service.log.splitlines() if line.startswith("{")]
    assert [event["request_id"] for event in events if event.get("job_id") == job["id"] and "kind" in event] == [
        "traced"
    ]
    assert key not in service.log


def test_revoking_a_key_reports_its_unfinished_jobs_and_can_cancel_them(client, tmp_path):
    def revoke(*options):
        revoking = Role("keys", "revoke", "lab", *options, data_dir=tmp_path).launch()
        assert revoking.process.wait(60) == 0
        return revoking.log

    def states():
        return client.sql("SELECT owner, state FROM jobs ORDER BY number")

    lab, other = ({"Authorization": f"Bearer {create_key(client.context.database, name)}"} for name in ("lab", "other"))
    client.submit(SMALL, headers=lab)
    client.work()
    client.submit_batch([SMALL, SMALL], headers=lab)
    client.submit(SMALL, headers=other)
    assert re.search("2 unfinished jobs.*bezzel keys revoke lab --cancel", revoke())
    assert states() == [("lab", "succeeded"), ("lab", "queued"), ("lab", "queued"), ("other", "queued")]
    assert "Cancelled its 2 unfinished jobs" in revoke("--cancel")
    assert states() == [("lab", "succeeded"), ("lab", "cancelled"), ("lab", "cancelled"), ("other", "queued")]
    assert ("batch.done",) in client.sql("SELECT type FROM events WHERE owner = 'lab'")
    assert revoke() == "Revoked lab.\n"


def test_the_data_is_private_even_if_an_earlier_release_left_it_open(tmp_path):
    def open_to_others():
        """What is in a private folder is out of reach, whatever its own mode."""
        return [path.name for path in (data, *data.glob("*.sqlite"), *data.glob("*-wal")) if path.stat().st_mode & 0o77]

    data = tmp_path / "data"
    with embedded_service(data, warm_up=False) as service:
        service.solve(SMALL)
        assert open_to_others() == []
    for path in (data, *data.iterdir()):  # it was killed, so the logs are still there
        path.chmod(0o755)
    assert {"data", "bezzel.sqlite", "bezzel.sqlite-wal", "broker.sqlite"} <= set(open_to_others())
    with service:
        assert open_to_others() == []
        assert (data / "spool").stat().st_mode & 0o77 == 0


def test_a_folder_that_holds_other_files_keeps_its_mode_but_the_database_is_private(tmp_path):
    (tmp_path / "notes.txt").touch()
    tmp_path.chmod(0o755)
    migrating = Role("migrate", data_dir=tmp_path).launch()
    assert migrating.process.wait(60) == 0
    assert [path.stat().st_mode & 0o777 for path in (tmp_path, tmp_path / "bezzel.sqlite")] == [0o755, 0o600]


def test_a_worker_on_the_embedded_broker_counts_only_while_its_slots_run(tmp_path):
    with embedded_service(tmp_path, warm_up=False, concurrency=1, api_processes=1) as service:
        service.solve(SMALL)
        (pool,) = until(lambda: service.named("main"))
        pool.suspend()
        until(lambda: service.get("/readyz")["workers"] == 0)
        pool.resume()
        until(lambda: service.get("/readyz")["workers"] == 1)


def test_long_polls_are_held_until_the_job_is_done_and_block_nothing(service):
    long = service.submit({"kind": "queens.count", "n": 21, "reuse": False})
    path = long["links"]["self"]
    assert not service.http.get(path, headers={"Prefer": "wait=0.1"}).json()["done"]
    with ThreadPoolExecutor(50) as threads:
        polls = [threads.submit(service.get, path, wait=60) for _ in range(50)]
        assert service.solve(SMALL)["result"]["count"] == SOLUTIONS[8]
        assert not any(poll.done() for poll in polls)
        service.http.post(f"{path}/cancel")
        assert {poll.result(30)["state"] for poll in polls} == {"cancelled"}


def test_clients_that_are_slow_to_hang_up_delay_nobody(service):
    address = service.http.base_url.host, service.http.base_url.port
    with ExitStack() as lingering:
        for client in [lingering.enter_context(socket.create_connection(address)) for _ in range(20)]:
            client.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
            client.settimeout(1.9)  # the wait for one client to hang up is two seconds
            assert b"200" in client.recv(100)


def test_a_request_that_is_not_http_is_logged_like_any_event(service):
    with socket.create_connection((service.http.base_url.host, service.http.base_url.port)) as client:
        client.sendall(b"hello\r\n\r\n")
        assert b"400" in client.recv(100)
    logged = re.findall(r".*a request cannot be parsed.*", service.log)
    assert json.loads(logged[-1])["code"] == "malformed_request"


def test_request_latencies_add_up_over_the_processes_of_an_api(service):
    def counted():
        found = re.search(r'seconds_count{route="readiness",status="200"} (\S+)', service.http.get("/metrics").text)
        return float(found[1]) if found else 0

    before = counted()
    with ThreadPoolExecutor(10) as threads:
        list(threads.map(lambda _: service.http.get("/readyz", headers={"Connection": "close"}), range(50)))
    assert counted() == before + 50
