import os
import signal

import pytest

from tests.faults.scene import SLOTS
from tests.support.exact import assert_exact
from tests.support.processes import signal_all
from tests.support.rigged import CRASHING, LIST, RAISING
from tests.support.waiting import until


def test_killing_the_process_that_runs_a_shard(scene):
    scene.reach_midway()
    os.kill(scene.rig.holders()[0], signal.SIGKILL)
    scene.assert_ends_exact()
    assert scene.rescues() >= 1


def test_killing_every_idle_pool_child(cluster):
    assert_exact(cluster.api.get, cluster.api.solve(LIST))
    signal_all(cluster.worker.named("main")[1:], signal.SIGKILL)
    cluster.reach_midway()
    cluster.assert_ends_exact()


def test_killing_a_whole_worker(cluster):
    cluster.reach_midway()
    cluster.worker.kill()
    cluster.cluster.add_worker()
    cluster.assert_ends_exact()
    assert cluster.rescues() >= SLOTS


def test_killing_the_whole_embedded_service(embedded):
    embedded.reach_midway()
    embedded.api.kill()
    embedded.api.start()
    embedded.assert_ends_exact()
    assert embedded.most_attempts() >= 2


@pytest.mark.parametrize("is_deleted", [False, True], ids=["job finished", "job deleted"])
@pytest.mark.settings(delete_grace_seconds=0)
def test_a_worker_frozen_past_its_lease_cannot_finish(cluster, is_deleted):
    api, sleeper = cluster.api, cluster.worker
    until(lambda: api.get("/v1/workers")["workers"])
    signal_all(sleeper.named("beat"), signal.SIGSTOP)  # or it would rescue its own silent shards
    cluster.reach_midway(renewing=False)
    signal_all(sleeper.processes(), signal.SIGSTOP)
    substitute = cluster.cluster.add_worker()
    if is_deleted:
        api.http.delete(f"/v1/batches/{cluster.jobs[0]['batch_id']}").raise_for_status()
        cluster.jobs = [api.submit(LIST)]
    cluster.assert_ends_exact()
    shards = cluster.shards()

    substitute.kill()
    signal_all(sleeper.processes(), signal.SIGCONT)
    until(lambda: sleeper.log.count("shard abandoned") >= SLOTS)
    assert cluster.shards() == shards
    cluster.assert_ends_exact()
    assert_exact(api.get, api.solve(LIST))


@pytest.mark.settings(lease_seconds=600, max_shard_failures=1)
def test_sigterm_hands_work_back_without_a_failure(scene):
    scene.reach_midway()
    assert scene.worker.stop() == 0
    scene.worker.start()
    scene.assert_ends_exact()
    assert (scene.most_attempts(), scene.rescues()) == (2, 0)


@pytest.mark.settings(max_shard_failures=3)
def test_a_shard_that_always_crashes_fails_only_its_own_job(scene):
    scene.rig.hold()
    scene.jobs = [scene.api.submit(LIST)]
    doomed = {"worker_lost": scene.api.submit(CRASHING), "solver_error": scene.api.submit(RAISING)}
    scene.assert_ends_exact()
    for code, job in doomed.items():
        error = scene.api.finish(job)["error"]
        assert error["code"] == code
        assert "failed 3 times" in error["detail"]
    assert_exact(scene.api.get, scene.api.solve(LIST))


@pytest.mark.settings(lease_seconds=600)
def test_a_small_job_passes_busy_slots_and_cancel_frees_them(scene):
    scene.reach_midway()
    assert_exact(scene.api.get, scene.api.solve({"kind": "queens.enumerate", "n": 8}, seconds=30))
    scene.api.http.post(f"/v1/batches/{scene.jobs[0]['batch_id']}/cancel").raise_for_status()
    until(lambda: scene.worker.log.count("shard abandoned") == SLOTS)


def test_a_new_worker_joins_a_running_job_and_signs_off_when_stopped(cluster):
    cluster.reach_midway()
    newcomer = cluster.cluster.add_worker()
    until(lambda: len(cluster.rig.holders()) >= 2 * SLOTS)
    assert [worker["slots"] for worker in cluster.api.get("/v1/workers")["workers"]] == [SLOTS, SLOTS]
    newcomer.stop()
    assert len(cluster.api.get("/v1/workers")["workers"]) == 1
    cluster.assert_ends_exact()
