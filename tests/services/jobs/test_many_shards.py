import json

from services.jobs.finishing import shard_pages
from services.jobs.querying import queries
from services.kinds.registry import KINDS
from tests.support.sleeping import SLEEPING


def submit(client, monkeypatch, shards):
    monkeypatch.setitem(KINDS, SLEEPING.name, SLEEPING)
    client.settings.max_job_cpu_seconds = 1e12
    return client.submit({"kind": SLEEPING.name, "shards": shards})


def test_a_job_of_millions_of_shards_stores_only_those_that_have_started(client, monkeypatch):
    job = submit(client, monkeypatch, shards=5_000_000)
    client.run_shards(2)
    assert client.refresh(job)["progress"]["shards_total"] == 5_000_000
    assert client.sql("SELECT count(*) FROM shards") == [(2,)]
    assert client.get(job["links"]["ledger"]).headers["Bezzel-Lines"] == "3"


def test_the_merge_and_the_ledger_read_every_page(client, monkeypatch):
    monkeypatch.setattr(shard_pages, "SHARDS_PER_PAGE", 4)
    monkeypatch.setattr(queries, "SHARDS_PER_FETCH", 4)
    job = submit(client, monkeypatch, shards=10)
    client.work()
    heading, *shards = map(json.loads, client.get(job["links"]["ledger"]).text.splitlines())
    assert heading["result"]["count"] == sum(range(10))
    assert [shard["subtotal"]["count"] for shard in shards] == list(range(10))
