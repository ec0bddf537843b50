import pytest

from services.jobs.maintenance import sweep
from services.storage.totals import read_totals
from tests.support.exact import assert_exact
from tests.support.rigged import LIST

SHARED = LIST | {"reuse": True}


def sweep_at_once(client):
    client.settings.delete_grace_seconds = 0
    sweep.sweep_results(client.context, seconds=30)


def stored(client):
    with client.context.database.reading() as connection:
        counted = read_totals(connection).stored_bytes
    assert client.sql("SELECT coalesce(sum(length(data)), 0) FROM chunks") == [(counted,)]
    return counted


def test_the_same_problem_is_reused_however_it_is_written(client):
    first = client.solve({"kind": "queens.count", "n": 8, "fixed": [[0, 0]], "blocked": [[3, 3], [1, 4]]})
    again = client.submit({"kind": "queens.count", "n": 8, "base": 1, "fixed": ["a8"], "blocked": [[2, 5], "d5"]})
    assert (again["state"], again["reused"], again["result"]) == ("succeeded", True, first["result"])
    assert again["spec"] == {"n": 8, "fixed": [[1, 1]], "blocked": [[2, 5], [4, 4]]}


@pytest.mark.parametrize("change", [{"reuse": False}, {"n": 9}, {"unique": True}, {"limit": 5}])
def test_anything_else_is_computed(client, change):
    client.solve(SHARED)
    assert not client.submit(SHARED | change)["reused"]


def test_a_job_that_reuses_a_result_has_the_ledger_of_the_job_that_made_it(client):
    first = client.solve(SHARED)
    client.sql("UPDATE jobs SET plan_version = 77")
    made, reused = (client.get(job["links"]["ledger"]).text for job in (first, client.submit(SHARED)))
    assert made.partition('"kind"')[2] == reused.partition('"kind"')[2]


def test_an_unfinished_result_is_not_reused(client):
    client.submit(SHARED)
    client.run_shards(1)
    assert not client.submit(SHARED)["reused"]


def test_a_shared_result_outlives_the_job_that_made_it(client):
    first, second = client.solve(SHARED), client.submit(SHARED)
    client.delete(first["links"]["self"])
    sweep_at_once(client)
    assert client.get(first["links"]["self"]).status_code == 404
    assert_exact(client.read, second)


def test_the_last_delete_frees_the_result_after_the_grace_period(client, monkeypatch):
    monkeypatch.setattr(sweep, "ROWS_PER_STEP", 3)
    job = client.solve(SHARED)
    client.delete(job["links"]["self"])
    sweep.sweep_results(client.context)
    assert stored(client) == job["result"]["stored_bytes"] > 0
    sweep_at_once(client)
    assert stored(client) == 0
    assert client.sql("SELECT count(*) FROM results") == client.sql("SELECT count(*) FROM shards") == [(0,)]
    assert not client.submit(SHARED)["reused"]


def test_deleted_counts_are_swept_together_but_for_one_that_is_shared(client):
    counts = [{"kind": "queens.count", "n": n} for n in (7, 8, 9)]
    batch = client.submit_batch(counts)
    client.work()
    sharing = client.submit(counts[1])
    client.delete(batch["links"]["self"])
    client.settings.delete_grace_seconds = 0
    sweep.sweep_results(client.context, seconds=0)
    assert client.sql("SELECT count(*) FROM results") == [(1,)]
    assert_exact(client.read, sharing)
