import pytest
from hypothesis import given
from hypothesis import strategies as st

from services.jobs.finishing.audit import is_chosen
from services.jobs.job import Queue
from services.jobs.scheduling.workers import Slot, beat
from tests.support.exact import assert_exact
from tests.support.in_process import work_until_idle
from tests.support.rigged import COUNT, SHARDS
from worker.runner import Runner

AUDITED = COUNT | {"audit": 1}


def machine_of(worker):
    """A name such as `box@one:7` is that of a container on the machine `one`."""
    return worker.partition(":")[0].rpartition("@")[2]


@pytest.fixture
def work_as(client, rig):
    """Lets each named worker in turn do all that it may, until none can do more. The one named "liar" lies."""

    def run_all(name):
        rig.lie(by=8 if name == "liar" else 0)
        done_before = client.sql("SELECT sum(attempts) FROM shards")
        work_until_idle(Runner(client.context, Slot(name, Queue.MAIN, machine=machine_of(name))))
        return client.sql("SELECT sum(attempts) FROM shards") != done_before

    def work(*names):
        for name in names:
            beat(client.context.database, name, slots=1, machine=machine_of(name))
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


@pytest.mark.parametrize(
    ("workers", "confirmed"),
    [(["one:1", "one:2"], 0), (["box@one:1", "other box@one:1"], 0), (["one:1", "one:2", "two:1"], SHARDS)],
)
def test_an_audit_prefers_another_host_and_says_how_often_it_had_one(client, work_as, workers, confirmed):
    job = client.submit(AUDITED)
    work_as(*workers)
    result = client.refresh(job)["result"]
    assert (result["audited"], result["audited_on_other_host"]) == (SHARDS, confirmed)
    assert all(len(set(runs)) == 2 for runs in runs_of(client, job))


@pytest.mark.parametrize("worker", ["test", "its successor"])
def test_a_wrong_subtotal_with_a_valid_checksum_is_found_and_replaced(client, rig, work_as, worker):
    job = client.submit(COUNT)
    for error in (0, 0, 1, *[0] * (SHARDS - 3)):
        rig.lie(by=error)
        client.run_shards(1)
    assert "The totals are inconsistent" in client.refresh(job)["progress"]["note"]
    work_as(worker)
    assert_exact(client.read, job)
    assert "replaced" in client.refresh(job)["progress"]["note"]
    assert client.sql("SELECT DISTINCT failures FROM shards") == [(0,)]


def test_totals_that_no_audit_mends_fail_the_job_and_a_resume_audits_them_again(client, rig, work_as):
    job = client.submit(COUNT)
    rig.lie(by=1, only_shard=3)
    client.work()
    assert client.refresh(job)["error"]["detail"].startswith("The totals are inconsistent")
    client.act(job, "resume")
    work_as("sound")
    assert_exact(client.read, job)
