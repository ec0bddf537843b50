"""Each race is run many times, with the contenders let go together."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.faults.scene import SLOTS
from tests.support.exact import assert_exact
from tests.support.rigged import FIRST_HELD_SHARD, LIST, SHARDS
from tests.support.waiting import until

DELAYS = [0, 0.01, 0.02, 0.03, 0.05]

pytestmark = pytest.mark.settings(concurrency=SHARDS - FIRST_HELD_SHARD, lease_seconds=600, delete_grace_seconds=0)


def hold_last_shards(scene):
    scene.rig.hold()
    scene.jobs = [scene.api.submit(LIST)]
    until(lambda: len(scene.rig.holders()) == SHARDS - FIRST_HELD_SHARD, 120)
    return scene.jobs[0]["links"]["self"]


def assert_nothing_went_wrong(scene):
    assert '"level": "error"' not in scene.api.log + scene.worker.log


def test_last_shards_finishing_together_and_racing_a_cancel_or_a_delete(scene):
    http = scene.api.http
    for delay in DELAYS:
        hold_last_shards(scene)
        scene.assert_ends_exact()

        path = hold_last_shards(scene)
        scene.rig.release()
        time.sleep(delay)
        if http.post(f"{path}/cancel").status_code == 200:
            http.post(f"{path}/resume").raise_for_status()
        scene.assert_ends_exact()

        path = hold_last_shards(scene)
        scene.rig.release()
        time.sleep(delay)
        assert http.delete(path).status_code == 204
        assert http.get(path).status_code == 404
    for job in scene.api.get("/v1/jobs")["jobs"]:
        http.delete(job["links"]["self"])
    until(lambda: "bezzel_stored_bytes 0.0" in http.get("/metrics").text)
    assert_nothing_went_wrong(scene)


def test_delete_and_its_sweep_racing_a_reuse(scene):
    api, shared = scene.api, LIST | {"reuse": True}
    job = api.solve(shared)
    with ThreadPoolExecutor(SLOTS) as threads:
        for _ in range(20):
            deleting = threads.submit(api.http.delete, job["links"]["self"])
            job = threads.submit(api.solve, shared).result()
            assert deleting.result().status_code == 204
            time.sleep(0.05)  # now and then, a sweep comes in between
            assert_exact(api.get, job)
    assert_nothing_went_wrong(scene)


def test_one_idempotency_key_sent_many_times_at_once_makes_one_job(scene):
    def submit(key):
        return scene.api.http.post("/v1/jobs", json={"kind": "queens.count", "n": 8}, headers={"Idempotency-Key": key})

    with ThreadPoolExecutor(8) as threads:
        replies = list(threads.map(submit, sorted("abcde" * 8)))
    assert len({reply.json()["id"] for reply in replies}) == len(scene.api.get("/v1/jobs")["jobs"]) == 5
