"""Takes a batch through every pair of actions, beside a naive model of what should become of it."""

import json
from collections import Counter
from itertools import product

from services.jobs.keys import create_key
from services.jobs.maintenance.retention import expire_jobs
from services.jobs.querying.listing import count_by_state
from tests.services.jobs.test_retention import age

TINY = {"kind": "queens.count", "n": 4}
REUSED, CANCELLED, QUEUED = range(3)
"""The places of the batch's jobs, by the states in which they begin."""


class Trial:
    """Each action is done both to the service and to the model."""

    def __init__(self, client):
        self.client = client
        jobs = [TINY | {"reuse": place == REUSED, "metadata": {"place": str(place)}} for place in range(3)]
        self.request = {"jobs": jobs, "keep_seconds": 100}
        self.cursor = client.read("/v1/events", after="now")["cursor"]
        self.batch = self.submit()
        self.path = self.batch["links"]["self"]
        client.post(f"{self.job_path(CANCELLED)}/cancel")

        self.states = ["succeeded", "cancelled", "queued"]
        self.keep_seconds = [100] * 3
        self.priority = 0
        self.done_for = None
        self.times_done = 0
        self.is_gone = False

    def submit(self):
        return self.client.post("/v1/batches", json=self.request, headers={"Idempotency-Key": "once"}).json

    def job_path(self, place):
        return f"/v1/jobs/{self.batch['job_ids'][place]}"

    def become(self, state, places):
        for place in places:
            self.states[place] = state
        if "queued" in self.states:
            self.done_for = None
        elif self.done_for is None:
            self.done_for = 0
            self.times_done += 1

    def places_of(self, state):
        return [place for place in range(3) if self.states[place] == state]

    def tidy_away(self, places):
        self.become("deleted", places)
        self.is_gone = self.is_gone or (bool(places) and set(self.states) == {"deleted"})

    def work(self):
        self.client.work()
        self.become("succeeded", self.places_of("queued"))

    def cancel(self):
        self.client.post(f"{self.path}/cancel")
        self.become("cancelled", self.places_of("queued"))

    def resume(self):
        self.client.post(f"{self.path}/resume")
        self.become("queued", self.places_of("cancelled"))

    def delete_a_job(self):
        self.client.delete(self.job_path(QUEUED))
        self.become("deleted", [QUEUED])

    def change_the_batch(self):
        self.client.patch(self.path, json={"priority": 3, "keep_seconds": 1000})
        self.priority, self.keep_seconds = 3, [1000] * 3

    def change_a_job(self):
        self.client.patch(self.job_path(REUSED), json={"keep_seconds": None})
        self.keep_seconds[REUSED] = None

    def prune_by_state(self):
        self.client.post("/v1/prunings", json={"state": "cancelled"})
        self.tidy_away(self.places_of("cancelled"))

    def wait(self):
        age(self.client, 200)
        expire_jobs(self.client.context)
        if self.done_for is not None:
            self.done_for += 200
            self.tidy_away([place for place, keep in enumerate(self.keep_seconds) if keep and keep < self.done_for])

    def check(self):
        events = self.client.read("/v1/events", after=self.cursor, type="batch.done")["events"]
        assert len(events) == self.times_done
        counts = Counter(self.states)
        assert Counter(count_by_state(self.client.context.database, "lab")) == counts - Counter(deleted=3)
        if self.is_gone:
            assert self.client.get(self.path).status_code == 404
            return
        batch = self.submit()
        assert batch["job_ids"] == self.batch["job_ids"]
        assert (Counter(batch["counts"]), batch["done"]) == (counts, self.done_for is not None)
        jobs = [json.loads(line) for line in self.client.get(batch["links"]["ndjson"]).text.splitlines()]
        assert [job["state"] for job in jobs] == self.states
        for place, job in enumerate(jobs):
            if job["state"] != "deleted":
                assert (job["priority"], job["keep_seconds"]) == (self.priority, self.keep_seconds[place])
                assert job["metadata"] == {"place": str(place)}


ACTIONS = ["work", "cancel", "resume", "delete_a_job", "change_the_batch", "change_a_job", "prune_by_state", "wait"]


def test_every_pair_of_actions_and_then_a_long_wait(client):
    database = client.context.database
    client.solve(TINY)  # with no key, so the result to reuse is another owner's
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {create_key(database, 'lab')}"
    for first, second in product(ACTIONS, repeat=2):
        print(first, second)
        trial = Trial(client)
        for action in (first, second, "wait"):
            getattr(trial, action)()
        trial.check()
        client.delete(trial.path)
