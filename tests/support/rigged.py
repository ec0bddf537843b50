"""Bezzel with a few small problems rigged, so that a test can catch a job midway without burning a core.

The real solvers give the answers. `python -m tests.support.rigged FOLDER serve` runs it as real processes.
"""

import json
import os
import signal
import sys
import time
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Engine, event

from services.kinds.kind import Plan
from services.kinds.registry import KINDS
from tests.support.forking import RUN_MODULE

SHARDS = 8
FIRST_HELD_SHARD = 2

LIST = {"kind": "queens.enumerate", "n": 10, "reuse": False}
COUNT = {"kind": "queens.count", "n": 13, "reuse": False}
MISJUDGED = {"kind": "queens.count", "n": 7}  # estimated to be quick, and held like a later shard
CRASHING = {"kind": "queens.count", "n": 5}
RAISING = {"kind": "queens.count", "n": 6}


class Rig:
    """Files in a folder carry the test's orders to the workers."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.command = [*RUN_MODULE, "tests.support.rigged", str(folder)]

    def hold(self, renewing=True):
        """Later shards of LIST and COUNT wait. One that is not renewing cannot notice that it has lost its lease."""
        for note in self.folder.glob("held-*"):
            note.unlink()
        (self.folder / ("hold" if renewing else "hold-silently")).touch()

    def release(self):
        for order in self.folder.glob("hold*"):
            order.unlink()

    def holders(self):
        """The process of each shard that has been held, since `hold`."""
        return [int(note.name.split("-")[1]) for note in self.folder.glob("held-*")]

    def lie(self, by=8, only_shard=None):
        """Adds to each subtotal of COUNT, or to one. A multiple of 8 still makes whole symmetry classes."""
        (self.folder / "lie").write_text(
            json.dumps([by if only_shard in (None, each) else 0 for each in range(SHARDS)])
        )

    def cap_sqlite_pages(self, pages):
        (self.folder / "pages").write_text(str(pages))

    def kinds(self):
        return {name: self._rigged(KINDS[name]) for name in (LIST["kind"], COUNT["kind"])}

    def _rigged(self, kind):
        rig = self

        def is_one_of(problem, *requests):
            asked = kind.name, kind.spec(problem, 0)["n"]
            return any(asked == (request["kind"], request["n"]) for request in requests)

        class Rigged(type(kind)):
            def estimate(self, problem):
                estimate = super().estimate(problem)
                return estimate._replace(cpu_seconds=1) if is_one_of(problem, LIST, COUNT, CRASHING) else estimate

            def plan(self, problem, estimate):
                plan = kind.plan(problem, kind.estimate(problem))
                if is_one_of(problem, LIST):
                    start, (end, _) = plan.details["marks"]
                    enough = problem.limit and problem.limit + 1
                    return Plan(SHARDS, SHARDS, enough, {"marks": [start, [end, str(SHARDS)]]})
                return replace(plan, shards=SHARDS) if is_one_of(problem, COUNT) else plan

            def run(self, problem, plan, shard, checkpoint):
                if is_one_of(problem, CRASHING):
                    os.kill(os.getpid(), signal.SIGKILL)
                if is_one_of(problem, RAISING):
                    raise ZeroDivisionError("rigged")
                output = super().run(problem, plan, shard, checkpoint)
                if is_one_of(problem, COUNT) and (lie := rig.folder / "lie").exists():
                    output.subtotal["count"] += json.loads(lie.read_text())[shard]
                if is_one_of(problem, MISJUDGED) or (is_one_of(problem, LIST, COUNT) and shard >= FIRST_HELD_SHARD):
                    rig.wait_while_held(checkpoint)
                return output

        return Rigged()

    def wait_while_held(self, checkpoint):
        if any(self.folder.glob("hold*")):
            (self.folder / f"held-{os.getpid()}-{time.time_ns()}").touch()
        while orders := [order.name for order in self.folder.glob("hold*")]:
            if orders == ["hold"]:
                checkpoint()
            time.sleep(0.02)

    def _apply_page_cap(self, connection):
        if (cap := self.folder / "pages").exists():
            connection.connection.execute(f"PRAGMA max_page_count = {int(cap.read_text())}")


if __name__ == "__main__":
    from bezzel.cli import main

    rig = Rig(sys.argv.pop(1))
    KINDS.update(rig.kinds())
    event.listen(Engine, "engine_connect", rig._apply_page_cap)
    main()
