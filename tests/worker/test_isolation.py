import time
from dataclasses import replace

import psutil
import pytest

from services.jobs.job import Queue
from services.kinds.registry import KINDS
from tests.published import SOLUTIONS
from tests.support.hogs import ENDLESS
from tests.support.waiting import until
from worker.shard_run import ShardRun


def test_a_shard_whose_own_process_hangs_fails_and_runs_again(client, monkeypatch):
    job = client.submit({"kind": "queens.count", "n": 8})
    claim = client.claim(Queue.QUICK)
    client.settings.lease_seconds = 0.5
    with monkeypatch.context() as patch:
        patch.setattr(type(KINDS["queens.count"]), "run", lambda *_: time.sleep(60))
        client.run(replace(claim, shard=claim.shard._replace(failures=1)))
    assert client.sql("SELECT state FROM shards") == [("pending",)]
    client.settings.lease_seconds = 60
    client.work()
    assert client.refresh(job)["result"]["count"] == SOLUTIONS[8]


@pytest.mark.parametrize("each_database", ["sqlite"], indirect=True)
def test_an_isolated_shard_pauses_too(client):
    client.submit(ENDLESS)
    claim = client.claim()
    before = set(psutil.Process().children())
    run = ShardRun(replace(claim, shard=claim.shard._replace(failures=1)), client.settings, store=None)
    until(lambda: run.advance(0.1, bool) or run.usage.cpu_seconds > 0.1)
    [child] = set(psutil.Process().children()) - before
    until(lambda: child.status() == psutil.STATUS_SLEEPING)
    used = child.cpu_times()
    time.sleep(0.3)
    assert child.cpu_times() == used
    until(lambda: run.advance(0.1, bool) or child.cpu_times() != used)
    run.close()
    assert not child.is_running()
