"""Reading a list before its job has succeeded."""

import pytest

from services.kinds.registry import KINDS
from tests.solution_lists import all_solutions
from tests.support.rigged import LIST, Rig

EVERYTHING = all_solutions(LIST["n"])


@pytest.fixture
def database_url(each_database):
    return each_database


@pytest.fixture
def job(client, tmp_path, monkeypatch):
    """It has eight shards, and none has run."""
    monkeypatch.setitem(KINDS, LIST["kind"], Rig(tmp_path).kinds()[LIST["kind"]])
    return client.submit(LIST)


def so_far(client, job, **query):
    return client.read(f"{job['links']['self']}/solutions", partial="true", limit=1000, **query)


def test_a_list_grows_from_its_first_solution_until_it_is_complete(client, job):
    totals = []
    while not (page := so_far(client, job))["complete"]:
        assert page["solutions"] == EVERYTHING[: page["total"]]
        assert client.get(f"{job['links']['self']}/solutions").status_code == 409
        totals.append(page["total"])
        client.run_shards(1)
    assert page["solutions"] == EVERYTHING
    assert totals[0] == 0
    assert totals == sorted(set(totals))
    assert len(totals) == 8


def test_it_stops_at_the_first_shard_that_is_not_done_and_survives_a_cancel(client, job):
    client.run_shards(2)
    before = so_far(client, job)
    client.claim()
    client.run_shards(2)
    assert so_far(client, job) == before
    client.act(job, "cancel")
    assert so_far(client, job) == before
    assert so_far(client, job, prefix="0")["solutions"] == [solution for solution in EVERYTHING if solution[0] == 0]


def test_it_stops_before_a_damaged_shard(client, job):
    client.run_shards(1)
    before = so_far(client, job)
    client.run_shards(2)
    client.sql("UPDATE shards SET entries = entries - 1 WHERE number = 1")
    assert so_far(client, job) == before


def test_a_partial_file_says_so_and_is_not_the_whole_one_s_match(client, job):
    path = f"{job['links']['self']}/solutions.csv?partial=true"
    client.run_shards(2)
    early = client.get(path)
    assert early.headers["Bezzel-Complete"] == "false"
    assert "solutions.partial.csv" in early.headers["Content-Disposition"]
    assert client.get(f"{path}&sample=3").json["errors"][0]["pointer"] == "/sample"
    client.work()
    whole = client.get(path, headers={"If-None-Match": early.headers["ETag"]})
    assert whole.data.startswith(early.data)
    assert "Bezzel-Complete" not in whole.headers


def test_a_list_that_has_not_begun_is_not_said_to_have_no_solution(client, job):
    assert "so far" in client.get(f"{job['links']['self']}/solutions.svg?partial=true").json["detail"]


def test_a_kind_that_has_nothing_to_read_early_is_not_ready(client):
    job = client.submit({"kind": "queens.solve", "n": 8})
    assert client.get(f"{job['links']['self']}/solutions?partial=true").json["code"] == "not_ready"


@pytest.mark.parametrize("query", ["", "?indexed=true"])
def test_the_end_of_an_empty_file_is_the_whole_file(client, query):
    job = client.solve({"kind": "queens.enumerate", "n": 3})
    reply = client.get(job["links"]["ndjson"] + query, headers={"Range": "bytes=-7"})
    assert (reply.status_code, reply.data) == (200, b"")


def test_a_damaged_problem_is_named_as_such(client):
    job = client.submit({"kind": "queens.enumerate", "n": 8})
    client.sql("UPDATE results SET problem = 'nonsense'")
    assert client.get(f"{job['links']['self']}/solutions?partial=true").json["code"] == "damaged_result"


def test_no_solution_is_served_for_a_problem_that_has_changed_in_storage(client, tmp_path, monkeypatch):
    monkeypatch.setitem(KINDS, LIST["kind"], Rig(tmp_path).kinds()[LIST["kind"]])
    job = client.submit(LIST | {"blocked": [[9, 9]]})
    client.run_shards(2)
    assert so_far(client, job)["solutions"][0][0] == 0
    client.sql("UPDATE results SET problem = replace(problem, '9', '0')")  # that queen's square is now blocked
    for extension in "", ".csv", ".ndjson", ".npy", ".parquet", ".svg", ".png":
        assert client.get(f"{job['links']['self']}/solutions{extension}?partial=true").json["code"] == "damaged_result"
