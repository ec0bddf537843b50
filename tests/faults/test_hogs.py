"""Whatever one key submits, another key's jobs get done, and the limits hold."""

from contextlib import closing

import pytest

from services.jobs.keys import create_key
from services.storage.database import Database
from tests.faults.scene import SLOTS
from tests.support.exact import assert_exact
from tests.support.hogs import ENDLESS, LONG_COUNT, LONG_LIST
from tests.support.rigged import COUNT, LIST, MISJUDGED
from tests.support.waiting import until


def act_as(scene, name):
    with closing(Database(scene.settings)) as database:
        scene.api.http.headers["Authorization"] = f"Bearer {create_key(database, name)}"


def test_another_key_passes_jobs_that_hold_every_slot_and_they_lose_no_work(scene):
    act_as(scene, "hog")
    scene.rig.hold()
    scene.jobs = [scene.api.submit(COUNT) for _ in range(3 * SLOTS)]
    until(lambda: len(scene.rig.holders()) >= 2 * SLOTS, 60)
    hog = scene.api.http.headers["Authorization"]

    act_as(scene, "modest")
    for request in (LIST | {"n": 8}, COUNT | {"n": 16, "method": "backtracking"}):
        assert_exact(scene.api.get, scene.api.solve(request, seconds=30))

    scene.api.http.headers["Authorization"] = hog
    scene.assert_ends_exact()
    assert scene.most_attempts() == 1


@pytest.mark.settings(concurrency=1)
def test_a_priority_holds_against_endless_jobs_and_each_job_says_why_it_waits(scene):
    api = scene.api
    act_as(scene, "owner")
    low = [api.submit(ENDLESS | {"seed": seed, "priority": -10}) for seed in range(6)]
    until(lambda: sum(api.get(job["links"]["self"])["state"] == "running" for job in low) >= 2)
    assert_exact(api.get, api.solve(COUNT | {"priority": 10}, seconds=30))

    high = api.submit(ENDLESS | {"priority": 10})
    until(lambda: [each["job_id"] for each in api.get("/v1/workers")["workers"][0]["running"]] == [high["id"]])
    count = api.submit(COUNT | {"priority": -10})
    until(lambda: api.get("/v1/workers")["workers"][0]["running"][0]["seconds"] > 2)
    latest = [api.get(job["links"]["self"]) for job in (high, count, *low)]
    assert [job["waiting"] and job["waiting"]["reason"] for job in latest] == [None] + ["higher_priority"] * 7
    assert latest[1]["state"] == "queued"
    status = api.get("/v1/status")
    assert (status["workers"], status["slots"], status["busy_slots"], status["jobs"]["succeeded"]) == (1, 1, 1, 1)

    api.http.patch(high["links"]["self"], json={"priority": -10}).raise_for_status()
    api.http.patch(count["links"]["self"], json={"priority": 0}).raise_for_status()
    assert_exact(api.get, api.finish(count))
    assert max(shard["attempts"] for job in (high, *low) for shard in api.get(job["links"]["shards"])["shards"]) == 1

    act_as(scene, "another")
    [running] = until(lambda: api.get("/v1/workers")["workers"][0]["running"])
    assert (running["job_id"], running["shard"], sum(api.get("/v1/status")["jobs"].values())) == (None, None, 0)


def test_a_job_that_is_not_quick_after_all_leaves_the_quick_slot(embedded):
    embedded.reach_midway()
    job = embedded.api.submit(MISJUDGED)
    until(lambda: [shard for shard in embedded.api.get(job["links"]["shards"])["shards"] if shard["attempts"] == 2])
    assert_exact(embedded.api.get, embedded.api.solve(LIST | {"n": 8}, seconds=30))
    embedded.jobs.append(job)
    embedded.assert_ends_exact()


@pytest.mark.settings(max_job_cpu_seconds=1.2, max_job_bytes=10**6)
def test_the_limits_stop_jobs_whose_estimates_were_within_them(embedded):
    for request, setting in ((LONG_COUNT, "CPU_SECONDS"), (ENDLESS, "CPU_SECONDS"), (LONG_LIST, "")):
        job = embedded.api.finish(embedded.api.submit(request))
        assert job["error"]["code"] == "over_budget"
        assert f"BEZZEL_MAX_JOB_{setting}" in job["error"]["detail"]
        assert job["cpu_seconds"] < 3
