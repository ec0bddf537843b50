"""Writes a database with every kind, state and codec, and what its jobs say. `python -m tests.stored.write NAME`."""

import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from unittest.mock import patch

from services.core.logs import configure_logs
from services.jobs.finishing.ending import Failed, Report, end_shards
from services.jobs.job import ErrorCode
from services.jobs.keys import create_key
from services.jobs.scheduling.lease import Usage
from services.kinds.registry import KINDS
from tests.contract.repeatable import LATER_PUZZLE_FIELDS
from tests.support.in_process import open_client
from tests.support.rigged import COUNT, LIST, Rig

FOLDER = Path(__file__).parent
SOLVED = [
    {"kind": "queens.enumerate", "n": 1},
    {"kind": "queens.enumerate", "n": 3},
    {"kind": "queens.enumerate", "n": 8, "base": 1, "label": "eight ♛"},
    {"kind": "queens.enumerate", "n": 9, "unique": True},
    {"kind": "queens.enumerate", "n": 20, "limit": 5},
    {"kind": "queens.enumerate", "n": 9, "fixed": ["b4"], "blocked": [[0, 0]]},
    {"kind": "queens.count", "n": 12},
    {"kind": "queens.count", "n": 8, "fixed": ["a1", "c3"]},
    {"kind": "queens.solve", "n": 300, "method": "local_search", "seed": 7},
    {"kind": "queens.solve", "n": 8, "fixed": ["b4"]},
    {"kind": "queens.solve", "n": 3},
    {"kind": "tiling.solve", "size": 512, "missing": [300, 7]},
    {"kind": "tiling.solve", "rows": 7, "cols": 1000, "missing": [3, 500]},
    {"kind": "tiling.solve", "rows": 4, "cols": 5, "missing": [[0, 0], [3, 4]]},
    {"kind": "tiling.solve", "size": 5, "missing": [0, 1]},
    {"kind": "tiling.count", "size": 15},
    {"kind": "queens.count", "n": 9, "method": "dynamic"},
    {"kind": "queens.count", "n": 14, "part": 2, "parts": 5, "audit": 1},
    {"kind": "queens.count", "n": 13, "torus": True},
    {"kind": "queens.enumerate", "n": 7, "torus": True},
    {"kind": "queens.enumerate", "n": 13, "unchanged_by": "quarter_turn"},
    {"kind": "queens.solve", "n": 20, "method": "genetic", "seed": 1, "population": 50},
    {"kind": "queens.solve", "n": 100, "method": "qs4", "priority": -3},
    {"kind": "queens.occupancy", "n": 8, "blocked": ["a1"]},
    {"kind": "queens.puzzles", "n": 10, "count": 20, "seed": 3},
    {"kind": "queens.cube", "n": 4},
    {"kind": "latin.solve", "n": 7},
    {"kind": "latin.solve", "n": 11, "magic": True},
    {"kind": "latin.count", "n": 7},
    {"kind": "queens.occupancy", "n": 9, "metadata": {"team": "red"}},
    {"kind": "queens.puzzles", "n": 10, "count": 5, "split": "test", "min_effort": 2},
    {"kind": "queens.approximate", "n": 12, "relative_error": 0.05, "seed": 2},
    {"kind": "queens.sample", "n": 10, "count": 30, "seed": 4},
    {"kind": "queens.sample", "n": 300, "count": 2},
]
DELETED = {"kind": "queens.count", "n": 4, "label": "deleted"}


def leave_unfinished(client):
    """One job in each other state. All but the queued one have finished shards, and the running one has a lease."""
    for request, state in ((LIST, "cancelled"), (COUNT, "failed"), (LIST, "running")):
        job = client.submit(request)
        client.run_shards(3)
        claim = client.claim()
        if state == "cancelled":
            client.act(job, "cancel")
        elif state == "failed":
            timeout = Failed(ErrorCode.TIMEOUT, "The job ran past its timeout.", is_final=True)
            end_shards(client.context, [Report(claim, timeout, Usage())])
    client.submit(COUNT)


def what_jobs_say(client):
    return {job["id"]: what_job_says(client, job) for job in client.read("/v1/jobs")["jobs"]}


def what_job_says(client, job):
    asked = "kind", "spec", "base", "label", "metadata", "batch_id", "created_at"
    fields = (*asked, "state", "reused", "result", "error")
    files = [
        client.get(f"{job['links']['self']}/{name}.csv") for name in ("solutions", "board", "puzzles", "occupancy")
    ]
    digests = [sha256(_as_first_written(file)).hexdigest() for file in files if file.status_code == 200]
    return {name: job[name] for name in fields} | {"csv_sha256": digests}


def _as_first_written(file):
    return LATER_PUZZLE_FIELDS.sub(b"", file.data) if file.request.path.endswith("puzzles.csv") else file.data


def main(name):
    configure_logs("error")
    with tempfile.TemporaryDirectory() as folder, patch.dict(KINDS, Rig(folder).kinds()):
        client = open_client(folder)
        with patch("secrets.token_urlsafe", return_value="for-tests"):
            client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {create_key(client.context.database, 'lab')}"
        batch = {"jobs": [*SOLVED, DELETED], "label": "every kind", "metadata": {"run": "1"}}
        *_, deleted_id = client.post("/v1/batches", json=batch).json["job_ids"]
        client.work()
        assert client.delete(f"/v1/jobs/{deleted_id}").status_code == 204
        client.submit(SOLVED[2], headers={"Idempotency-Key": "once"})
        leave_unfinished(client)
        with closing(sqlite3.connect(Path(folder, "bezzel.sqlite"))) as connection:
            connection.execute("VACUUM INTO ?", [str(FOLDER / f"{name}.sqlite")])
        lines = [f"{json.dumps(job_id)}: {json.dumps(said)}" for job_id, said in what_jobs_say(client).items()]
        (FOLDER / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main(sys.argv[1])
