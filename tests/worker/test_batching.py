from concurrent.futures import ThreadPoolExecutor

import pytest

from services.core.errors import Unavailable
from services.jobs.finishing.ending import HandedBack, Report, end_shards
from services.jobs.job import Queue, lock_by_id
from services.jobs.maintenance.rescue import rescue_expired
from services.jobs.scheduling.candidates import Excluded, waiting_candidates
from services.jobs.scheduling.claim import claim_shards
from services.jobs.scheduling.lease import Usage
from services.jobs.scheduling.order import RoundRobin
from services.kinds.registry import KINDS
from tests.support.rigged import COUNT, MISJUDGED, RAISING
from tests.support.waiting import until
from worker.shard_run import ShardRun

TINY = {"kind": "queens.count", "n": 4, "reuse": False}
LIST = {"kind": "queens.enumerate", "n": 8, "reuse": False}


@pytest.fixture(autouse=True)
def large_patient_claims(monkeypatch):
    monkeypatch.setattr("worker.batching.FIRST_SHARDS", 5)
    monkeypatch.setattr("worker.batching.AIMED_CPU_SECONDS", 600)
    monkeypatch.setattr("worker.batching.LONGEST_SECONDS", 600)


def claim(client, queue=Queue.QUICK):
    with client.context.database.reading() as connection:
        [candidate] = waiting_candidates(connection, queue, RoundRobin(queue), Excluded())
    return claim_shards(client.context, client.runner.slot, queue, candidate, Excluded(), limit=5).claims


def states(client, batch):
    return [client.read(f"/v1/jobs/{job_id}")["state"] for job_id in batch["job_ids"]]


def test_every_kind_stores_among_many_just_what_it_stores_alone(client, monkeypatch):
    requests = [{"kind": name, **kind.examples[0], "reuse": False} for name, kind in KINDS.items()]
    requests += [LIST, LIST | {"limit": 3}, LIST | {"n": 3}]

    def stored(batch):
        for job_id in batch["job_ids"]:
            job = client.read(f"/v1/jobs/{job_id}")
            shards = [shard["subtotal"] for shard in client.read(job["links"]["shards"])["shards"]]
            file = client.get(job["links"]["csv"]).text if "csv" in job["links"] else None
            yield job["result"], job["provenance"], job["progress"], shards, file

    alone = client.submit_batch(requests)
    with monkeypatch.context() as patch:
        patch.setattr("worker.batching.MOST_SHARDS", 1)
        client.work()
    [totals] = client.sql("SELECT sum(stored_bytes), sum(shards) FROM totals")
    together = client.submit_batch(requests)
    client.work()
    assert list(stored(together)) == list(stored(alone))
    assert client.sql("SELECT sum(stored_bytes) / 2, sum(shards) / 2 FROM totals") == [totals]
    assert len(client.sql("SELECT DISTINCT finished_at FROM jobs")) < 2 * len(requests) - 4
    assert len(client.read("/v1/events")["events"]) == 2 * (len(requests) + 1)


def test_a_claim_takes_jobs_of_one_group_and_priority(client):
    client.submit(TINY)
    client.submit_batch([TINY] * 7 + [TINY | {"priority": 1}] * 2)
    claimed = [[(bool(each.job.batch_id), each.job.priority) for each in claim(client)] for _ in range(4)]
    assert claimed == [[(True, 1)] * 2, [(True, 0)] * 5, [(True, 0)] * 2, [(False, 0)]]


@pytest.mark.parametrize("each_database", ["postgresql"], indirect=True)
def test_a_claim_waits_for_an_urgent_job_that_is_locked(client):
    urgent = client.submit(COUNT | {"priority": 1})
    client.submit(COUNT)
    with ThreadPoolExecutor() as threads:
        with client.context.database.writing() as connection:
            lock_by_id(connection, [urgent["id"]])
            assert isinstance(threads.submit(claim, client, Queue.MAIN).exception(), Unavailable)
            claiming = threads.submit(claim, client, Queue.MAIN)
            until(lambda: claiming.done() or client.sql("SELECT 1 FROM pg_locks WHERE NOT granted"))
        assert [each.job.id for each in claiming.result()] == [urgent["id"]]


def test_only_the_jobs_whose_leases_hold_are_finished(client):
    batch = client.submit_batch([TINY] * 4)
    claims = claim(client)
    kept, cancelled, deleted, rescued = (each.lease for each in claims)
    client.post(f"/v1/jobs/{cancelled.job_id}/cancel")
    client.delete(f"/v1/jobs/{deleted.job_id}")
    client.sql(f"UPDATE shards SET lease_expires_at = 0 WHERE result_id = '{rescued.result_id}'")
    assert rescue_expired(client.context) == 1
    assert [each.lease.job_id for each in claim(client)] == [rescued.job_id]
    runs = [ShardRun(each, client.settings, client.runner.batcher.store) for each in claims]
    end_shards(client.context, [Report(run.claim, run.advance(600, bool), run.usage) for run in runs])
    counts = {state: count for state, count in client.refresh(batch)["counts"].items() if count}
    assert counts == {"running": 1, "succeeded": 1, "cancelled": 1, "deleted": 1}
    assert client.read(f"/v1/jobs/{kept.job_id}")["result"]["count"] == 2


def test_a_job_that_raises_has_no_room_or_is_damaged_fails_alone(client):
    client.settings.max_shard_failures = 1
    batch = client.submit_batch([TINY, RAISING, LIST, TINY, TINY | {"n": 3}])
    client.settings.max_stored_bytes = 1
    client.sql("UPDATE results SET problem_key = 'x' WHERE id = (SELECT result_id FROM jobs WHERE number = 5)")
    client.work()
    assert states(client, batch) == ["succeeded", "failed", "failed", "succeeded", "failed"]


def test_a_slow_job_keeps_neither_those_before_it_nor_those_behind(client, rig, monkeypatch):
    batch = client.submit_batch([TINY, MISJUDGED, TINY, TINY])
    client.sql("UPDATE jobs SET turn_at = number")
    rig.hold()
    monkeypatch.setattr("worker.batching.LONGEST_SECONDS", 0.2)
    until(lambda: client.runner.step(Queue.QUICK) and client.runner.held)
    assert states(client, batch) == ["succeeded", "running", "queued", "queued"]
    rig.release()
    client.work()
    assert states(client, batch) == ["succeeded"] * 4
    assert client.sql("SELECT DISTINCT attempts, failures FROM shards") == [(1, 0)]


def test_time_spent_behind_others_in_a_claim_does_not_count_against_a_timeout(client):
    job = client.submit(TINY | {"timeout_seconds": 5})
    [waiting] = claim(client)
    client.sql("UPDATE jobs SET running_since = running_since - 10")
    end_shards(client.context, [Report(waiting, HandedBack(), Usage())])
    client.work()
    assert client.refresh(job)["state"] == "succeeded"
