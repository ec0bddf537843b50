"""Who goes next, through a slot's real loop and real databases, on a virtual clock."""

from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from services.jobs.control import cancel_jobs, one_job, resume_jobs
from services.jobs.job import Queue
from services.jobs.scheduling.workers import beat
from tests.support.rigged import COUNT
from tests.support.virtual_time import FOR_EVER, TICK, Simulation
from worker.paused import MOST_PAUSED
from worker.runner import Runner

SHORT_SHARDS = {"seconds": 4 * TICK, "shards": 10_000}
only_sqlite = pytest.mark.parametrize("each_database", ["sqlite"], indirect=True)


@pytest.fixture
def slot(client, monkeypatch):
    return Simulation(client, monkeypatch)


def test_the_quick_queue_holds_only_tiny_jobs(client):
    client.submit(COUNT)
    assert client.claim(Queue.QUICK) is None
    tiny = client.submit({"kind": "queens.count", "n": 8})
    assert client.claim(Queue.QUICK).lease.job_id == tiny["id"]


def test_a_higher_priority_pauses_lower_ones_at_once_and_they_lose_nothing(slot):
    for number in range(6):
        slot.submit(f"low {number}", seconds=3, priority=-10)
    slot.run_for(4.5)
    slot.submit("urgent", seconds=2, priority=10)
    assert slot.run_for(2) == {"urgent": 2}
    slot.run_for(100)
    assert Counter(slot.ticks) == {"urgent": 2 / TICK} | {f"low {number}": 3 / TICK for number in range(6)}
    assert slot.client.sql("SELECT DISTINCT state FROM jobs") == [("succeeded",)]


def test_a_lower_priority_waits_and_says_so_until_its_priority_is_raised(slot):
    beat(slot.context.database, "test", slots=1)
    slot.submit("high", priority=5)
    slot.submit("low", seconds=1, priority=-10)
    assert slot.run_for(5).keys() == {"high"}
    assert [slot.job(name).waiting_reason for name in ("high", "low")] == [None, "higher_priority"]
    slot.client.sql("UPDATE jobs SET priority = 10 WHERE priority = -10")
    assert slot.run_for(0.5).keys() == {"low"}
    assert [slot.job(name).waiting_reason for name in ("high", "low")] == ["higher_priority", None]
    slot.client.sql("UPDATE jobs SET priority = 0 WHERE priority = 10")
    assert slot.run_for(2).keys() == {"high"}
    assert slot.attempts_and_failures("high") == slot.attempts_and_failures("low") == (1, 0)


@only_sqlite
@pytest.mark.parametrize("head_start", [2, 30])
def test_a_newcomer_waits_for_one_turn_however_many_keys_hog(slot, head_start):
    for key in range(25):
        for number in range(2):
            slot.submit(f"hog {key} {number}", key=f"hog {key}", priority=10)
    slot.run_for(head_start)
    slot.submit("modest", seconds=2 * TICK, shards=4, key="modest", priority=-10)
    slot.run_for(2)
    assert slot.job("modest").state == "succeeded"
    assert len(slot.runner.held) <= MOST_PAUSED + 1


def test_keys_get_equal_time_and_so_do_the_groups_of_one(slot):
    slot.submit("endless", key="a", priority=10)
    slot.submit("lone", key="b", **SHORT_SHARDS)
    slot.submit_batch({"first of many": SHORT_SHARDS, "second of many": SHORT_SHARDS}, key="b")
    slot.submit_batch({"begun": {"seconds": FOR_EVER}, "never begun": {"seconds": FOR_EVER}}, key="b")
    got = slot.run_for(36)
    assert got.pop("begun", 0) + got.pop("never begun", 0) == pytest.approx(6, abs=1.5)
    assert got == pytest.approx({"endless": 18, "lone": 6, "first of many": 3, "second of many": 3}, abs=2)
    assert slot.client.sql("SELECT count(*) FROM jobs WHERE state = 'queued'") == [(1,)]


