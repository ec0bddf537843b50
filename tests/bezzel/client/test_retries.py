import json
import time
import uuid
from email.utils import formatdate

import pytest

from bezzel import ApiError, Client, Unreachable, WaitExpired
from bezzel.client.retries import retry_after_seconds
from tests.flaky_proxy import lose_reply, reply_with, silent_port

BUSY = json.dumps({"status": 429, "code": "too_many_jobs", "detail": "Later."}).encode()


def test_a_submit_whose_replies_are_lost_makes_one_job(client, proxy):
    label = str(uuid.uuid4())
    proxy.misbehave(lose_reply, reply_with(502), lose_reply)
    job = client.submit("queens.count", n=5, label=label)
    assert len(proxy.seen) == 4
    assert [found.id for found in client.jobs(label=label)] == [job.id]


def test_a_batch_whose_reply_is_lost_is_made_once(client, proxy):
    label = str(uuid.uuid4())
    proxy.misbehave(lose_reply)
    batch = client.submit_batch([{"kind": "queens.count", "n": 5, "label": label}])
    assert [found.id for found in client.jobs(label=label)] == batch.job_ids


def test_two_submits_are_two_jobs_unless_they_share_a_key(client):
    key = str(uuid.uuid4())
    assert len({client.submit("queens.count", n=5).id for _ in range(2)}) == 2
    assert len({client.submit("queens.count", n=5, idempotency_key=key).id for _ in range(2)}) == 1


def test_retry_after_is_honoured(client, proxy):
    proxy.misbehave(reply_with(429, BUSY, Retry_After="1"))
    client.submit("queens.count", n=5)
    assert proxy.seen[1].at - proxy.seen[0].at >= 1


def test_a_retry_after_beyond_our_patience_is_raised_at_once(client, proxy):
    proxy.misbehave(reply_with(429, BUSY, Retry_After="3600"))
    with pytest.raises(ApiError) as refused:
        client.submit("queens.count", n=5)
    assert (refused.value.code, refused.value.retry_after, len(proxy.seen)) == ("too_many_jobs", 3600, 1)


def test_retry_after_may_be_a_date_or_nonsense():
    assert retry_after_seconds(formatdate(time.time() + 100, usegmt=True)) == pytest.approx(100, abs=5)
    assert [retry_after_seconds(header) for header in ("", "soon", "-1")] == [None] * 3


def test_a_refusal_is_not_retried(client, proxy):
    with pytest.raises(ApiError):
        client.submit("queens.count", n=0)
    assert len(proxy.seen) == 1


def test_a_resume_or_a_delete_whose_reply_is_lost_still_succeeds(client, proxy):
    job = client.submit("queens.count", n=21)
    client.cancel(job)
    proxy.misbehave(lose_reply)
    client.resume(job)
    proxy.misbehave(lose_reply)
    client.delete(job)
    with pytest.raises(ApiError, match="job"):
        client.delete(job)


def test_a_wait_outlasts_an_outage(client, proxy):
    job = client.submit("queens.count", n=6)
    proxy.misbehave(reply_with(503), lose_reply, reply_with(504))
    assert client.wait(job).result["count"] == 4


def test_a_wait_expires_during_an_outage_too(client, proxy):
    job = client.submit("queens.count", n=6)
    proxy.misbehave(*[reply_with(503)] * 100)
    with pytest.raises(WaitExpired):
        client.wait(job, timeout=0.3)


def test_a_wait_is_one_long_poll(client, proxy, long_job):
    proxy.misbehave()
    with pytest.raises(WaitExpired):
        client.wait(long_job, timeout=1)
    assert len(proxy.seen) <= 2


def test_retries_end(proxy):
    proxy.misbehave(*[lose_reply] * 100)
    with Client(proxy.url, api_key="", retry_seconds=0.3) as client, pytest.raises(Unreachable):
        client.job("any")


def test_an_address_with_nothing_behind_it_is_named_without_its_password():
    with silent_port() as held:
        address = f"127.0.0.1:{held.getsockname()[1]}"
        with Client(f"http://me:secret@{address}", retry_seconds=3600) as client, pytest.raises(Unreachable) as failed:
            client.job("any")
    assert f"http://{address}" in str(failed.value)


@pytest.mark.parametrize("status", [200, 404, 500])
def test_another_kind_of_server_is_named(client, proxy, status):
    proxy.misbehave(reply_with(status))
    with pytest.raises(ApiError, match="not as Bezzel does") as failed:
        client.job("any")
    assert failed.value.code == "unexpected_reply"
