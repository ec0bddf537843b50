import uuid
from datetime import datetime, timedelta

import pytest

from bezzel import ApiError, Unreachable
from tests.flaky_proxy import lose_reply


@pytest.fixture
def label():
    return str(uuid.uuid4())


def test_a_batch_has_its_own_fields_and_is_found_by_them(client, label):
    requests = [{"kind": "queens.count", "n": 4}, {"kind": "queens.count", "n": 5, "priority": 1}]
    batch = client.wait(client.submit_batch(requests, label=label, metadata={"a": "b"}, priority=3, keep_seconds=600))
    [found] = client.batches(q=label.upper(), done=True)
    assert (found.id, found.label, found.metadata) == (batch.id, label, {"a": "b"})
    jobs = client.batch_jobs(found)
    assert [(job.json["priority"], job.json["keep_seconds"]) for job in jobs] == [(3, 600), (1, 600)]
    assert not list(client.batches(q=label, done=False))
    assert client.update(found, label="renamed").label == "renamed"


def test_an_update_changes_only_what_it_names(client):
    job = client.run("queens.count", n=4, label="old", keep_seconds=600, metadata={"a": "b"})
    changed = client.update(job.id, keep_seconds=None, priority=2)
    assert (changed.label, changed.metadata) == ("old", {"a": "b"})
    assert (changed.json["keep_seconds"], changed.json["priority"]) == (None, 2)
    with pytest.raises(ApiError) as refused:
        client.update(job, n=5)
    assert refused.value.errors[0]["pointer"] == "/n"


def test_jobs_are_filtered_by_states_and_times_across_pages(client, label, monkeypatch):
    monkeypatch.setattr("bezzel.client.managing.PAGE_JOBS", 1)
    succeeded = client.run("queens.count", n=4, label=label)
    cancelled = client.submit("queens.count", n=21, label=label)
    client.cancel(cancelled)

    def ids(**filters):
        return [job.id for job in client.jobs(label=label, **filters)]

    assert ids(state={"cancelled", "succeeded"}) == [cancelled.id, succeeded.id]
    assert ids(state="cancelled") == [cancelled.id]
    between = succeeded.created_at + (cancelled.created_at - succeeded.created_at) / 2
    assert (ids(created_after=between), ids(created_before=between)) == ([cancelled.id], [succeeded.id])
    assert ids(created_after=datetime.now() + timedelta(minutes=1)) == []


def test_events_are_chosen_by_type(client, label):
    batch = client.wait(client.submit_batch([{"kind": "queens.count", "n": 4}], label=label))
    client.delete(batch)
    events = [event for event in client.events(type=["batch.done", "job.deleted"]) if event["batch_id"] == batch.id]
    assert [event["type"] for event in events] == ["batch.done", "job.deleted"]
    assert events[0]["label"] == label


def test_a_rotation_whose_reply_is_lost_is_not_made_twice(client, proxy):
    old = client.webhook_secret()
    assert old != client.rotate_webhook_secret() == client.webhook_secret()
    proxy.misbehave(lose_reply)
    with pytest.raises(Unreachable):
        client.rotate_webhook_secret()
    assert len(proxy.seen) == 1
