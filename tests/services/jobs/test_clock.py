import pytest

from services.jobs.maintenance.clock import correct_future_times
from services.jobs.maintenance.sweep import sweep_results
from tests.support.exact import assert_exact
from tests.support.rigged import COUNT, RAISING
from tests.support.tampering import step_clock_back


@pytest.mark.parametrize("seconds", [10, 3600])
def test_a_job_keeps_its_turn(client, seconds):
    job = client.submit(COUNT)
    client.run_shards(2)
    step_clock_back(client.settings, seconds)
    assert client.refresh(job)["progress"]["eta_seconds"] < 10
    correct_future_times(client.context)
    client.work()
    assert_exact(client.read, job)


def test_a_timeout_gains_nothing(client):
    client.submit(COUNT | {"timeout_seconds": 100})
    client.claim()
    step_clock_back(client.settings, 3600)
    correct_future_times(client.context)
    assert client.claim().job.seconds_left <= 100


def test_a_deleted_result_is_still_swept(client):
    client.settings.delete_grace_seconds = 0
    client.delete(client.solve(COUNT)["links"]["self"])
    step_clock_back(client.settings, 3600)
    correct_future_times(client.context)
    sweep_results(client.context)
    assert client.sql("SELECT count(*) FROM results") == [(0,)]


def test_a_backoff_is_not_taken_for_a_step(client):
    client.submit(RAISING)
    client.work()
    client.sql("UPDATE jobs SET turn_at = turn_at + 20")
    before = client.sql("SELECT turn_at FROM jobs")
    correct_future_times(client.context)
    assert client.sql("SELECT turn_at FROM jobs") == before
