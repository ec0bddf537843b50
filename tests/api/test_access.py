import pytest

from services.core.errors import InvalidRequest
from services.jobs.keys import create_key, revoke_key
from tests.support.in_process import open_client

JOB = {"kind": "queens.enumerate", "n": 8}


def with_new_key(client, name, **options):
    return {"Authorization": f"Bearer {create_key(client.context.database, name, **options)}"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:8000"}, 200),
        ({"Host": "[::1]:8000", "Origin": "http://[::1]:8000"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "localhost.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:3000"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Authorization": "Bearer guess"}, 401),
        ({"Forwarded": "for=192.0.2.1"}, 401),
        ({"Via": "1.1 proxy"}, 401),
        ({"X-Forwarded-For": "127.0.0.1"}, 401),
        ({"X-Forwarded-Host": "localhost"}, 401),
        ({"X-Forwarded-Proto": "https"}, 401),
        ({"X-Real-IP": "192.0.2.1"}, 401),
    ],
)
def test_with_no_keys_only_this_machine_and_our_own_page_are_served(client, headers, status):
    assert client.get("/v1/jobs", headers=headers).status_code == status


@pytest.mark.parametrize("exposure", [{"on_loopback": False}, {"proxies": 1}], ids=str)
def test_off_loopback_or_behind_a_proxy_every_v1_route_needs_a_key(tmp_path, exposure):
    client = open_client(tmp_path, **exposure)
    routes = [rule for rule in client.application.url_map.iter_rules() if rule.rule.startswith("/v1/")]
    replies = [client.open(rule.rule, method=min(rule.methods - {"HEAD", "OPTIONS"})) for rule in routes]
    assert {(reply.status_code, reply.headers["WWW-Authenticate"]) for reply in replies} == {(401, "Bearer")}
    assert client.get("/healthz").status_code == client.get("/readyz").status_code == 200
    assert client.get("/v1/jobs", headers=with_new_key(client, "lab")).status_code == 200


def test_once_a_key_exists_one_is_needed_even_after_it_is_revoked(client):
    assert client.get("/v1/jobs").status_code == 200
    key = with_new_key(client, "lab")
    assert client.get("/v1/jobs").status_code == 401
    job = client.submit(JOB, headers=key)
    revoke_key(client.context.database, "lab")
    assert client.get("/v1/jobs").status_code == client.get("/v1/jobs", headers=key).status_code == 401
    assert client.get(job["links"]["self"], headers=with_new_key(client, "lab")).status_code == 200


def test_a_key_sees_only_its_own(client):
    mine, theirs = with_new_key(client, "mine"), with_new_key(client, "theirs")
    once = {"Idempotency-Key": "same"}
    batch = client.submit_batch([JOB], headers=theirs | once)
    client.work()
    job = f"/v1/jobs/{batch['job_ids'][0]}"
    for path in (job, batch["links"]["self"]):
        replies = [client.get(path, headers=mine), client.delete(path, headers=mine)]
        replies += [client.post(f"{path}/{action}", headers=mine) for action in ("cancel", "resume")]
        assert {reply.status_code for reply in replies} == {404}
    for part in ("shards", "solutions", "solutions/0", "solutions.csv", "board"):
        assert client.get(f"{job}/{part}", headers=mine).status_code == 404
    assert client.get(f"/v1/jobs?batch_id={batch['id']}", headers=mine).json["jobs"] == []
    assert client.submit_batch([JOB], headers=mine | once)["id"] != batch["id"]


def test_each_key_has_its_own_limit(client):
    client.settings.max_unfinished_jobs = 1
    first, second = with_new_key(client, "first"), with_new_key(client, "second")
    statuses = [client.post("/v1/jobs", json=JOB, headers=key).status_code for key in (first, first, second)]
    assert statuses == [202, 429, 202]


def test_a_first_key_can_adopt_the_jobs_so_far(client):
    job = client.submit(JOB)
    assert client.get(job["links"]["self"], headers=with_new_key(client, "lab", adopt=True)).status_code == 200


def test_keys_are_stored_hashed_under_distinct_names(client):
    key = create_key(client.context.database, "lab")
    assert key.removeprefix("bzl_") not in str(client.sql("SELECT * FROM api_keys"))
    with pytest.raises(InvalidRequest, match="exists"):
        create_key(client.context.database, "lab")
