"""Each way of naming Redis either runs jobs, or stops the start with one line."""

import pytest

from services.core.redis_url import split_redis_url
from tests.conftest import started
from tests.published import SOLUTIONS
from tests.support.processes import embedded_service
from tests.support.servers import Redis
from tests.support.waiting import until

LIGHT = {"concurrency": 1, "api_processes": 1, "warm_up": False}
SMALL = {"kind": "queens.count", "n": 8, "reuse": False}
USERS = {
    "plain": "~main* ~quick* ~_kombu* resetchannels +@all -@scripting",
    "fenced": "~another:* +@all",
    "reader": "~* +@all -@write",
    "impatient": "~* +@all -brpop",
    "demoted": "~* +@all",
}


@pytest.fixture(scope="module")
def own_redis():
    for server in started(Redis):
        for name, rules in USERS.items():
            server.client.execute_command("ACL", "SETUSER", name, "on", ">swordfish", *rules.split())
        yield server


def live_workers(service):
    return service.get("/readyz")["workers"]


def test_jobs_run_with_options_in_the_url_and_as_a_user_with_no_channels(tmp_path, own_redis):
    url = f"redis://plain:swordfish@127.0.0.1:{own_redis.port}/3?socket_timeout=5&client_name=bezzel"
    with embedded_service(tmp_path, broker_url=url, **LIGHT) as service:
        assert service.solve(SMALL)["result"]["count"] == SOLUTIONS[8]
        assert "bezzel" in [client["name"] for client in own_redis.client.client_list()]
        assert "Traceback" not in service.log


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("redis://{server}/jobs", "numbers and no names"),
        ("redis://{server}/99", "out of range"),
        ("redis://{server}/0?colour=red", "'colour'"),
        ("redis://plain:swordfish2@{server}/0", "invalid username-password"),
        ("redis://plain:swordfish/2@{server}/0", "%2F"),
        ("redis://fenced:swordfish@{server}/0", "permissions"),
        ("redis://reader:swordfish@{server}/0", "permissions"),
        ("redis://impatient:swordfish@{server}/0", "brpop"),
        ("rediss://{server}/0?ssl_ca_certs=/no/such/file", "No such file"),
    ],
)
def test_a_redis_that_can_never_work_stops_the_start_with_one_line(tmp_path, own_redis, url, cause):
    service = embedded_service(tmp_path, broker_url=url.format(server=f"127.0.0.1:{own_redis.port}"), **LIGHT)
    try:
        assert service.launch().process.wait(60) == 1
    finally:
        service.kill()
    (line,) = service.log.splitlines()
    assert cause in line
    assert "swordfish" not in line


def test_a_worker_counts_only_while_its_slots_can_take_work(tmp_path, own_redis):
    url = f"redis://demoted:swordfish@127.0.0.1:{own_redis.port}/4"
    with embedded_service(tmp_path, broker_url=url, **LIGHT) as service:
        until(lambda: live_workers(service) == 1)
        own_redis.client.execute_command("ACL", "SETUSER", "demoted", "-brpop")
        until(lambda: live_workers(service) == 0)
        own_redis.client.execute_command("ACL", "SETUSER", "demoted", "+brpop")
        until(lambda: live_workers(service) == 1)
        assert service.solve(SMALL)["result"]["count"] == SOLUTIONS[8]


def test_a_service_that_starts_while_redis_is_down_takes_jobs_and_runs_them_later(tmp_path):
    for server in started(Redis):
        server.stop()
        with embedded_service(tmp_path, broker_url=server.url, **LIGHT) as service:
            job = service.submit(SMALL, wait=1)
            assert (job["state"], live_workers(service)) == ("queued", 0)
            server.start()
            assert service.finish(job)["result"]["count"] == SOLUTIONS[8]
            until(lambda: live_workers(service) == 1)


def test_options_for_tls_stay_in_the_url_and_the_others_get_their_types():
    url = "rediss://:p%40ss@host/?ssl_ca_certs=ca.pem&socket_timeout=0.5&socket_keepalive=false"
    options = {"socket_timeout": 0.5, "socket_keepalive": False}
    assert split_redis_url(url) == ("rediss://:p%40ss@host/?ssl_ca_certs=ca.pem", options)
    with pytest.raises(ValueError, match=r"socket_timeout.*number"):
        split_redis_url("redis://host?socket_timeout=soon")
