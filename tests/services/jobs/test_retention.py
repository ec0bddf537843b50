import csv
import json

import pytest

from services.jobs.keys import create_key
from services.jobs.maintenance.retention import expire_jobs

TINY = {"kind": "queens.count", "n": 4, "reuse": False}


def age(client, seconds):
    client.sql(f"UPDATE jobs SET finished_at = finished_at - {seconds}")
    client.sql(f"UPDATE batches SET finished_at = finished_at - {seconds}, expires_at = expires_at - {seconds}")


def labels(client, **query):
    return [job["label"] for job in client.read("/v1/jobs", **query)["jobs"]][::-1]


def prune(client, **body):
    return client.post("/v1/prunings", json=body).json


def test_a_job_is_deleted_so_long_after_it_is_done(client):
    client.solve(TINY | {"label": "for good"})
    client.settings.keep_seconds = 100
    client.solve(TINY | {"label": "by default"})
    client.solve(TINY | {"label": "longer", "keep_seconds": 1000})
    resumed = client.act(client.submit(TINY | {"label": "resumed"}), "cancel")
    age(client, 90)
    expire_jobs(client.context)
    assert len(labels(client)) == 4
    age(client, 20)
    client.act(resumed, "resume")
    expire_jobs(client.context)
    assert labels(client) == ["for good", "longer", "resumed"]


def test_a_batch_expires_with_its_last_job(client):
    batch = client.submit_batch([TINY | {"keep_seconds": 10}, TINY | {"keep_seconds": 20}])
    client.work()
    for status in (200, 404):
        age(client, 11)
        expire_jobs(client.context)
        assert client.get(batch["links"]["self"]).status_code == status


def labels_after(client, seconds):
    age(client, seconds)
    expire_jobs(client.context)
    return labels(client)


def test_a_batchs_retention_starts_when_all_of_it_is_done_and_stops_at_a_resume(client):
    client.solve(TINY | {"label": "reused", "keep_seconds": 1})
    jobs = [TINY | {"label": "early", "reuse": True}, TINY | {"label": "late"}]
    batch = client.post("/v1/batches", json={"jobs": jobs, "keep_seconds": 100}).json
    assert labels_after(client, 1000) == ["early", "late"]
    client.act(batch, "cancel")
    assert labels_after(client, 90) == ["early", "late"]
    client.post(f"/v1/jobs/{batch['job_ids'][1]}/resume")
    assert client.refresh(batch)["finished_at"] is None
    assert labels_after(client, 1000) == ["early", "late"]
    client.work()
    assert labels_after(client, 90) == ["early", "late"]
    assert labels_after(client, 20) == []


def test_a_changed_retention_counts_from_the_same_end(client):
    client.settings.keep_seconds = 100
    alone = client.submit(TINY | {"label": "alone"})
    batch = client.submit_batch([TINY | {"label": "first"}, TINY | {"label": "second"}])
    client.work()
    for subject in (alone, batch):
        client.patch(subject["links"]["self"], json={"keep_seconds": None})
    assert labels_after(client, 1000) == ["alone", "first", "second"]
    client.patch(f"/v1/jobs/{batch['job_ids'][0]}", json={"keep_seconds": 900})
    assert labels_after(client, 0) == ["alone", "second"]
    for subject in (alone, batch):
        client.patch(subject["links"]["self"], json={"keep_seconds": 1100})
    assert labels_after(client, 0) == ["alone", "second"]
    assert labels_after(client, 200) == []


