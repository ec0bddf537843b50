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