@only_sqlite
def test_a_long_shard_finishes_while_others_arrive_faster_than_the_slot_can_hold_them(slot):
    slot.client.settings.max_paused_bytes = 100
    slot.submit("long", seconds=5, memory=1000)
    slot.run_for(1.5)
    for number in range(60):
        slot.submit(f"lone {number}", memory=40)
        slot.submit_batch({f"batch {number}": {"seconds": 1}})
        slot.run_for(1.5)
        assert slot.memory <= 1000 + 100 + 40
        if slot.job("long").state == "succeeded":
            break
    assert slot.job("long").state == "succeeded"
    assert slot.attempts_and_failures("long") == (1, 0)
    assert slot.client.sql("SELECT DISTINCT failures FROM shards") == [(0,)]


@only_sqlite
def test_a_full_slot_hands_back_what_loses_least_and_does_not_take_it_again(slot, monkeypatch):
    monkeypatch.setattr("worker.paused.MOST_PAUSED", 2)
    for number in range(8):
        slot.submit(f"job {number}", seconds=10, timeout_seconds=10.5)
    slot.run_for(200)
    assert slot.client.sql("SELECT DISTINCT state FROM jobs") == [("succeeded",)]
    assert slot.now < 1.3 * 8 * 10  # each ending lets the others try once more


@only_sqlite
def test_one_key_cannot_crowd_out_the_paused_shard_of_another(slot, monkeypatch):
    monkeypatch.setattr("worker.paused.MOST_PAUSED", 3)
    for number in range(8):
        slot.submit(f"hog {number}")
    slot.run_for(20)
    slot.submit("modest", seconds=4, key="b")
    slot.run_for(10)
    assert (slot.job("modest").state, slot.attempts_and_failures("modest")) == ("succeeded", (1, 0))


@only_sqlite
@pytest.mark.parametrize("memory", [0, 1000], ids=["by number", "by bytes"])
def test_a_full_slot_keeps_an_urgent_shard_before_longer_ones_of_its_key(slot, monkeypatch, memory):
    monkeypatch.setattr("worker.paused.MOST_PAUSED", 16 if memory else 2)
    slot.client.settings.max_paused_bytes = 100
    for number in range(3):
        slot.submit(f"low {number}", priority=-10)
    slot.run_for(15)
    slot.submit("other", key="b")
    slot.submit("urgent", seconds=5, priority=10, memory=memory)
    slot.run_for(15)
    assert (slot.job("urgent").state, slot.attempts_and_failures("urgent")) == ("succeeded", (1, 0))


@only_sqlite
def test_a_full_slot_lets_in_a_resumed_job_and_one_whose_priority_is_raised(slot, monkeypatch):
    monkeypatch.setattr("worker.paused.MOST_PAUSED", 2)
    slot.submit("resumed", seconds=0.5)
    slot.runner.step(Queue.MAIN)
    cancel_jobs(slot.context, one_job(slot.job("resumed").id))
    for number in range(5):
        slot.submit_batch({f"hog {number}": {"seconds": FOR_EVER}})
    slot.run_for(20)
    resume_jobs(slot.context, "a", one_job(slot.job("resumed").id))
    got = slot.run_for(10)
    assert slot.job("resumed").state == "succeeded"
    evicted = next(name for number in range(5) if not got[name := f"hog {number}"])
    slot.client.sql(f"UPDATE jobs SET priority = 1 WHERE id = '{slot.job(evicted).id}'")
    assert slot.run_for(5)[evicted] >= 4


def test_a_priority_holds_across_slots(slot):
    other = Runner(slot.context, slot.runner.slot._replace(thread=2))
    slot.submit("first", seconds=4, priority=10)
    other.step(Queue.MAIN)
    for name, priority in (("urgent", 10), ("as urgent", 10), ("low", -10)):
        slot.submit(name, priority=priority)
    slot.run_for(3)
    for _ in range(80):
        beat(slot.context.database, "test", slots=2)
        slot.runner.step(Queue.MAIN)
        other.step(Queue.MAIN)
    assert set(slot.ticks[-100:]) == {"urgent", "as urgent"}


@only_sqlite
def test_a_job_with_a_damaged_plan_fails_and_holds_up_no_other(slot):
    slot.submit("damaged", seconds=1)
    slot.client.sql("""UPDATE jobs SET plan = '{"shard": 1}'""")
    slot.submit("sound", seconds=1)
    slot.run_for(5)
    assert (slot.job("damaged").error_code, slot.job("sound").state) == ("damaged_result", "succeeded")


