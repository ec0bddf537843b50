from concurrent.futures import ThreadPoolExecutor

import pytest

from services.jobs.finishing.bundle_finish import Solved, finish_bundle
from services.jobs.finishing.finish import Cost
from services.jobs.job import Queue
from services.jobs.keys import create_key
from services.jobs.maintenance.rescue import rescue_expired
from services.jobs.problems import load_problem
from services.jobs.scheduling.bundle_claim import claim_bundle
from services.kinds.registry import KINDS
from tests.support.rigged import MISJUDGED, RAISING
from tests.support.waiting import until

TINY = {"kind": "queens.count", "n": 4, "reuse": False}
LIST = {"kind": "queens.enumerate", "n": 8, "reuse": False}


@pytest.fixture(autouse=True)
def large_patient_bundles(client, monkeypatch):
    monkeypatch.setattr(client.runner.bundle_sizes, "size_for", lambda _: 5)
    monkeypatch.setattr("worker.bundle.LONGEST_SECONDS", 600)


def run_bundle(client):
    return client.runner.run_bundle(client.runner.slot)


def claim(client):
    return claim_bundle(client.context, client.runner.turns[Queue.QUICK], client.runner.slot, lambda _: 5)


def states(client, batch):
    return [client.read(f"/v1/jobs/{job_id}")["state"] for job_id in batch["job_ids"]]


def test_every_kind_stores_in_a_bundle_just_what_it_stores_alone(client, caplog):
    requests = [{"kind": name, **kind.examples[0], "reuse": False} for name, kind in KINDS.items()]
    requests += [LIST, LIST | {"limit": 3}, LIST | {"n": 3}]

    def stored(batch):
        for job_id in batch["job_ids"]:
            job = client.read(f"/v1/jobs/{job_id}")
            shards = [shard["subtotal"] for shard in client.read(job["links"]["shards"])["shards"]]
            file = client.get(job["links"]["csv"]).text if "csv" in job["links"] else None
            yield job["result"], job["provenance"], job["progress"], shards, file

    alone = client.submit_batch(requests)
    client.work()
    [totals] = client.sql("SELECT sum(stored_bytes), sum(shards) FROM totals")
    bundled = client.submit_batch(requests)
    while run_bundle(client):
        pass
    client.work()
    assert list(stored(bundled)) == list(stored(alone))
    assert client.sql("SELECT sum(stored_bytes) / 2, sum(shards) / 2 FROM totals") == [totals]
    assert len(client.sql("SELECT DISTINCT finished_at FROM jobs")) < 2 * len(requests) - 4
    assert len(client.read("/v1/events")["events"]) == 2 * (len(requests) + 1)


def test_a_bundle_is_one_turn_of_one_line_and_priority(client):
    busy, modest = ({"Authorization": f"Bearer {create_key(client.context.database, name)}"} for name in "ab")
    client.submit_batch([TINY] * 20 + [TINY | {"priority": 1}] * 2, headers=busy)
    client.submit_batch([TINY] * 7, headers=modest)
    turns = [[(each.job.owner, each.job.priority) for each in claim(client)] for _ in range(4)]
    assert turns == [[("a", 1)] * 2, [("b", 0)] * 5, [("a", 0)] * 5, [("b", 0)] * 2]


def test_only_the_jobs_whose_leases_hold_are_finished(client):
    batch = client.submit_batch([TINY] * 4)
    claims = claim(client)
    kept, cancelled, deleted, rescued = (each.lease for each in claims)
    client.post(f"/v1/jobs/{cancelled.job_id}/cancel")
    client.delete(f"/v1/jobs/{deleted.job_id}")
    client.sql(f"UPDATE shards SET lease_expires_at = 0 WHERE result_id = '{rescued.result_id}'")
    assert rescue_expired(client.context) == 1
    assert [each.lease.job_id for each in claim(client)] == [rescued.job_id]
    problem = load_problem(claims[0].kind, claims[0].stored_problem)
    subtotal = claims[0].kind.run(problem, claims[0].plan, 0, lambda: None).subtotal
    finish_bundle(client.context, [Solved(each, problem, subtotal, [], Cost(0, 0)) for each in claims])
    assert client.refresh(batch)["counts"] == {"queued": 0, "running": 1, "succeeded": 1, "failed": 0, "cancelled": 1}
    assert client.read(f"/v1/jobs/{kept.job_id}")["result"]["count"] == 2


def test_a_job_that_raises_has_no_room_or_is_damaged_fails_alone(client):
    client.settings.max_shard_failures = 1
    batch = client.submit_batch([TINY, RAISING, LIST, TINY, TINY | {"n": 3}])
    client.settings.max_stored_bytes = 1
    client.sql("UPDATE results SET problem_key = 'x' WHERE id = (SELECT result_id FROM jobs WHERE number = 5)")
    while run_bundle(client):
        pass
    assert states(client, batch) == ["succeeded", "failed", "failed", "succeeded", "failed"]


def test_a_slow_job_keeps_neither_those_before_it_nor_those_behind(client, rig, monkeypatch):
    batch = client.submit_batch([TINY, MISJUDGED, TINY, TINY])
    client.sql("UPDATE jobs SET turn_at = number")
    rig.hold()
    with ThreadPoolExecutor() as threads:
        monkeypatch.setattr("worker.bundle.LONGEST_SECONDS", 0.5)
        running = threads.submit(run_bundle, client)
        try:
            until(lambda: states(client, batch)[::2] == ["succeeded", "queued"])
        finally:
            rig.release()
        running.result()
    while run_bundle(client):
        pass
    assert states(client, batch) == ["succeeded"] * 4
    assert client.sql("SELECT DISTINCT attempts, failures FROM shards") == [(1, 0)]
