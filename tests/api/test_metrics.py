import pytest
from prometheus_client.parser import text_string_to_metric_families

from services.jobs.job import Queue
from services.jobs.maintenance.rescue import rescue_expired


@pytest.fixture
def database_url(each_database):
    return each_database


def test_metrics_tell_the_state_of_the_queue(client):
    stored = client.solve({"kind": "queens.enumerate", "n": 8})["result"]["stored_bytes"]
    waiting = client.submit({"kind": "queens.count", "n": 20})
    client.submit({"kind": "queens.enumerate", "n": 28, "limit": 10})
    client.claim(Queue.MAIN)
    client.sql("UPDATE shards SET lease_expires_at = lease_expires_at - 1000")
    rescue_expired(client.context)
    client.sql("UPDATE jobs SET turn_at = turn_at - 100")

    families = text_string_to_metric_families(client.get("/metrics").text)
    metrics = {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}
    depth = metrics["bezzel_queue_depth", "main"] + metrics["bezzel_queue_depth", "quick"]
    assert depth == waiting["progress"]["shards_total"] + 1
    assert 100 <= metrics["bezzel_queue_age_seconds", "main"] < 160
    assert [metrics["bezzel_jobs", state] for state in ("queued", "running", "succeeded", "failed")] == [1, 1, 1, 0]
    assert metrics["bezzel_stored_bytes",] == stored
    assert metrics["bezzel_shard_seconds_count",] == metrics["bezzel_rescues_total",] == 1
    assert metrics["bezzel_request_seconds_count", "create_job", "202"] >= 3
