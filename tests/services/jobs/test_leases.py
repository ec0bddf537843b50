from contextlib import closing

import psycopg
import pytest
from sqlalchemy.exc import IntegrityError

from services.jobs.context import Context
from services.jobs.finishing.ending import HandedBack, Report, end_shards
from services.jobs.maintenance.rescue import rescue_expired
from services.jobs.scheduling.lease import Usage, renew
from tests.support.exact import assert_exact
from tests.support.rigged import COUNT, LIST
from tests.support.waiting import until
from worker.heartbeat import BEAT_SECONDS, Heartbeat


def expire_leases(client):
    client.sql("UPDATE shards SET lease_expires_at = lease_expires_at - 1000")


def test_only_an_expired_lease_is_rescued(client):
    client.submit(COUNT)
    renewed, _ = client.claim(), client.claim()
    assert rescue_expired(client.context) == 0
    expire_leases(client)
    renew(client.context, [renewed.lease])
    assert rescue_expired(client.context) == 1
    assert client.sql("SELECT state, failures FROM shards ORDER BY number") == [("leased", 0), ("pending", 1)]


def test_a_rescued_shard_can_be_finished_only_by_its_new_holder(client):
    job = client.submit(LIST)
    old = client.claim()
    expire_leases(client)
    rescue_expired(client.context)
    new = client.claim()
    assert new.lease.shard == old.lease.shard
    expiry = client.sql("SELECT lease_expires_at FROM shards")
    renew(client.context, [old.lease])
    assert client.sql("SELECT lease_expires_at FROM shards") == expiry
    client.run(old)
    assert client.refresh(job)["progress"]["shards_done"] == 0
    for _ in range(2):
        client.run(new)
    client.work()
    assert_exact(client.read, job)


def test_a_holder_whose_job_was_deleted_cannot_finish_its_successor(client):
    deleted = client.submit(LIST)
    old = client.claim()
    assert client.delete(deleted["links"]["self"]).status_code == 204
    job = client.submit(LIST)
    client.claim()
    client.run(old)
    assert client.refresh(job)["progress"]["shards_done"] == 0
    assert client.sql("SELECT count(*) FROM chunks") == [(0,)]


def test_losing_too_many_workers_fails_the_job(client):
    client.settings.max_shard_failures = 2
    job = client.submit(COUNT)
    for _ in range(2):
        client.claim()
        expire_leases(client)
        rescue_expired(client.context)
    assert client.refresh(job)["error"]["code"] == "worker_lost"
    client.act(job, "resume")
    client.work()
    assert_exact(client.read, job)


def test_handing_back_is_no_failure(client):
    client.settings.max_shard_failures = 1
    job = client.submit(COUNT)
    for _ in range(3):
        end_shards(client.context, [Report(client.claim(), HandedBack(), Usage(seconds=1))])
    assert client.sql("SELECT attempts, failures FROM shards") == [(3, 0)]
    client.work()
    assert_exact(client.read, job)


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE jobs SET state = 'lost'",
        "UPDATE jobs SET state = 'succeeded', finished_at = 1, turn_at = NULL, shards_leased = 0, running_since = NULL",
        "UPDATE jobs SET error_code = 'timeout'",
        "UPDATE jobs SET turn_at = NULL",
        "UPDATE shards SET token = NULL",
        "UPDATE shards SET state = 'done', token = NULL, lease_expires_at = NULL",
        "DELETE FROM results",
    ],
)
def test_an_impossible_state_cannot_be_stored(client, change):
    client.submit(COUNT)
    client.claim()
    with pytest.raises(IntegrityError):
        client.sql(change)


@pytest.mark.parametrize("each_database", ["postgresql"], indirect=True)
def test_a_holder_frozen_inside_a_statement_loses_its_lock(client):
    client.submit(COUNT)
    client.claim()
    expire_leases(client)
    with closing(psycopg.connect(client.settings.sql_url.replace("+psycopg", ""), application_name="bezzel")) as frozen:
        frozen.pgconn.enter_pipeline_mode()  # as for the insert of a shard's chunks
        frozen.pgconn.send_query_params(b"SELECT id FROM jobs FOR NO KEY UPDATE", [])
        frozen.pgconn.send_flush_request()
        frozen.pgconn.flush()
        frozen.pgconn.get_result()
        assert rescue_expired(client.context) == 0
        impatient = Context.open(client.settings.model_copy(update={"lease_seconds": 1}))
        until(lambda: rescue_expired(impatient))
        impatient.database.close()


def test_after_a_gap_in_its_heartbeats_a_worker_waits_a_lease_before_it_rescues(client):
    heartbeat = Heartbeat(client.context, "test")
    client.submit(COUNT)
    client.claim()
    heartbeat.tick()
    expire_leases(client)
    heartbeat.looked_at -= 1000
    heartbeat.tick()
    assert client.sql("SELECT state FROM shards") == [("leased",)]
    heartbeat.rescue_after -= client.settings.lease_seconds + BEAT_SECONDS
    heartbeat.tick()
    assert client.sql("SELECT state FROM shards") == [("pending",)]
