"""The batches and events that release 1.1 stored gain today's fields."""

import shutil
from collections import Counter
from contextlib import closing

from tests.stored.test_stored import copy_to_postgres
from tests.stored.write import FOLDER
from tests.support.in_process import open_client


def test_an_old_batch_is_listed_and_old_events_still_read(tmp_path, each_blank_database):
    copied = shutil.copy(FOLDER / "format-2.sqlite", tmp_path / "bezzel.sqlite")
    if each_blank_database:
        copy_to_postgres(copied, each_blank_database)
    client = open_client(tmp_path, database_url=each_blank_database)
    client.environ_base["HTTP_AUTHORIZATION"] = "Bearer bzl_for-tests"
    with closing(client.context.database):
        [batch] = client.read("/v1/batches", done=True)["batches"]
        jobs = client.read(batch["links"]["jobs"])["jobs"]
        assert Counter(batch["counts"]) == Counter(job["state"] for job in jobs)
        assert batch["kinds"] == sorted({job["kind"] for job in jobs})
        assert batch["finished_at"] == max(job["finished_at"] for job in jobs)

        [done] = client.read("/v1/events", type="batch.done")["events"]
        assert (done["batch_id"], done["counts"], done["metadata"]) == (batch["id"], None, {})

        cursor = client.read("/v1/events")["cursor"]
        client.delete(f"/v1/jobs/{jobs[0]['id']}")
        assert client.refresh(batch)["counts"]["deleted"] == 1
        [deletion] = client.read("/v1/events", after=cursor)["events"]
        assert (deletion["type"], deletion["kind"]) == ("job.deleted", jobs[0]["kind"])
