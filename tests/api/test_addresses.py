import json

import pytest

from services.jobs.keys import create_key
from tests.support.in_process import open_client

JOB = {"kind": "queens.enumerate", "n": 6}
FORWARDED = {"X-Forwarded-Prefix": "/bezzel"}


@pytest.fixture
def proxied(tmp_path):
    client = open_client(tmp_path, proxies=1)
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {create_key(client.context.database, 'lab')}"
    yield client
    client.context.database.close()


def test_every_path_in_a_reply_has_the_prefix(proxied):
    def read(path):
        return proxied.get(path.removeprefix("/bezzel"), headers=FORWARDED)

    requests = [JOB, {"kind": "tiling.solve", "size": 4, "missing": [0, 1]}]
    batch = proxied.post("/v1/batches", json={"jobs": requests}, headers=FORWARDED)
    submitted = proxied.post("/v1/jobs", json=JOB, headers=FORWARDED)
    proxied.work()
    listing, tiling = map(json.loads, read(batch.json["links"]["ndjson"]).text.splitlines())
    pages = [
        read(f"{path}?limit=1").json for path in ("/v1/jobs", listing["links"]["solutions"], tiling["links"]["tiles"])
    ]
    paths = [batch.location, submitted.location, *(page["next"] for page in pages)]
    paths += [path for subject in (batch.json, listing, tiling) for path in subject["links"].values()]
    assert [path for path in paths if not path.startswith("/bezzel/v1/")] == []
    assert {read(page["next"]).status_code for page in pages} == {200}
    assert read("/openapi.json").json["servers"] == [{"url": "/bezzel"}]
    assert "/bezzel/docs" in read("/nowhere").json["detail"]


def test_by_default_no_proxy_is_trusted(client):
    assert client.submit(JOB, headers=FORWARDED)["links"]["self"].startswith("/v1/")
    assert "servers" not in client.get("/openapi.json", headers=FORWARDED).json


@pytest.mark.parametrize(
    ("header", "prefix"),
    [("/", ""), ("/a/b/", "/a/b"), ("/v1", "/v1"), ("//a", "/a"), ("/a b", "/a%20b"), ("/client, /proxy", "/proxy")],
)
def test_a_prefix_is_the_nearest_proxys_and_always_a_path(proxied, header, prefix):
    job = proxied.submit(JOB, headers={"X-Forwarded-Prefix": header})
    assert job["links"]["self"] == f"{prefix}/v1/jobs/{job['id']}"
