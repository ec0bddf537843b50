import json

import pytest

from services.jobs.keys import create_key
from services.jobs.querying import pages
from services.jobs.querying.listing import count_by_state

TINY = {"kind": "queens.count", "n": 4, "reuse": False}
TILING = {"kind": "tiling.count", "rows": 2, "cols": 9}


def every_page(client, path, name="jobs", **query):
    found = [client.read(path, **query)]
    while found[-1]["next"]:
        found.append(client.read(found[-1]["next"]))
    return [page[name] for page in found]


def labels(client, path="/v1/jobs", **query):
    return [each["label"] for page in every_page(client, path, path.removeprefix("/v1/"), **query) for each in page]


def test_filters_combine_and_hold_from_page_to_page(client):
    client.solve(TINY | {"label": "alone"})
    batch = client.submit_batch([TINY | {"label": "a1"}, TILING | {"label": "a2"}, TINY | {"label": "b"}])
    client.post(f"/v1/jobs/{batch['job_ids'][0]}/cancel")
    client.act(client.submit(TINY | {"label": "last"}), "cancel")

    assert labels(client, state=["succeeded", "cancelled"], limit=1) == ["last", "a1", "alone"]
    assert labels(client, order="oldest", limit=2) == ["alone", "a1", "a2", "b", "last"]
    assert labels(client, in_batch=False) == ["last", "alone"]
    assert labels(client, in_batch=True, state="cancelled") == ["a1"]
    assert labels(client, one_per_batch=True, state="cancelled") == ["last", "a1"]
    in_batch = {"batch_id": batch["id"], "limit": 1}
    assert labels(client, **in_batch, order="oldest") == ["a1", "a2", "b"]
    assert labels(client, **in_batch, q="A", state=["queued", "failed"]) == ["a2"]
    assert labels(client, **in_batch, kind="queens.count", label="b") == ["b"]
    assert client.get("/v1/jobs?state=failed&state=lost").status_code == 422

    counts = {"queued": 2, "running": 0, "succeeded": 1, "failed": 0, "cancelled": 2}
    assert count_by_state(client.context.database, "") == counts
    assert not any(count_by_state(client.context.database, "other").values())


def test_a_job_is_neither_before_nor_after_the_time_that_it_shows(client):
    for label, seconds in (("first", 1e9), ("second", 1e9 + 0.0019), ("third", 1e9 + 0.002)):
        client.submit(TINY | {"label": label})
        client.sql(f"UPDATE jobs SET created_at = {seconds} WHERE label = '{label}'")
    shown = client.read("/v1/jobs", label="second")["jobs"][0]["created_at"]
    assert shown == "2001-09-09T01:46:40.001Z"
    assert labels(client, created_after=shown) == ["third"]
    assert labels(client, created_before=shown) == ["first"]
    assert labels(client, created_after="2001-09-09T03:46:40+02:00", created_before="2001-09-10") == ["third", "second"]


def test_a_time_that_is_not_a_date_is_refused_with_an_example(client):
    for name in "created_after", "created_before":
        for text in "2099", "1e9", "-1.5", "yesterday", "2026-13-01", "":
            detail = client.get(f"/v1/jobs?{name}={text}").json["detail"]
            assert detail.startswith(f"{name}: It should be a date or time, such as 2026-03-01")


def test_a_fault_in_a_repeatable_parameter_is_reported_under_its_name(client):
    for path, name in ("jobs?state=odd", "state"), ("jobs?state=failed&state=odd", "state"), ("events?type=x", "type"):
        (error,) = client.get(f"/v1/{path}").json["errors"]
        assert (error["pointer"], error["detail"].count("should be")) == (f"/{name}", 1)


def test_batches_are_listed_newest_first_with_their_kinds_and_sizes(client):
    done = client.post("/v1/batches", json={"jobs": [TINY, TILING], "label": "Übung"}).json
    client.work()
    client.post("/v1/batches", json={"jobs": [TINY | {"label": "Übung"}], "label": "waiting"})

    assert labels(client, "/v1/batches", limit=1) == ["waiting", "Übung"]
    assert labels(client, "/v1/batches", done=False) == ["waiting"]
    assert labels(client, "/v1/batches", done=True) == ["Übung"]
    [row] = client.read("/v1/batches", q="üB")["batches"]
    assert row | {"job_ids": done["job_ids"]} == client.refresh(done)
    assert (row["kinds"], row["sizes"]) == (["queens.count", "tiling.count"], {"min": 2, "max": 9})

    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {create_key(client.context.database, 'other')}"
    assert labels(client, "/v1/batches") == labels(client, batch_id=done["id"]) == []


LARGE = {
    "summary": {"kind": "queens.occupancy", "n": 10},
    "problem": {"kind": "queens.count", "n": 8, "blocked": [[row, col] for row in range(7) for col in range(7)]},
    "metadata": TINY | {"metadata": {"note": "x" * 300}},
}


@pytest.mark.parametrize("part", LARGE)
def test_a_page_of_jobs_is_cut_by_size(client, monkeypatch, part):
    monkeypatch.setattr(pages, "PAGE_BYTES", 1000)
    client.solve(LARGE[part])
    batch = client.submit_batch([LARGE[part]] * 6)
    found = every_page(client, "/v1/jobs", batch_id=batch["id"], order="oldest")
    assert 1 < len(found) < 6
    assert [job["id"] for page in found for job in page] == batch["job_ids"]


def test_batches_events_and_results_lead_on_from_a_row_that_fills_a_page(client, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_BYTES", 1)
    metadata = {str(place): "♛" * 500 for place in range(16)}
    for _ in range(2):
        batch = client.post(
            "/v1/batches", json={"jobs": [TINY | {"metadata": metadata}] * 5, "metadata": metadata}
        ).json
    assert list(map(len, every_page(client, "/v1/batches", "batches"))) == [1, 1]

    client.act(batch, "cancel")
    first = client.read("/v1/events")
    second = client.read("/v1/events", after=first["cursor"])
    assert [event["id"] for event in first["events"] + second["events"]] == [1, 2]

    with client.get(batch["links"]["ndjson"], buffered=False) as reply:
        pieces = list(reply.response)
    assert max(map(len, pieces)) <= pages.STREAM_BYTES
    assert [json.loads(line)["id"] for line in b"".join(pieces).splitlines()] == batch["job_ids"]
