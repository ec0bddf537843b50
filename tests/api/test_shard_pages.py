"""Pages of shards and ledgers are cut by their size in bytes."""

import json

import pytest

from services.kinds.registry import KINDS
from tests.support.rigged import COUNT, SHARDS, Rig


@pytest.fixture
def database_url(each_database):
    return each_database


@pytest.fixture
def job(client, tmp_path, monkeypatch):
    """Each of its shards has a run of 400 kB, so two of them fit in a page."""
    monkeypatch.setitem(KINDS, COUNT["kind"], Rig(tmp_path).kinds()[COUNT["kind"]])
    job = client.solve(COUNT)
    runs = [{"worker": "w" * 400_000, "version": None, "subtotal": {}}]
    client.sql(f"UPDATE shards SET runs = '{json.dumps(runs)}'")
    return job


def test_a_page_stops_short_of_its_limit_and_next_leads_to_the_rest(client, job):
    path, pages = f"{job['links']['shards']}?limit=1000", []
    while path:
        page = client.read(path)
        pages.append([shard["number"] for shard in page["shards"]])
        path = page["next"]
    assert pages == [[0, 1], [2, 3], [4, 5], [6, 7]]


def test_the_ledger_sends_large_shards_one_at_a_time(client, job):
    with client.get(job["links"]["ledger"], buffered=False) as reply:
        _, *pieces = reply.iter_encoded()
    assert [json.loads(piece)["number"] for piece in pieces] == list(range(SHARDS))
