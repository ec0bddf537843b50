"""With real processes, a batch loses no job while it runs, and a reader of the feed misses no event."""

import shutil
from contextlib import closing

import pytest

from services.storage import sqlite
from tests.support.rigged import COUNT
from tests.support.waiting import until

TINY = {"kind": "queens.count", "n": 4}


def is_gone(api, subject):
    return api.http.get(subject["links"]["self"]).status_code == 404


def submit_held_batch(scene, **fields):
    """Submit a batch whose first job succeeds at once, and whose second is held midway."""
    scene.api.solve(TINY)
    scene.rig.hold()
    return scene.api.http.post("/v1/batches", json={"jobs": [TINY, COUNT], **fields}).json()


@pytest.mark.settings(concurrency=1)
def test_a_batch_keeps_its_early_jobs_until_it_is_done_and_its_deletion_is_told(embedded):
    api = embedded.api
    batch = submit_held_batch(embedded, keep_seconds=1)
    witness = api.submit(TINY | {"keep_seconds": 1})
    until(lambda: is_gone(api, witness))
    assert api.get(batch["links"]["self"])["counts"]["succeeded"] == 1
    api.http.post(f"{batch['links']['self']}/cancel")
    until(lambda: is_gone(api, batch))

    cursor = api.get("/v1/events", after="now")["cursor"]
    doomed = submit_held_batch(embedded)
    api.http.delete(doomed["links"]["self"])
    [event] = api.get("/v1/events", after=cursor, type="batch.done")["events"]
    assert (event["batch_id"], event["counts"]["deleted"]) == (doomed["id"], 2)


def test_a_cursor_from_before_a_restore_is_refused_however_far_the_feed_has_grown(embedded, tmp_path):
    api, data, backup = embedded.api, tmp_path / "data", tmp_path / "backup"
    api.solve(TINY)
    backed_up = api.get("/v1/events")["cursor"]
    with closing(sqlite.driver.connect(data / "bezzel.sqlite")) as connection:
        connection.execute("VACUUM INTO ?", [str(backup)])
    for _ in range(3):
        api.solve(TINY)
    lost = api.get("/v1/events")["cursor"]

    api.stop()
    shutil.rmtree(data)
    data.mkdir()
    backup.rename(data / "bezzel.sqlite")
    api.start()
    for _ in range(5):
        assert api.http.get("/v1/events", params={"after": lost}).json()["code"] == "cursor_expired"
        api.solve(TINY)
    assert len(api.get("/v1/events", after=backed_up)["events"]) == 5
    assert [event["id"] for event in api.get("/v1/events", after=4)["events"]] == [5, 6]
