import time

import pytest

from services.jobs.job import Queue
from services.kinds.registry import KINDS
from tests.support.exact import assert_exact
from tests.support.rigged import COUNT, LIST, RAISING, SHARDS

TINY = {"kind": "queens.count", "n": 8}


def test_a_job_is_queued_then_runs_then_succeeds(client):
    job = client.submit(LIST | {"label": "mine"})
    assert (job["state"], job["done"], job["label"], job["started_at"]) == ("queued", False, "mine", None)
    untouched = {"fraction": 0, "shards_done": 0, "shards_total": SHARDS, "eta_seconds": None, "note": None}
    assert job["progress"] == untouched
    assert client.get(f"/v1/jobs/{job['id']}/solutions").json["code"] == "not_ready"

    client.run_shards(2)
    job = client.refresh(job)
    assert (job["state"], job["result"], job["progress"]["fraction"]) == ("running", None, 2 / SHARDS)

    client.work()
    job = client.refresh(job)
    assert job["created_at"] <= job["started_at"] <= job["finished_at"]
    assert job["done"]
    assert_exact(client.read, job)


def test_shards_may_finish_in_any_order(client):
    job = client.submit(LIST)
    claims = [client.claim() for _ in range(SHARDS)]
    assert client.claim() is None
    for claim in reversed(claims):
        client.run(claim)
    assert_exact(client.read, job)


def test_a_limit_keeps_the_first_solutions_whichever_shard_finishes_first(client):
    everything = client.read(f"/v1/jobs/{client.solve(LIST)['id']}/solutions", limit=200)["solutions"]
    job = client.submit(LIST | {"limit": 200})
    while claims := [claim for queue in [*Queue] * 3 if (claim := client.claim(queue))]:
        for claim in reversed(claims):
            client.run(claim)
    result = client.refresh(job)["result"]
    assert (result["count"], result["complete"]) == (200, False)
    assert client.read(f"/v1/jobs/{job['id']}/solutions", limit=2000)["solutions"] == everything


def test_the_shards_can_be_audited(client):
    job = client.solve(COUNT)
    first = client.read(job["links"]["shards"], limit=5)
    rest = client.read(first["next"])
    shards = first["shards"] + rest["shards"]
    assert rest["next"] is None
    assert [shard["range"][0] for shard in shards] == [0, *(shard["range"][1] for shard in shards[:-1])]
    assert sum(shard["subtotal"]["count"] for shard in shards) == job["result"]["count"]
    assert {(shard["attempts"], shard["worker"]) for shard in shards} == {(1, "test")}


def test_the_eta_follows_the_pace(client):
    job = client.submit(COUNT)
    client.run_shards(2)
    client.sql("UPDATE jobs SET pace = 100")
    assert client.refresh(job)["progress"]["eta_seconds"] == pytest.approx(100 * (SHARDS - 2), abs=10)


def test_resume_continues_from_the_finished_shards(client):
    job = client.submit(LIST)
    client.run_shards(3)
    running = client.claim()
    assert client.act(job, "cancel")["state"] == client.act(job, "cancel")["state"] == "cancelled"
    client.run(running)
    assert client.claim() is None

    assert client.act(job, "resume")["progress"]["shards_done"] == 3
    client.work()
    assert [shard["attempts"] for shard in client.read(job["links"]["shards"])["shards"]] == [1, 1, 1, 2, 1, 1, 1, 1]
    assert_exact(client.read, job)


def test_only_a_stopped_job_resumes_and_a_succeeded_one_cannot_be_cancelled(client):
    path = client.submit(TINY)["links"]["self"]
    assert client.post(f"{path}/resume").json["code"] == "wrong_state"
    client.work()
    assert client.post(f"{path}/resume").json["code"] == client.post(f"{path}/cancel").json["code"] == "wrong_state"


def test_a_timeout_fails_the_job_and_a_longer_one_finishes_it(client, rig):
    rig.hold()
    job = client.submit(COUNT | {"timeout_seconds": 0.2})
    client.work()
    assert client.refresh(job)["error"]["code"] == "timeout"
    rig.release()
    assert client.act(job, "resume", timeout_seconds=600)["error"] is None
    client.work()
    assert_exact(client.read, job)


def test_time_spent_queued_is_not_running_time(client):
    client.solve(COUNT)  # loads the kernels
    job = client.submit(COUNT | {"timeout_seconds": 1})
    client.run_shards(1)
    time.sleep(1.1)
    client.work()
    assert_exact(client.read, job)


def test_a_shard_that_keeps_raising_fails_its_job_with_the_cause(client):
    client.settings.max_shard_failures = 2
    doomed, other = client.submit(RAISING), client.submit(TINY)
    client.work()
    error = client.refresh(doomed)["error"]
    assert error["code"] == "solver_error"
    assert "failed 2 times" in error["detail"]
    assert "ZeroDivisionError" in error["detail"]
    assert_exact(client.read, other)


def test_a_shard_that_failed_twice_waits_before_its_next_try(client):
    client.submit(RAISING)
    client.work()
    assert client.sql("SELECT failures, state FROM shards") == [(2, "pending")]


def test_the_quota_fails_the_job_that_passes_it_and_resume_finishes_it(client):
    job = client.submit(LIST)
    client.run_shards(2)
    client.settings.max_stored_bytes = client.sql("SELECT sum(length(data)) FROM chunks")[0][0] + 1
    counted = client.submit(COUNT)
    client.work()
    error = client.refresh(job)["error"]
    assert error["code"] == "storage_full"
    assert "BEZZEL_MAX_STORED_BYTES" in error["detail"]
    assert_exact(client.read, counted)

    client.settings.max_stored_bytes = 10**9
    client.act(job, "resume")
    client.work()
    assert_exact(client.read, job)


def test_a_job_planned_by_an_older_release_is_planned_again(client, monkeypatch):
    job = client.submit(LIST)
    client.run_shards(2)
    stale = client.claim()
    monkeypatch.setattr(type(KINDS[LIST["kind"]]), "plan_version", stale.kind.plan_version + 1)
    client.run_shards(1)
    client.run(stale)
    assert client.refresh(job)["progress"]["shards_done"] == 1
    client.work()
    assert_exact(client.read, job)


def test_a_job_planned_by_a_newer_release_is_left_for_its_workers(client):
    job = client.submit(COUNT)
    client.sql("UPDATE jobs SET plan_version = plan_version + 1")
    assert client.claim() is None
    assert client.refresh(job)["state"] == "queued"


def test_a_job_that_cannot_be_planned_again_fails_and_blocks_no_other(client, monkeypatch):
    doomed, other = client.submit(LIST), client.submit(COUNT)
    kind = type(KINDS[LIST["kind"]])
    monkeypatch.setattr(kind, "plan_version", kind.plan_version + 1)
    monkeypatch.setattr(kind, "plan", lambda *_: 1 / 0)
    client.work()
    assert "ZeroDivisionError" in client.refresh(doomed)["error"]["detail"]
    assert_exact(client.read, other)
