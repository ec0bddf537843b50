"""The API and a worker in the test's own process, so that a test decides what runs when."""

from flask.testing import FlaskClient

from api.app import create_app
from services.context import Context
from services.jobs.claim import Slot
from services.jobs.job import Queue
from services.settings import Settings
from services.storage.schema import migrate
from worker.runner import Runner


class Client(FlaskClient):
    def submit(self, request, **options):
        reply = self.post("/v1/jobs", json=request, **options)
        assert reply.status_code == 202, reply.text
        return reply.json

    def work(self):
        """Run shards until none can be claimed."""
        while any(self.runner.run_next(queue) for queue in Queue):
            pass

    def refresh(self, job):
        return self.get(job["links"]["self"]).json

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
