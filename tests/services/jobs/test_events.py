from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from services.jobs.control import fail_job, one_job, resume_jobs
from services.jobs.job import ErrorCode, lock_by_id
from services.jobs.keys import create_key
from services.jobs.notifying.feed import Cursor, prune_events, read_events
from tests.support.rigged import COUNT, RAISING
from tests.support.waiting import until

TINY = {"kind": "queens.count", "n": 4}


def feed(client, **query):
    events = client.read("/v1/events", **query)["events"]
    return [(event["type"], event["job_id"] or event["batch_id"]) for event in events]


def fail(connection, job_id):
    lock_by_id(connection, [job_id])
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
    client.run_shards(1, "quick")
    for job_id in reversed(batch["job_ids"]):
        client.delete(f"/v1/jobs/{job_id}")
    types = ["job.cancelled"] * 2 + ["batch.done", "job.succeeded", "job.deleted", "batch.done", "job.deleted"]
    assert [type for type, _ in feed(client)] == types


def test_deleting_a_batch_completes_it_only_if_it_was_unfinished(client):
    done = client.act(client.submit_batch([TINY]), "cancel")
    unfinished = client.submit_batch([TINY, TINY])
    cursor = client.read("/v1/events", after="now")["cursor"]
    for batch in (done, unfinished):
        client.delete(batch["links"]["self"])
    *deletions, last = client.read("/v1/events", after=cursor)["events"]
    assert [event["type"] for event in deletions] == ["job.deleted"] * 3
    assert (last["type"], last["batch_id"], last["counts"]["deleted"]) == ("batch.done", unfinished["id"], 2)


def test_an_event_describes_its_job_or_batch_as_it_ended(client):
    client.settings.max_shard_failures = 1
    client.solve(TINY)
    requests = [TINY, TINY | {"n": 8}, COUNT, RAISING]
    jobs = [
        request | {"label": f"job {place}", "metadata": {"place": str(place)}} for place, request in enumerate(requests)
    ]
    batch = client.post("/v1/batches", json={"jobs": jobs, "label": "all", "metadata": {"order": "17"}}).json
    client.work()
    subjects = {job["id"]: job for job in client.read("/v1/jobs")["jobs"]} | {None: client.refresh(batch)}
    client.delete(batch["links"]["self"])
    events = client.read("/v1/events", type=["job.succeeded", "job.failed", "batch.done"])["events"]
    assert len(events) == len(subjects)
    for event in events:
        for name in ("kind", "label", "metadata", "headline", "error", "counts"):
            assert event[name] == subjects[event["job_id"]].get(name)


def test_damage_changes_the_counts_of_a_batch_that_is_done(client):
    batch = client.submit_batch([TINY])
    client.work()
    client.sql("UPDATE results SET checksum = checksum + 1")
    client.read("/v1/jobs")
    assert client.refresh(batch)["counts"] == batch["counts"] | {"queued": 0, "failed": 1}
    assert not client.act(batch, "resume")["done"]
    client.work()
    assert len(feed(client, type="batch.done")) == 2


def test_a_resume_beside_the_last_ending_leaves_the_batch_unfinished(client):
    batch = client.submit_batch([TINY, TINY])
    cancelled, last = batch["job_ids"]
    client.post(f"/v1/jobs/{cancelled}/cancel")
    with ThreadPoolExecutor() as threads:
        with client.context.database.writing() as slow:
            fail(slow, last)
            resuming = threads.submit(resume_jobs, client.context, "", one_job(cancelled))
            wait([resuming], timeout=0.3)
        resuming.result()
    now = client.refresh(batch)
    assert (now["done"], now["counts"]["queued"], now["counts"]["failed"]) == (False, 1, 1)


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


def test_a_cursor_holds_when_its_own_event_is_pruned(client):
    client.solve(TINY)
    client.sql("UPDATE events SET created_at = created_at - 8 * 86400")
    cursor = client.read("/v1/events")["cursor"]
    prune_events(client.context)
    assert client.read("/v1/events", after="now")["cursor"] == cursor
    client.submit(TINY)
    assert len(feed(client, after=cursor)) == 1
    assert client.get("/v1/events?after=1-abc").status_code == 410


def test_a_wait_for_one_type_passes_over_the_others(client):
    room = client.application.extensions["bezzel"].waiting_room
    batch = client.submit_batch([TINY, TINY])
    with ThreadPoolExecutor() as threads:
        poll = threads.submit(client.application.test_client().get, "/v1/events?type=batch.done&wait=60")
        for ended, job_id in enumerate(batch["job_ids"]):
            until(lambda seen=ended: [waiter.after for waiter in list(room._waiters)] == [seen])
            client.post(f"/v1/jobs/{job_id}/cancel")
        reply = poll.result(timeout=20).json
    assert [(event["id"], event["cursor"]) for event in reply["events"]] == [(3, reply["cursor"])]
    assert client.read("/v1/events", type="job.failed") == {"events": [], "cursor": reply["cursor"]}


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
