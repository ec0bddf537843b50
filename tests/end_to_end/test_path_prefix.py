"""The service under /bezzel/, behind real nginx and with SCRIPT_NAME."""

import subprocess
import sys

import httpx
import pytest

from bezzel import Client
from tests.conftest import started
from tests.support.cluster import COMPOSED
from tests.support.nginx import Nginx
from tests.support.processes import bezzel_command, bezzel_environment, embedded_service

LIGHT = {"concurrency": 1, "api_processes": 1, "warm_up": False}
SHORTEST_SERVER = """
server {
    listen 443 ssl;
    proxy_http_version 1.0;  # the default, in all but the newest versions
    location /bezzel/ { proxy_pass http://127.0.0.1:8000/; }
}
"""
SIX_QUEENS = [[1, 3, 5, 0, 2, 4], [2, 5, 1, 4, 0, 3], [3, 0, 4, 1, 5, 2], [4, 2, 0, 5, 3, 1]]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """The data folder that all three services share."""
    return tmp_path_factory.mktemp("prefixed")


@pytest.fixture(scope="module")
def key(data):
    command = bezzel_command("keys", "create", "lab")
    return subprocess.check_output(command, env=bezzel_environment(data_dir=data), text=True).strip()


@pytest.fixture(scope="module")
def behind_nginx(data):
    with embedded_service(data, proxies=1, **LIGHT) as service:
        for nginx in started(Nginx, service.url):
            yield nginx.url


@pytest.fixture(scope="module")
def with_script_name(data):
    service = embedded_service(data, **LIGHT)
    service.environment["SCRIPT_NAME"] = "/bezzel"
    with service:
        yield service.url


@pytest.fixture(scope="module")
def unaware_of_nginx(data):
    """It trusts no proxy, so its paths lack the prefix."""
    with embedded_service(data, **LIGHT) as service:
        for nginx in started(Nginx, service.url):
            yield nginx.url


@pytest.fixture(params=["behind_nginx", "with_script_name"])
def url(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def http(url, key):
    with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {key}"}, trust_env=False, timeout=90) as client:
        yield client


@pytest.mark.parametrize("server", [None, SHORTEST_SERVER], ids=["as documented", "with no headers"])
def test_a_service_with_no_keys_serves_nothing_through_a_proxy(service, server):
    for nginx in started(Nginx, service.url, server):
        reply = httpx.get(f"{nginx.url}/v1/webhooks/secret", trust_env=False)
    assert reply.status_code == 401
    assert "through a proxy" in reply.json()["detail"]
    assert service.http.get("/v1/webhooks/secret").status_code == 200


def test_paths_lead_on_whether_resolved_or_appended_to_the_address(http):
    submitted = http.post("/v1/jobs?wait=60", json={"kind": "queens.enumerate", "n": 6})
    assert http.get(submitted.url.join(submitted.headers["Location"])).json()["state"] == "succeeded"
    first = http.get(submitted.url.join(submitted.json()["links"]["solutions"]), params={"limit": 2}).json()
    resolved = http.get(submitted.url.join(first["next"]))
    appended = http.get(first["next"])  # as release 1.0's client does
    assert appended.url.path.startswith("/bezzel/bezzel/")
    assert resolved.json()["solutions"] == appended.json()["solutions"] == SIX_QUEENS[2:]


def test_the_document_names_the_prefix_and_the_page_gets_its_slash(http, url):
    assert http.get("/openapi.json").json()["servers"] == [{"url": "/bezzel"}]
    assert http.get(url, follow_redirects=True).url == f"{url}/"


@pytest.mark.parametrize("deployment", ["behind_nginx", "with_script_name", "unaware_of_nginx"])
def test_the_client_reads_pages_and_files(request, deployment, key, monkeypatch):
    monkeypatch.setattr("bezzel.client.results.PAGE_NUMBERS", 6)
    with Client(request.getfixturevalue(deployment), api_key=key) as client:
        job = client.run("queens.enumerate", n=6)
        assert list(client.solutions(job)) == client.solutions_array(job).tolist() == SIX_QUEENS


def test_the_command_line_saves_a_list(behind_nginx, key, tmp_path):
    command = bezzel_command("run", "queens.enumerate", "n=6", "-o", "six.csv")
    subprocess.run(command, env=bezzel_environment(url=behind_nginx, api_key=key), cwd=tmp_path, check=True)
    assert (tmp_path / "six.csv").read_text().splitlines()[-1].endswith("4,2,0,5,3,1")


def test_the_manuals_proxy_hides_the_metrics(behind_nginx):
    assert httpx.get(f"{behind_nginx}/metrics", trust_env=False).status_code == 403


def test_a_path_outside_script_name_is_told_so(with_script_name):
    problem = httpx.get(httpx.URL(with_script_name).join("/healthz"), trust_env=False).json()
    assert problem["code"] == "not_found"
    assert "SCRIPT_NAME" in problem["detail"]


def test_composes_health_check_follows_script_name(with_script_name):
    program = COMPOSED["api"]["healthcheck"]["test"][-1]
    program = program.replace("http://127.0.0.1:8000", with_script_name.removesuffix("/bezzel"))
    subprocess.run([sys.executable, "-c", program], env={"SCRIPT_NAME": "/bezzel"}, check=True)
