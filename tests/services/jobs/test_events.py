from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from services.jobs.control import fail_job
from services.jobs.job import ErrorCode, lock_job
from services.jobs.keys import create_key
from services.jobs.notifying.feed import Cursor, prune_events, read_events
from tests.support.rigged import COUNT, RAISING
from tests.support.waiting import until

TINY = {"kind": "queens.count", "n": 4}


def feed(client, **query):
    events = client.read("/v1/events", **query)["events"]
    return [(event["type"], event["job_id"] or event["batch_id"]) for event in events]


def fail(connection, job_id):
    lock_job(connection, job_id)
    fail_job(connection, job_id, ErrorCode.TIMEOUT, "for a test")


def test_every_way_to_end_leaves_one_event(client):
    client.settings.max_shard_failures = 1
    solved, reused, raising = client.solve(COUNT), client.submit(COUNT | {"reuse": True}), client.submit(RAISING)
    cancelled = client.act(client.act(client.submit(TINY), "cancel"), "cancel")
    client.work()
    client.sql("UPDATE results SET checksum = checksum + 1")
    for _ in range(2):
        client.refresh(solved)
    client.delete(cancelled["links"]["self"])
    events = feed(client)
    assert events[:4] + sorted(events[4:6]) + events[6:] == [
        ("job.succeeded", solved["id"]),
        ("job.succeeded", reused["id"]),
        ("job.cancelled", cancelled["id"]),
        ("job.failed", raising["id"]),
        ("job.failed", solved["id"]),
        ("job.failed", reused["id"]),
        ("job.deleted", cancelled["id"]),
    ]


def test_a_batch_is_done_each_time_that_its_last_job_ends(client):
    batch = client.submit_batch([TINY, COUNT])
    client.act(client.act(batch, "cancel"), "resume")
    client.runner.run_next("quick")
    for job_id in reversed(batch["job_ids"]):
        client.delete(f"/v1/jobs/{job_id}")
    types = ["job.cancelled"] * 2 + ["batch.done", "job.succeeded", "job.deleted", "batch.done", "job.deleted"]
    assert [type for type, _ in feed(client)] == types


def test_a_batch_of_reused_results_is_done_at_once(client):
    client.solve(TINY)
    cursor = client.read("/v1/events", after="now")["cursor"]
    batch = client.submit_batch([TINY])
    assert feed(client, after=cursor) == [("job.succeeded", batch["job_ids"][0]), ("batch.done", batch["id"])]


def test_an_ending_that_is_rolled_back_leaves_no_event_and_no_gap(client):
    job = client.submit(TINY)
    with pytest.raises(ZeroDivisionError), client.context.database.writing() as connection:
        fail(connection, job["id"]) or 1 / 0
    client.work()
    assert feed(client, after=0) == [("job.succeeded", job["id"])]


def test_a_slow_commit_is_not_overtaken_and_its_batch_is_done_once(client):
    batch = client.submit_batch([TINY, TINY])
    first, second = batch["job_ids"]
    database = client.context.database

    def end_the_second():
        with database.writing() as connection:
            fail(connection, second)

    with ThreadPoolExecutor() as threads:
        with database.writing() as slow:
            fail(slow, first)
            overtaking = threads.submit(end_the_second)
            wait([overtaking], timeout=0.3)
            assert read_events(database, "", Cursor(0), 10) == ([], Cursor(0))
        overtaking.result()
    assert feed(client, after=0) == [("job.failed", first), ("job.failed", second), ("batch.done", batch["id"])]


def test_pages_follow_each_other_and_show_only_ones_own_events(client):
    client.submit_batch([TINY] * 4)
    client.work()
    first = client.read("/v1/events", limit=3)
    rest = client.read("/v1/events", after=first["cursor"])
    assert [event["id"] for event in first["events"] + rest["events"]] == [1, 2, 3, 4, 5]
    assert client.read("/v1/events", after=rest["cursor"]) == {"events": [], "cursor": rest["cursor"]}
    other = {"Authorization": f"Bearer {create_key(client.context.database, 'other')}"}
    assert client.get("/v1/events", headers=other).json == {"events": [], "cursor": "0"}


def test_a_cursor_that_would_skip_pruned_events_is_refused(client):
    client.submit_batch([TINY] * 3)
    client.work()

    def statuses():
        return [client.get(f"/v1/events?after={after}").status_code for after in (1, 2, 4, 5, "x")]

    for last_old, left, expected in ((2, 2, [410, 200, 200, 410, 422]), (4, 0, [410, 410, 200, 410, 422])):
        client.sql(f"UPDATE events SET created_at = created_at - 8 * 86400 WHERE number = {last_old}")
        prune_events(client.context)
        assert (len(feed(client)), statuses()) == (left, expected)


@pytest.mark.parametrize("awaited", ["job", "batch", "event"])
def test_an_ending_wakes_a_long_poll_without_polling(client, monkeypatch, awaited):
    monkeypatch.setattr("services.jobs.notifying.long_polls.POLL_SECONDS", 600)
    room = client.application.extensions["bezzel"].waiting_room
    batch = client.submit_batch([TINY])
    path = {"job": f"/v1/jobs/{batch['job_ids'][0]}", "batch": batch["links"]["self"], "event": "/v1/events"}[awaited]
    with ThreadPoolExecutor() as threads:
        poll = threads.submit(client.application.test_client().get, f"{path}?wait=60")
        until(lambda: room._waiters and is_listening(client))
        assert not wait([poll], timeout=0.1).done
        client.work()
        reply = poll.result(timeout=20).json
    assert reply["events"] if awaited == "event" else reply["done"]


def is_listening(client):
    if client.context.database.is_sqlite:
        return any(client.settings.data_dir.glob("bezzel.sqlite-listeners/*.pipe"))
    return client.sql("SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'")
