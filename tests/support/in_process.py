"""The API and a worker in the test's own process, so that a test decides what runs when."""

from unittest.mock import patch

from flask.testing import FlaskClient
from sqlalchemy import text

from api.app import create_app
from services.core.settings import Settings
from services.jobs.context import Context
from services.jobs.job import Queue
from services.jobs.scheduling.candidates import Excluded, waiting_candidates
from services.jobs.scheduling.claim import claim_shards
from services.jobs.scheduling.order import RoundRobin
from services.jobs.scheduling.workers import Slot
from services.storage.schema import migrate
from worker.runner import Runner
from worker.shard_run import ShardRun


def claim_next(context, slot, queue):
    """Claim the shard that a new slot would take first, and leave it unrun."""
    round_robin = RoundRobin(queue)
    with context.database.reading() as connection:
        waiting = waiting_candidates(connection, queue, round_robin, Excluded())
    claims = waiting and claim_shards(context, slot, queue, round_robin.first(waiting), Excluded(), limit=1).claims
    return claims[0] if claims else None


def work_until_idle(runner):
    """Step a slot's loop until neither queue has anything for it."""
    runner.batcher.passed_over.clear()
    while runner.step(Queue.MAIN) or runner.step(Queue.QUICK):
        pass


class Client(FlaskClient):
    def open(self, *arguments, buffered=True, **options):
        """As a server does, read the reply to its end and close it. An open one counts against the quotas."""
        return super().open(*arguments, buffered=buffered, **options)

    def submit(self, request, **options):
        reply = self.post("/v1/jobs", json=request, **options)
        assert reply.status_code == 202, reply.text
        return reply.json

    def submit_batch(self, requests, **options):
        reply = self.post("/v1/batches", json={"jobs": requests}, **options)
        assert reply.status_code == 202, reply.text
        return reply.json

    def claim(self, queue=Queue.MAIN):
        return claim_next(self.context, self.runner.slot, queue)

    def run(self, claim):
        """Run a claimed shard to its end."""
        self.runner.compute(ShardRun(claim, self.settings, self.runner.batcher.store))
        self.runner.batcher.flush()
        self._finish_held_shards()

    def run_shards(self, count, queue=Queue.MAIN):
        """Step the slot's loop through so many shards."""
        with patch("worker.batching.MOST_SHARDS", 1):
            for _ in range(count):
                assert self.runner.step(queue)
                self._finish_held_shards()

    def _finish_held_shards(self):
        """On a busy machine a shard may outlast a step. Nothing else is to be claimed meanwhile."""
        with patch("worker.runner.waiting_candidates", return_value=[]):
            while self.runner.held:
                self.runner.step(Queue.MAIN)

    def sql(self, statement):
        with self.context.database.writing() as connection:
            result = connection.execute(text(statement))
            return result.all() if result.returns_rows else None

    def work(self):
        """Run shards until none can be claimed."""
        work_until_idle(self.runner)

    def refresh(self, job):
        return self.get(job["links"]["self"]).json

    def act(self, job, action, **body):
        reply = self.post(f"{job['links']['self']}/{action}", json=body)
        assert reply.status_code == 200, reply.text
        return reply.json

    def read(self, path, **query):
        reply = self.get(path, query_string=query or None)
        assert reply.status_code == 200, reply.text
        return reply.json

    def solve(self, request):
        job = self.submit(request)
        self.work()
        job = self.refresh(job)
        assert job["state"] == "succeeded", job["error"]
        return job


def open_client(folder, on_loopback=True, **settings):
    context = Context.open(Settings(**{"data_dir": folder, "database_url": None, "broker_url": None} | settings))
    migrate(context.database)
    app = create_app(context, on_loopback)
    app.test_client_class = Client
    client = app.test_client()
    client.context, client.settings = context, context.settings
    client.runner = Runner(context, Slot("test", Queue.MAIN))
    return client
