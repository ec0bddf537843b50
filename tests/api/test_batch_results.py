import csv
import json

from services.kinds.registry import KINDS

COUNT = {"kind": "queens.count", "n": 8}


def rows_of(client, batch):
    reply = client.get(batch["links"]["csv"])
    assert int(reply.headers["Bezzel-Lines"]) == reply.text.count("\n")
    return list(csv.DictReader(reply.text.splitlines()))


def test_the_files_have_every_kinds_jobs_in_order(client, monkeypatch):
    monkeypatch.setattr("services.jobs.querying.queries.JOBS_PER_FETCH", 3)
    batch = client.submit_batch([{"kind": name, **kind.examples[0]} for name, kind in KINDS.items()])
    client.work()
    jobs = [client.read(f"/v1/jobs/{job_id}") for job_id in batch["job_ids"]]
    assert list(map(json.loads, client.get(batch["links"]["ndjson"]).text.splitlines())) == jobs
    for job, row in zip(jobs, rows_of(client, batch), strict=True):
        assert (row["id"], row["state"]) == (job["id"], "succeeded")
        for name, value in (job["spec"] | job["result"]).items():
            if value is not None and not name.endswith("count_text"):
                assert row[name] == (value if isinstance(value, str) else json.dumps(value))


def test_an_estimate_is_not_headed_as_a_count(client):
    batch = client.submit_batch([COUNT, {"kind": "queens.approximate", "n": 8, "relative_error": 0.1}])
    client.work()
    estimate = client.read(f"/v1/jobs/{batch['job_ids'][1]}")["result"]["count_text"]
    assert [(row["count"], row["approximate_count"]) for row in rows_of(client, batch)] == [("92", ""), ("", estimate)]


def test_a_label_stays_text_on_one_line(client):
    batch = client.submit_batch([COUNT | {"label": label} for label in ("=1+1", 'a,"b"\r\n')])
    rows = rows_of(client, batch)
    assert [(row["label"], row["state"], row["count"]) for row in rows] == [
        ("'=1+1", "queued", ""),
        ('a,"b"\\r\\n', "queued", ""),
    ]


def test_a_job_that_is_deleted_during_the_download_keeps_its_line(client, monkeypatch):
    monkeypatch.setattr("services.jobs.querying.queries.JOBS_PER_FETCH", 1)
    batch = client.submit_batch([COUNT] * 3)
    with client.get(batch["links"]["ndjson"], buffered=False) as reply:
        client.sql(f"DELETE FROM jobs WHERE id = '{batch['job_ids'][2]}'")
        assert [json.loads(line)["state"] for line in reply.text.splitlines()] == ["queued", "queued", "deleted"]


def test_a_poll_without_ids_is_small(client):
    batch = client.submit_batch([COUNT] * 200)
    reply = client.get(batch["links"]["self"], query_string={"job_ids": "false"})
    assert reply.json == batch | {"job_ids": []}
    assert len(reply.data) < 600