def test_deleted_pruned_and_expired_jobs_keep_their_places(client):
    names = ["deleted", "kept", "pruned", "expired"]
    jobs = [TINY | {"label": name, "keep_seconds": 5 if name == "expired" else None} for name in names]
    batch = client.submit_batch(jobs)
    client.delete(f"/v1/jobs/{batch['job_ids'][0]}")
    assert client.refresh(batch)["counts"] == batch["counts"] | {"queued": 3, "deleted": 1}
    client.work()
    prune(client, label="pruned", state=["failed", "succeeded"])
    assert labels_after(client, 10) == ["kept"]

    now = client.refresh(batch)
    assert now["job_ids"] == batch["job_ids"]
    assert now["counts"] == batch["counts"] | {"queued": 0, "succeeded": 1, "deleted": 3}
    lines = [json.loads(line) for line in client.get(batch["links"]["ndjson"]).text.splitlines()]
    assert [line["label"] for line in lines] == names
    states = ["deleted", "succeeded", "deleted", "deleted"]
    assert [line["state"] for line in lines] == states
    assert [row["state"] for row in csv.DictReader(client.get(batch["links"]["csv"]).text.splitlines())] == states
    client.delete(batch["links"]["self"])
    assert client.sql("SELECT * FROM deleted_jobs") == []


def test_a_batch_whose_jobs_were_all_deleted_is_done_and_then_expires(client):
    batch = client.post("/v1/batches", json={"jobs": [TINY], "keep_seconds": 10}).json
    client.delete(f"/v1/jobs/{batch['job_ids'][0]}")
    labels_after(client, 5)
    assert client.refresh(batch)["done"]
    labels_after(client, 10)
    assert client.read("/v1/batches")["batches"] == []


def test_a_pruning_takes_only_finished_jobs_that_meet_every_condition(client):
    client.solve(TINY | {"label": "old"})
    old_cancelled = client.act(client.submit(TINY | {"label": "old"}), "cancel")
    age(client, 100)
    client.solve(TINY | {"label": "new"})
    client.submit(TINY | {"label": "new, queued"})
    assert prune(client, older_than_seconds=50, state="cancelled", dry_run=True)["job_ids"] == [old_cancelled["id"]]
    assert prune(client, dry_run=True)["code"] == "invalid_request"
    assert prune(client, q="NEW") == {"count": 1, "more": False, "job_ids": []}
    assert labels(client) == ["old", "old", "new, queued"]
    assert prune(client, older_than_seconds=0)["count"] == 2
    assert labels(client) == ["new, queued"]


def test_a_pruning_by_age_counts_from_the_end_of_a_batch(client):
    batch = client.submit_batch([TINY, TINY])
    client.post(f"/v1/jobs/{batch['job_ids'][0]}/cancel")
    age(client, 1000)
    assert prune(client, older_than_seconds=100)["count"] == 0
    client.work()
    assert prune(client, older_than_seconds=100)["count"] == 0
    age(client, 200)
    assert prune(client, older_than_seconds=100)["count"] == 2


def test_a_pruning_leaves_other_keys_alone(client):
    client.solve(TINY)
    other = {"Authorization": f"Bearer {create_key(client.context.database, 'other')}"}
    assert client.post("/v1/prunings", json={"older_than_seconds": 0}, headers=other).json["count"] == 0
    assert client.sql("SELECT count(*) FROM jobs") == [(1,)]


def test_a_long_pruning_says_that_there_is_more(client, monkeypatch):
    monkeypatch.setattr("api.routes.jobs.pruning.SECONDS_PER_REQUEST", 0)
    client.solve(TINY)
    client.submit_batch([TINY | {"reuse": True}] * 120)
    assert [list(prune(client, state="succeeded").values())[:2] for _ in range(2)] == [[100, True], [21, False]]


def test_a_search_ignores_case_in_any_alphabet_and_has_no_wildcards(client):
    stored = ["Übung 1", "STRASSE", "ΟΔΟΣ", "100%", "a_b\\c", None]
    client.submit_batch([TINY | {"label": label} for label in stored])
    searches = {"üB": 0, "u\u0308b": 0, "straße": 1, "οδος": 2, "%": 3, "_": 4, "\\": 4}
    assert {q: labels(client, q=q) for q in searches} == {q: [stored[place]] for q, place in searches.items()}
    assert labels(client, q="") == stored


@pytest.mark.parametrize("field", [{"priority": 11}, {"priority": 1.5}, {"keep_seconds": 0}], ids=str)
def test_a_priority_or_a_time_out_of_range_is_refused(client, field):
    assert client.post("/v1/jobs", json=TINY | field).json["errors"][0]["pointer"] == f"/{next(iter(field))}"
