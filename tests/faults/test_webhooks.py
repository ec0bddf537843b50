from contextlib import closing

import pytest
from sqlalchemy import update

from services.jobs.notifying.webhooks.attempts import LOST_SECONDS
from services.storage.database import Database
from services.storage.tables import deliveries
from tests.faults.scene import SETTINGS
from tests.support.receiver import Receiver
from tests.support.waiting import until


@pytest.fixture
def receiver():
    with Receiver() as running:
        yield running


@pytest.fixture
def settings(receiver):
    return SETTINGS | {"webhook_hosts": receiver.host}


def test_a_delivery_survives_the_killing_of_its_sender(scene, receiver):
    job = scene.api.solve({"kind": "queens.count", "n": 8, "webhook": f"{receiver.url}/slow"})
    until(lambda: receiver.received)
    scene.worker.kill()
    receiver.released.set()
    with closing(Database(scene.settings)) as database, database.writing() as connection:
        connection.execute(update(deliveries).values(due_at=deliveries.c.due_at - LOST_SECONDS))  # to shorten the wait
    scene.worker.start()
    until(lambda: scene.api.get(job["links"]["self"])["webhook"]["state"] == "delivered")
    first, *_, last = receiver.received
    assert first.headers["webhook-id"] == last.headers["webhook-id"]
    assert last.verified(scene.api.get("/v1/webhooks/secret")["secret"])["data"]["job_id"] == job["id"]
