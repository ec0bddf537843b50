import pickle
import uuid
from itertools import islice

import numpy as np
import pytest

from bezzel import ApiError, BezzelError, Client, JobFailed, WaitExpired
from tests.flaky_proxy import FlakyProxy, reply_with

FOUR = [[1, 3, 0, 2], [2, 0, 3, 1]]


def test_a_job_runs_to_its_result(client):
    job = client.run("queens.count", n=8, label="eight")
    assert (job.state, job.label, job.result["count"], job.result["unique"]) == ("succeeded", "eight", 92, 12)
    assert job.created_at <= job.finished_at
    assert client.job(job.id) == job


def test_numpy_values_are_sent_as_plain_ones(client):
    job = client.run("queens.enumerate", n=np.int64(4), fixed=np.array([[0, 1]]), blocked={(0, 0)})
    assert list(client.solutions(job)) == FOUR[:1]


def test_a_refusal_carries_its_code_and_fields(client):
    with pytest.raises(ApiError) as refused:
        client.submit("queens.count", n=0)
    error = pickle.loads(pickle.dumps(refused.value))
    assert (error.code, error.status, error.errors[0]["pointer"]) == ("invalid_request", 422, "/n")
    assert str(error) == error.problem["detail"]


def test_a_wait_that_expires_raises_and_reports_progress(client, long_job):
    seen = []
    with pytest.raises(WaitExpired) as expired:
        client.wait(long_job, timeout=0.7, on_progress=seen.append)
    assert isinstance(expired.value, TimeoutError)
    assert expired.value.latest == seen[-1]
    assert not client.job(long_job).done


def test_an_unfinished_job_never_looks_like_one_with_no_solution(client, long_job):
    with pytest.raises(ApiError, match="wait"):
        _ = long_job.result
    client.cancel(long_job)
    with pytest.raises(JobFailed) as failed:
        client.wait(long_job.id)
    assert failed.value.code == "cancelled"
    with pytest.raises(JobFailed):
        _ = failed.value.job.result


def test_a_job_out_of_time_fails_and_can_be_resumed(client):
    with pytest.raises(JobFailed) as failed:
        client.run("queens.count", n=21, timeout_seconds=0.01)
    assert failed.value.code == "timeout"
    client.resume(failed.value.job, timeout_seconds=1000)
    resumed = client.job(failed.value.job)
    client.delete(resumed)
    assert (resumed.done, resumed.json["timeout_seconds"]) == (False, 1000)


def test_a_batch_keeps_its_order(client):
    batch = client.wait(client.submit_batch({"kind": "queens.count", "n": n} for n in (6, 4, 5)))
    assert batch.counts["succeeded"] == 3
    assert [job.result["count"] for job in client.batch_jobs(batch)] == [4, 2, 10]
    client.delete(batch)
    with pytest.raises(ApiError) as gone:
        client.batch(batch.id)
    assert gone.value.code == "not_found"


def test_jobs_are_listed_across_pages_by_a_label_that_stays_text(client, monkeypatch):
    monkeypatch.setattr("bezzel.client.managing.PAGE_JOBS", 2)
    label = f"a&limit=1 #+%{uuid.uuid4()}"
    batch = client.submit_batch([{"kind": "queens.count", "n": 4, "label": label}] * 5)
    assert [job.id for job in client.jobs(label=label)] == batch.job_ids[::-1]
    assert len(list(client.jobs(label=label, limit=3))) == 3
    assert not list(client.jobs(label=f"{label}\udcff"))


@pytest.mark.parametrize("job_id", ["", ".", "..", "../workers", "a?wait=1", "a#b"])
def test_an_id_stays_an_id(client, job_id):
    with pytest.raises(ApiError) as missing:
        client.job(job_id)
    assert missing.value.code == "not_found"


def test_solutions_are_read_only_as_they_are_needed(client, proxy, monkeypatch):
    monkeypatch.setattr("bezzel.client.results.PAGE_NUMBERS", 80)
    job = client.run("queens.enumerate", n=8)
    whole = client.solutions_array(job)
    proxy.misbehave(only="/solutions")
    assert list(islice(client.solutions(job), 15)) == whole[:15].tolist()
    assert len(proxy.seen) == 2
    assert list(client.solutions(job.id)) == whole.tolist()
    assert list(client.solutions(job, offset=7, limit=25, base=1)) == (whole[7:32] + 1).tolist()
    assert list(client.solutions(job, limit=0)) == []


def test_lists_and_boards_come_as_arrays(client):
    assert client.solutions_array(client.run("queens.enumerate", n=4)).tolist() == FOUR
    assert client.solutions_array(client.run("queens.enumerate", n=3)).shape == (0, 3)
    tiled = client.run("tiling.solve", size=4, missing=(0, 1))
    assert client.board_array(tiled).tolist() == [[2, 0, 3, 3], [2, 2, 1, 3], [4, 1, 1, 5], [4, 4, 5, 5]]
    assert client.board_array(tiled, top=2, width=2).tolist() == [[4, 1], [4, 4]]
    assert client.check_tiling(client.board_array(tiled))["valid"]


def test_a_solution_comes_with_its_class(client):
    record = client.solution(client.run("queens.enumerate", n=4), 1)
    assert (record["solution"], record["representative"]) == (FOUR[1], FOUR[0])
    assert client.check_queens(record["solution"])["class_size"] == record["class_size"] == 2


def test_the_address_and_key_come_from_the_environment(proxy, monkeypatch):
    monkeypatch.setenv("BEZZEL_URL", f"{proxy.url}/")
    monkeypatch.setenv("BEZZEL_API_KEY", "bzl_wrong\r\n")
    with Client() as client, pytest.raises(ApiError) as refused:
        client.estimate("queens.count", n=8)
    assert refused.value.code == "unauthorized"
    assert proxy.seen[0].headers["Authorization"] == "Bearer bzl_wrong"


def test_loopback_is_not_sent_through_a_company_proxy(service, monkeypatch):
    with FlakyProxy(service.url) as company:
        company.misbehave(reply_with(403))
        monkeypatch.setenv("http_proxy", company.url)
        monkeypatch.setenv("no_proxy", "")
        with Client(service.url, api_key="") as client:
            assert client.estimate("queens.count", n=8)["within_budget"]


@pytest.mark.parametrize("url", ["localhost", "ftp://localhost", "http://", "http://localhost:65536"])
def test_a_malformed_address_is_named(url):
    with pytest.raises(BezzelError, match="http://"):
        Client(url)
