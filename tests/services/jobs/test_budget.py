import tracemalloc
from dataclasses import replace

import pytest

from services.jobs.job import Queue
from services.results import solution_list
from tests.support.exact import assert_exact
from tests.support.hogs import ENDLESS, LONG_COUNT, LONG_LIST
from tests.support.rigged import COUNT, LIST
from worker import shard_run

ONE_SHARD = {"kind": "queens.enumerate", "n": 9}


@pytest.fixture
def small_instalments(monkeypatch):
    monkeypatch.setattr(solution_list, "CHUNK_SOLUTIONS", 16)
    monkeypatch.setattr(shard_run, "INSTALMENT_BYTES", 100)


def assert_resumes_once_raised(client, job, limit):
    error = client.refresh(job)["error"]
    assert error["code"] == "over_budget"
    assert f"BEZZEL_{limit.upper()}" in error["detail"]
    client.act(job, "resume")
    client.work()
    assert client.refresh(job)["error"]["code"] == "over_budget"
    setattr(client.settings, limit, 10**9)
    client.act(job, "resume")
    client.work()
    assert_exact(client.read, job)


@pytest.mark.parametrize("hog", [LONG_COUNT, LONG_LIST], ids=["count", "list"])
def test_a_sample_that_dies_out_is_unknown_and_not_quick(client, hog):
    assert client.post("/v1/estimates", json=hog).json["solutions"] is None
    assert client.submit(hog)["progress"]["shards_total"] > 1
    assert client.claim(Queue.QUICK) is None


def test_finished_shards_count_towards_the_cpu_limit(client):
    job = client.submit(COUNT)
    client.run_shards(2)
    client.settings.max_job_cpu_seconds = 1e-9
    client.work()
    assert client.refresh(job)["progress"]["shards_done"] == 2
    assert_resumes_once_raised(client, job, "max_job_cpu_seconds")


@pytest.mark.parametrize("each_database", ["sqlite"], indirect=True)
def test_a_shard_in_a_process_of_its_own_counts_too(client):
    job = client.submit(ENDLESS)
    client.settings.max_job_cpu_seconds = 0.1
    claim = client.claim()
    client.run(replace(claim, shard=claim.shard._replace(failures=1)))
    assert client.refresh(job)["error"]["code"] == "over_budget"


def test_finished_shards_count_towards_the_byte_limit(client):
    job = client.submit(LIST)
    client.run_shards(2)
    [(client.settings.max_job_bytes,)] = client.sql("SELECT sum(length(data)) FROM chunks")
    client.work()
    assert_resumes_once_raised(client, job, "max_job_bytes")


@pytest.mark.usefixtures("small_instalments")
def test_a_shard_stores_chunks_as_it_goes_and_its_next_attempt_replaces_them(client):
    job = client.submit(ONE_SHARD)
    client.settings.max_job_bytes = 300
    client.work()
    assert client.refresh(job)["progress"]["shards_done"] == 0
    assert 100 <= client.sql("SELECT sum(length(data)) FROM chunks")[0][0] <= 300
    assert_resumes_once_raised(client, job, "max_job_bytes")
    size = client.sql("SELECT sum(length(data)) FROM chunks")
    assert client.sql("SELECT stored_bytes FROM jobs") == client.sql("SELECT sum(stored_bytes) FROM totals") == size


@pytest.mark.parametrize("each_database", ["sqlite"], indirect=True)
@pytest.mark.parametrize("failures", [0, 1], ids=["in the slot", "isolated"])
def test_a_dynamic_count_fails_before_it_passes_its_memory_limit(client, failures):
    client.solve({"kind": "queens.count", "n": 8, "method": "dynamic"})  # loading the kernels takes memory too
    client.settings.max_dynamic_bytes = 10**6
    job, claim = client.submit(LONG_COUNT | {"method": "dynamic"}), client.claim(Queue.QUICK) or client.claim()
    tracemalloc.start()
    try:
        client.run(replace(claim, shard=claim.shard._replace(failures=failures)))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    error = client.refresh(job)["error"]
    assert (error["code"], "BEZZEL_MAX_DYNAMIC_BYTES" in error["detail"]) == ("over_budget", True)
    assert peak < 5 * 10**6  # this counts the reserved pages that are never written, and so take no memory
