"""The API and a worker in the test's own process, so that a test decides what runs when."""

from flask.testing import FlaskClient
from sqlalchemy import text

from api.app import create_app
from services.core.settings import Settings
from services.jobs.context import Context
from services.jobs.job import Queue
from services.jobs.scheduling.claim import Slot, claim_shard
from services.storage.schema import migrate
from worker.runner import Runner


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
        return claim_shard(self.context, self.runner.turns[queue], self.runner.slot)

    def run_shards(self, count):
        for _ in range(count):
            assert self.runner.run_next(Queue.MAIN)

    def sql(self, statement):
        with self.context.database.writing() as connection:
            result = connection.execute(text(statement))
            return result.all() if result.returns_rows else None

    def work(self):
        """Run shards until none can be claimed."""
        while any(self.runner.run_next(queue) for queue in Queue):
            pass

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
