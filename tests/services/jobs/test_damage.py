import pytest

from services.jobs.finishing import shard_pages
from services.jobs.job import Queue
from tests.support.exact import assert_exact
from tests.support.rigged import COUNT, LIST
from tests.support.tampering import damage_subtotals, damage_summary

SHARED = {"kind": "queens.count", "n": 8}
only_on_sqlite = pytest.mark.parametrize("each_database", ["sqlite"], indirect=True)


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(shard_pages, "SHARDS_PER_PAGE", 3)


@pytest.mark.parametrize(
    "damage",
    [
        ["UPDATE shards SET subtotal = '[]' WHERE number = 1"],
        ["UPDATE shards SET entries = entries + 1 WHERE number = 1"],
        ["DELETE FROM chunks WHERE shard = 1"],
        ["DELETE FROM chunks WHERE shard = 1", "DELETE FROM shards WHERE number = 1"],
    ],
)
def test_a_shard_that_is_damaged_or_lost_before_the_merge_is_run_again(client, damage):
    job = client.submit(LIST)
    client.run_shards(3)
    for statement in damage:
        client.sql(statement)
    client.work()
    assert_exact(client.read, job)


def test_a_damaged_subtotal_is_not_shown_and_is_run_again(client):
    job = client.submit(COUNT)
    client.run_shards(2)
    damage_subtotals(client.settings, job["id"])
    assert [shard["subtotal"] for shard in client.read(job["links"]["shards"])["shards"]] == [None, None]
    client.work()
    assert_exact(client.read, job)


def test_a_damaged_shard_cannot_cut_a_limited_list_short(client):
    job = client.submit(LIST | {"limit": 200})
    client.run(client.claim(Queue.QUICK) or client.claim())
    client.sql("UPDATE shards SET entries = 1000")
    client.work()
    assert client.refresh(job)["result"]["count"] == 200


def assert_reported_and_harmless(client, job):
    fresh = client.solve(SHARED)
    assert not fresh["reused"]
    assert_exact(client.read, fresh)
    listed = {each["id"]: each for each in client.read("/v1/jobs")["jobs"]}[job["id"]]
    assert (listed["state"], listed["result"], listed["error"]["code"]) == ("failed", None, "damaged_result")
    assert client.refresh(job) == listed
    assert client.delete(job["links"]["self"]).status_code == 204


def test_an_edited_summary_fails_every_job_that_shares_it_until_they_are_resumed(client):
    job, sharing = client.solve(SHARED), client.submit(SHARED)
    damage_summary(client.settings, job["id"])
    assert_reported_and_harmless(client, job)
    client.act(sharing, "resume")
    client.work()
    assert_exact(client.read, sharing)


@only_on_sqlite
@pytest.mark.parametrize("column", ["summary", "problem", "problem_key"])
@pytest.mark.parametrize("value", ["'{\"cou'", "CAST(x'ff00' AS TEXT)", "'{\"n\": 9}'", "7"])
def test_a_result_that_cannot_be_parsed_breaks_nothing_else(client, column, value):
    job = client.solve(SHARED)
    client.sql(f"UPDATE results SET {column} = {value}")
    assert_reported_and_harmless(client, job)


def test_a_damaged_problem_is_not_solved(client):
    job = client.submit(SHARED)
    client.sql("UPDATE results SET problem = replace(problem, '8', '9')")
    client.work()
    assert client.sql("SELECT count(*) FROM shards") == [(0,)]
    assert_reported_and_harmless(client, job)


@pytest.mark.parametrize(
    "damage", ["UPDATE chunks SET checksum = 0", "UPDATE shards SET first_entry = first_entry - 1"]
)
def test_a_list_that_is_found_damaged_is_no_longer_reused(client, damage):
    job = client.solve(LIST)
    client.sql(damage)
    assert client.get(f"{job['links']['self']}/solutions?offset=5&limit=1").json["code"] == "damaged_result"
    assert not client.submit(LIST | {"reuse": True})["reused"]
