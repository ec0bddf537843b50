import pytest
from hypothesis import given
from hypothesis import strategies as st

from services.jobs.finishing.audit import is_chosen
from services.jobs.job import Queue
from services.jobs.scheduling.claim import Slot
from services.jobs.scheduling.workers import beat
from tests.support.exact import assert_exact
from tests.support.rigged import COUNT, SHARDS
from worker.runner import Runner

AUDITED = COUNT | {"audit": 1}


@pytest.fixture
def work_as(client, rig):
    """Lets each named worker in turn do all that it may, until none can do more. The one named "liar" lies."""

    def run_all(name):
        rig.lie(by=8 if name == "liar" else 0)
        runner = Runner(client.context, Slot(name, Queue.MAIN))
        return sum(iter(lambda: runner.run_next(Queue.MAIN), False))

    def work(*names):
        for name in names:
            beat(client.context.database, name, slots=1)
        while sum(map(run_all, names)):
            pass

    return work


def runs_of(client, job):
    shards = client.read(job["links"]["shards"])["shards"]
    return [[run["worker"] for run in shard["runs"] or []] for shard in shards]


@given(st.text("0123456789abcdef"), st.integers(1, 300), st.integers(0, 100))
def test_the_share_is_exact_and_rounded_up(result_id, shards, percent):
    chosen = sum(is_chosen(result_id, shard, shards, percent / 100) for shard in range(shards))
    assert chosen == -(-percent * shards // 100)


def test_a_lone_worker_audits_itself(client):
    job = client.solve(COUNT | {"audit": 0.25})
    assert (job["spec"]["audit"], job["result"]["audited"]) == (0.25, SHARDS // 4)
    assert sorted(map(len, runs_of(client, job))) == [0] * 6 + [2] * 2
    assert_exact(client.read, job)


def test_a_job_that_awaits_another_worker_holds_up_no_other_job(client):
    beat(client.context.database, "elsewhere", slots=1)
    waiting, other = client.submit(AUDITED), client.submit(COUNT)
    client.work()
    assert runs_of(client, waiting) == [["test"]] * SHARDS
    assert_exact(client.read, other)


def test_a_liar_that_is_caught_once_has_all_its_shards_audited(client, work_as):
    job = client.submit(COUNT | {"audit": 0.1})
    work_as("liar", "second", "third")
    assert [sorted(runs) for runs in runs_of(client, job)] == [["liar", "second", "third"]] * SHARDS
    assert_exact(client.read, job)
    assert f"bezzel_audit_disagreements_total {SHARDS}.0" in client.get("/metrics").text


def test_a_liar_cannot_win_by_repeating_itself(client, work_as):
    job = client.submit(AUDITED)
    work_as("liar", "second")
    assert "on liar and second disagree" in client.refresh(job)["error"]["detail"]
    client.act(job, "resume")
    work_as("third", "liar", "second")
    assert_exact(client.read, job)


def test_an_audit_reuses_only_a_result_that_was_audited_as_thoroughly(client):
    def is_reused(audit):
        return client.solve(COUNT | {"reuse": True, "audit": audit})["reused"]

    assert "audited" not in client.solve(COUNT)["result"]
    assert [is_reused(audit) for audit in (0.5, 0.5, 0.25, 1, 0)] == [False, True, True, False, True]


def test_an_audit_counts_in_the_estimate(client):
    plain, audited = (client.post("/v1/estimates", json=request).json["cpu_seconds"] for request in (COUNT, AUDITED))
    assert audited == pytest.approx(2 * plain, rel=0.01)
