import asyncio
import inspect
import uuid

import pytest

from bezzel import ApiError, AsyncClient, Client, JobFailed, WaitExpired
from bezzel.client.async_client import MOST_LONG_POLLS
from tests.flaky_proxy import cut_after, lose_reply, reply_with

LONG = {"kind": "queens.count", "n": 22, "priority": -10}


def run(url, use):
    """Run `use(client)` in an event loop, and check that it leaves no task behind."""

    async def main():
        async with asyncio.timeout(120), AsyncClient(url, api_key="", retry_seconds=10) as client:
            await use(client)
            if others := asyncio.all_tasks() - {asyncio.current_task()}:
                assert not (await asyncio.wait(others, timeout=10))[1]

    asyncio.run(main())


def parameters_by_method(client_type):
    methods = {name: getattr(client_type, name) for name in dir(client_type) if not name.startswith("_")}
    return {name: list(inspect.signature(method).parameters) for name, method in methods.items()}


def test_both_clients_have_the_same_methods():
    assert parameters_by_method(AsyncClient) == parameters_by_method(Client)


def test_jobs_are_run_read_and_saved_through_faults(proxy, service, tmp_path):
    async def use(client):
        label = str(uuid.uuid4())
        proxy.misbehave(lose_reply, reply_with(503))
        job = await client.run("queens.enumerate", n=8, label=label)
        assert [found.id async for found in client.jobs(label=label)] == [job.id]
        assert [columns async for columns in client.solutions(job)] == (await client.solutions_array(job)).tolist()
        proxy.misbehave(cut_after(500), only=".csv")
        saved = await client.download(job, tmp_path / "all.csv")
        assert saved.read_bytes() == service.http.get(job.links["csv"]).content
        with pytest.raises(ApiError, match="n"):
            await client.submit("queens.count", n=0)

    run(proxy.url, use)


def test_cancelling_a_wait_does_not_await_the_reply_and_leaves_the_job_running(proxy, long_job):
    async def use(client):
        proxy.misbehave(only="wait=30")
        waiting = asyncio.create_task(client.wait(long_job))
        while not proxy.seen:
            await asyncio.sleep(0.01)
        waiting.cancel()
        await asyncio.wait([waiting], timeout=5)
        assert waiting.cancelled()
        assert not (await client.job(long_job)).done
        with pytest.raises(WaitExpired):
            await client.wait(long_job, timeout=0.1)

    run(proxy.url, use)


def test_500_waits_at_once_each_hear_of_their_own_job(service):
    async def use(client):
        batch = await client.submit_batch([LONG] * 500)
        try:
            waits = [asyncio.create_task(client.wait(job)) for job in await client.batch_jobs(batch)]
            assert (await client.run("queens.count", n=6)).result["count"] == 4  # other requests still get through
            await client.cancel(batch.job_ids[-1])
            ended, _ = await asyncio.wait(waits, timeout=25, return_when=asyncio.FIRST_COMPLETED)
            assert ended == {waits[-1]}
            await client.cancel(batch)
            endings = await asyncio.gather(*waits, return_exceptions=True)
        finally:
            await client.delete(batch)
        assert all(isinstance(ending, JobFailed) for ending in endings)
        assert [ending.job.id for ending in endings] == batch.job_ids

    run(service.url, use)


def test_a_wait_in_a_crowd_hears_of_a_batch_and_of_a_deletion(service, long_job):
    async def use(client):
        crowd = [asyncio.create_task(client.wait(long_job)) for _ in range(MOST_LONG_POLLS)]
        batch, job = await client.submit_batch([LONG]), await client.submit(**LONG)
        waits = asyncio.gather(client.wait(batch), client.wait(job), return_exceptions=True)
        await asyncio.sleep(0.3)
        await client.cancel(batch)
        await client.delete(job)
        done, gone = await asyncio.wait_for(waits, 25)  # sooner than they would look again by themselves
        assert (done.counts["cancelled"], gone.code) == (1, "not_found")
        for task in crowd:
            task.cancel()

    run(service.url, use)


def test_the_blocking_client_works_inside_an_event_loop_as_in_a_notebook(client):
    async def cell():
        return client.run("queens.count", n=6).result["count"]

    assert asyncio.run(cell()) == 4
