"""Metadata, a batch's own fields, and PATCH."""

import pytest

from services.jobs.keys import create_key
from tests.support.rigged import COUNT

TINY = {"kind": "queens.count", "n": 4}
CHANGES = {"priority": 7, "keep_seconds": 50, "label": "Übung", "metadata": {"order": "17"}}


def patch(client, subject, **changes):
    reply = client.patch(subject["links"]["self"], json=changes)
    assert reply.status_code == 200, reply.text
    return reply.json


def jobs_of(client, batch, *fields):
    return [tuple(client.read(f"/v1/jobs/{job_id}")[name] for name in fields) for job_id in batch["job_ids"]]


def test_metadata_and_changes_belong_to_one_job_even_if_its_result_is_shared(client):
    first = client.solve(TINY | {"metadata": {"a": "1"}})
    second = client.submit(TINY | {"metadata": {"b": "<i>\n♛"}})
    assert (second["reused"], second["metadata"]) == (True, {"b": "<i>\n♛"})
    assert patch(client, second, **CHANGES) == second | CHANGES
    assert patch(client, second) == second | CHANGES
    assert [job["id"] for job in client.read("/v1/jobs", q="üb")["jobs"]] == [second["id"]]
    assert client.refresh(first) == first

    cleared = patch(client, second, keep_seconds=None, label=None, metadata=None)
    assert cleared == second | {"priority": 7, "metadata": {}}
    assert client.read("/v1/jobs", q="üb")["jobs"] == []


def test_a_running_job_keeps_its_shards_and_its_event_has_the_new_label(client):
    job = client.submit(COUNT)
    client.run_shards(3)
    assert patch(client, job, **CHANGES)["progress"]["shards_done"] == 3
    client.work()
    assert {shard["attempts"] for shard in client.read(job["links"]["shards"])["shards"]} == {1}
    [event] = client.read("/v1/events")["events"]
    assert (event["label"], event["metadata"]) == (CHANGES["label"], CHANGES["metadata"])


def test_a_new_priority_moves_a_job_ahead(client):
    waiting = [client.submit(COUNT) for _ in range(3)]
    patch(client, waiting[-1], priority=1)
    client.run_shards(3)
    assert [client.refresh(job)["progress"]["shards_done"] for job in waiting] == [0, 0, 3]


def test_a_batch_gives_its_jobs_defaults_but_keeps_its_label_and_metadata(client):
    own = {"priority": 0, "keep_seconds": 9, "label": "own"}
    batch = client.post("/v1/batches", json={"jobs": [TINY, TINY | own], **CHANGES}).json
    assert batch.items() >= CHANGES.items()
    assert jobs_of(client, batch, *CHANGES) == [(7, 50, None, {}), (0, 9, "own", {})]
    changes = {"priority": -1, "keep_seconds": None, "label": "new"}
    assert patch(client, batch, **changes) == batch | changes
    assert jobs_of(client, batch, *CHANGES) == [(-1, None, None, {}), (-1, None, "own", {})]


@pytest.mark.parametrize("default", [None, 100])
def test_a_null_in_a_batchs_job_means_what_it_does_in_a_lone_job(client, default):
    client.settings.keep_seconds = default
    job = TINY | {"keep_seconds": None}
    batch = client.post("/v1/batches", json={"jobs": [TINY, job], "keep_seconds": 1}).json
    assert jobs_of(client, batch, "keep_seconds") == [(1,), (client.submit(job)["keep_seconds"],)]
    assert client.post("/v1/batches", json={"jobs": [TINY | {"priority": None}]}).status_code == 422


def test_an_idempotency_key_covers_a_batchs_own_fields_and_undoes_no_change(client):
    def submit(**fields):
        return client.post("/v1/batches", json={"jobs": [TINY] * 2, **fields}, headers={"Idempotency-Key": "k"}).json

    batch = submit(label="first")
    assert [submit(**other)["code"] for other in ({}, {"label": "first", "priority": 1})] == [
        "idempotency_conflict"
    ] * 2
    patch(client, batch, label="changed")
    client.delete(f"/v1/jobs/{batch['job_ids'][0]}")
    again = submit(label="first", priority=0)
    assert (again["label"], again["job_ids"], again["counts"]["deleted"]) == ("changed", batch["job_ids"], 1)


def test_an_adopted_batch_goes_on_under_its_new_key(client):
    batch = client.post("/v1/batches", json={"jobs": [TINY] * 3, "metadata": {"order": "17"}}).json
    client.delete(f"/v1/jobs/{batch['job_ids'][0]}")
    client.post(f"/v1/jobs/{batch['job_ids'][1]}/cancel")
    cursor = client.read("/v1/events")["cursor"]
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {create_key(client.context.database, 'lab', adopt=True)}"
    assert patch(client, client.act(batch, "resume"), label="mine")["job_ids"] == batch["job_ids"]
    client.work()
    [done] = client.read("/v1/events", type="batch.done")["events"]
    assert (done["label"], done["metadata"]) == ("mine", {"order": "17"})
    assert done["counts"] == batch["counts"] | {"queued": 0, "succeeded": 2, "deleted": 1}
    assert client.get(f"/v1/events?after={cursor}").status_code == 410  # it belongs to the feed of no key


def test_only_jobs_that_timed_out_get_more_time_by_a_factor(client):
    batch = client.submit_batch([COUNT | {"timeout_seconds": 10}, COUNT | {"timeout_seconds": 10}, COUNT])
    client.act(batch, "cancel")
    timed_out = "state = 'failed', error_code = 'timeout', error_detail = ''"
    client.sql(f"UPDATE jobs SET {timed_out} WHERE id = '{batch['job_ids'][0]}'")
    both = {"timeout_factor": 2, "timeout_seconds": 5}
    assert client.post(f"{batch['links']['self']}/resume", json=both).status_code == 422
    client.act(batch, "resume", timeout_factor=2)
    assert jobs_of(client, batch, "timeout_seconds") == [(20,), (10,), (None,)]


class TestRefusals:
    @pytest.fixture
    def database_url(self):
        return None

    def test_a_bad_change_is_refused_by_name_and_changes_nothing(self, client):
        too_many = dict.fromkeys("abcdefghijklmnopq", "")
        bad_metadata = [too_many, {"a": 1}, {"a": "x" * 501}, {"a": "\0"}, {"a": "\ud800"}, {"k" * 501: ""}, []]
        bad = [("n", 5), ("kind", "x"), ("colour", 1), ("priority", None), ("priority", 11), ("keep_seconds", 0)]
        for subject in (client.submit(TINY), client.submit_batch([TINY])):
            for name, value in bad + [("metadata", each) for each in bad_metadata]:
                problem = client.patch(subject["links"]["self"], json={"label": "new", name: value}).json
                assert problem["errors"][0]["pointer"].startswith(f"/{name}")
            assert "cannot be changed" in client.patch(subject["links"]["self"], json={"n": 5}).json["detail"]
            assert client.patch(subject["links"]["self"], json=[]).status_code == 422
            assert client.refresh(subject)["label"] is None

    def test_another_key_can_change_or_redeliver_nothing(self, client):
        paths = [subject["links"]["self"] for subject in (client.submit(TINY), client.submit_batch([TINY]))]
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {create_key(client.context.database, 'other')}"
        for path in paths:
            assert client.patch(path, json=CHANGES).status_code == 404
            assert client.post(f"{path}/webhook/redeliver").status_code == 404