def test_the_clocks_of_a_paused_shard_stop_and_its_lease_is_kept(slot):
    slot.submit("paused", seconds=3, timeout_seconds=4)
    slot.run_for(1)
    slot.submit("urgent", seconds=12, priority=1)
    slot.run_for(1)
    slot.client.sql("UPDATE jobs SET running_since = running_since - 1000")
    slot.client.sql("UPDATE shards SET lease_expires_at = 0")
    slot.run_for(9)
    assert slot.client.sql("SELECT count(*) FROM shards WHERE lease_expires_at > 0") == [(2,)]
    slot.run_for(100)
    paused, urgent = slot.job("paused"), slot.job("urgent")
    assert (paused.state, paused.cpu_seconds, urgent.cpu_seconds) == ("succeeded", 3, 12)
    assert paused.run_seconds < 1000 < urgent.run_seconds


@only_sqlite
def test_a_paused_shard_moves_to_an_idle_slot_once_it_has_waited_as_long_as_it_ran(slot):
    slot.submit("paused")
    slot.run_for(3)
    slot.submit("urgent", priority=1)
    for slots, seconds, state in ((1, 6, "leased"), (2, 2, "leased"), (2, 2, "pending")):
        slot.client.sql("DELETE FROM workers")
        beat(slot.context.database, "test", slots)
        slot.run_for(seconds)
        assert slot.client.sql(f"SELECT state FROM shards WHERE result_id = '{slot.job('paused').result_id}'") == [
            (state,)
        ]


@pytest.mark.parametrize("ending", ["cancelled", "failed"])
def test_a_job_that_is_stopped_early_shows_its_cpu_time(slot, ending):
    slot.submit("job", key="local", timeout_seconds=2.1 if ending == "failed" else None)
    slot.run_for(2)
    assert slot.job("job").cpu_seconds >= 1.25
    if ending == "cancelled":
        cancel_jobs(slot.context, one_job(slot.job("job").id))
    slot.run_for(10)
    assert (slot.job("job").state, slot.job("job").cpu_seconds) == (ending, slot.now)


JOBS = st.fixed_dictionaries(
    {
        "seconds": st.sampled_from([TICK, 0.5, 2.5]),
        "shards": st.integers(1, 2),
        "priority": st.sampled_from([-1, 0, 0, 1]),
    }
)
ARRIVALS = st.tuples(st.sampled_from("abc"), st.lists(JOBS, min_size=1, max_size=3), st.sampled_from([0, 0.5, 2]))
LONGEST_TURN = 2
"""A turn of a second, in whose last moment a shard may begin its own second."""


@only_sqlite
@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(ARRIVALS, min_size=2, max_size=7))
def test_any_mix_keeps_to_priorities_starves_no_key_and_loses_no_work(client, monkeypatch, arrivals):
    slot, jobs = Simulation(client, monkeypatch), {}
    for position, (key, requests, gap) in enumerate(arrivals):
        named = {f"{position}.{number}": request for number, request in enumerate(requests)}
        jobs |= {name: request | {"key": key, "arrived": len(slot.ticks)} for name, request in named.items()}
        if len(named) > 1:
            slot.submit_batch(named, key)
        else:
            slot.submit(*named, key=key, **requests[0])
        slot.run_for(gap)
    slot.run_for(FOR_EVER)

    assert Counter(slot.ticks) == {name: job["shards"] * job["seconds"] / TICK for name, job in jobs.items()}
    assert {slot.job(name).state for name in jobs} == {"succeeded"}
    last_tick = {name: tick for tick, name in enumerate(slot.ticks)}
    waited = Counter()
    for tick, name in enumerate(slot.ticks):
        running = jobs[name]
        unfinished = [job for other, job in jobs.items() if job["arrived"] <= tick <= last_tick[other]]
        assert running["priority"] == max(job["priority"] for job in unfinished if job["key"] == running["key"])
        waited = Counter({job["key"]: waited[job["key"]] + TICK for job in unfinished if job["key"] != running["key"]})
        assert (
            max(waited.values(), default=0) <= 2 * 2 * LONGEST_TURN
        )  # two other keys, at the end of a round and after
