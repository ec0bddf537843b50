"""Approximate counts and samples, as jobs."""

import io
import json
from decimal import Decimal

import numpy as np
import pytest

from services.kinds.in_memory import solve_in_memory
from services.kinds.queens import approximate
from tests.uniformity import by_job

APPROXIMATE = {"kind": "queens.approximate", "n": 12, "relative_error": 0.05}


@pytest.fixture
def database_url(each_database):
    return each_database


def test_an_estimate_never_passes_for_an_exact_count(client):
    estimate = client.solve(APPROXIMATE)
    assert estimate["result"] == solve_in_memory(approximate.KIND, APPROXIMATE).result
    assert "count" not in estimate["result"]
    assert estimate["headline"].startswith("About 1.4")
    assert estimate["headline"].endswith("%")
    assert '"count"' not in client.get(estimate["links"]["ledger"]).text
    exact = client.submit({"kind": "queens.count", "n": 12})
    assert exact["state"] == "queued"


def test_a_cancelled_estimate_resumes_to_the_same_answer_which_its_ledger_adds_up_to(client):
    request = {"kind": "queens.approximate", "n": 12, "relative_error": 0.009}
    job = client.submit(request)
    client.run_shards(1)
    cancelled = client.act(job, "cancel")
    assert cancelled["result"] is None
    assert 0 < cancelled["progress"]["shards_done"] < cancelled["progress"]["shards_total"]
    client.act(job, "resume")
    client.work()
    result = client.refresh(job)["result"]
    assert result == solve_in_memory(approximate.KIND, request).result

    _, *shards = map(json.loads, client.get(job["links"]["ledger"]).text.splitlines())
    assert sum(shard["subtotal"]["runs"] for shard in shards) == result["runs"]
    mean = sum(Decimal(shard["subtotal"]["sum"]) for shard in shards) / result["runs"]
    assert float(mean.log10()) == pytest.approx(result["log10_count"], rel=1e-12)


def test_a_cancelled_sample_resumes_to_the_same_list(client):
    job = client.submit({"kind": "queens.sample", "n": 8, "count": 1000})
    client.run_shards(1)
    client.act(job, "cancel")
    client.act(job, "resume")
    client.work()
    download = client.get(client.refresh(job)["links"]["npy"]).data
    assert np.array_equal(np.load(io.BytesIO(download)), by_job(8, 1000))


def test_a_sample_is_read_as_any_list_is_but_not_by_prefix(client):
    job = client.solve({"kind": "queens.sample", "n": 300, "count": 3, "base": 1})
    solutions = client.read(job["links"]["solutions"])["solutions"]
    assert [sorted(solution) for solution in solutions] == [list(range(1, 301))] * 3
    assert np.load(io.BytesIO(client.get(job["links"]["npy"]).data)).tolist() == solutions
    for link in job["links"].values():
        assert client.get(link).status_code == 200, link
    refused = client.get(job["links"]["solutions"] + "?prefix=1")
    assert refused.status_code == 422
    assert "sorted" in refused.json["detail"]


def test_a_count_or_list_past_a_limit_points_to_the_kind_that_can_help(client):
    def refusal(kind, n, **fields):
        return client.post("/v1/jobs", json={"kind": kind, "n": n, **fields}).json

    assert refusal("queens.count", 28)["code"] == "over_budget"
    assert "queens.approximate" in refusal("queens.count", 28)["detail"]
    assert "queens.approximate" in refusal("queens.count", 50)["detail"]
    assert "queens.sample" in refusal("queens.enumerate", 25)["detail"]
    assert "queens.approximate" not in refusal("queens.count", 50, blocked=[[0, 0]])["detail"]
    assert "queens.approximate" not in refusal("queens.count", 8, part=0)["detail"]
    assert refusal("queens.approximate", 1000, relative_error=1e-6)["code"] == "over_budget"
    assert refusal("queens.sample", 10_000, count=10**15)["code"] == "over_budget"
