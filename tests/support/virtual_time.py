"""A slot's real loop on a clock that only its shards move, so that minutes of scheduling take a moment."""

from collections import Counter
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Literal

from services.jobs.job import Queue
from services.jobs.querying.queries import batch_members, find_job
from services.jobs.submitting.drafts import draft_batch
from services.jobs.submitting.submit import BatchFields, submit_batch, submit_job
from services.kinds.counts import CountResult, count_fields
from services.kinds.kind import Estimate, JobRequest, Kind, Output, Plan
from services.kinds.registry import KINDS
from services.kinds.wording import Wording, count_headline
from worker.runner import Runner

TICK = 1 / 16  # seconds between checkpoints
FOR_EVER = 10**6


class SpinRequest(JobRequest):
    kind: Literal["test.spin"]
    name: str
    seconds: float
    shards: int = 1
    memory: int = 0


@dataclass(frozen=True)
class Spin:
    name: str
    seconds: float
    shards: int
    memory: int


class Spinning(Kind[SpinRequest, Spin]):
    """Each shard moves the clock on by `seconds`, and holds `memory` meanwhile."""

    name = "test.spin"
    request_type = SpinRequest
    problem_type = Spin
    result_type = CountResult
    examples = ()
    wording = Wording("Spin", lambda problem: problem.name, count_headline("shard"))

    def __init__(self, simulation):
        self.simulation = simulation

    def problem(self, request, limits):
        return Spin(request.name, request.seconds, request.shards, request.memory)

    def estimate(self, problem):
        return Estimate(1)

    def plan(self, problem, estimate):
        return Plan(problem.shards, problem.shards)

    def run(self, problem, plan, shard, checkpoint):
        self.simulation.memory += problem.memory
        try:
            for _ in range(round(problem.seconds / TICK)):
                checkpoint()
                self.simulation.ticks.append(problem.name)
        finally:
            self.simulation.memory -= problem.memory
        return Output({"count": 1})

    def merge(self, problem, subtotals, stored):
        return count_fields(sum(subtotal["count"] for subtotal in subtotals))


class Simulation:
    """One slot. `ticks` names the job that computed at each moment, and jobs are known by those names."""

    def __init__(self, client, monkeypatch):
        self.client, self.context = client, client.context
        self.ticks, self.memory, self._jobs = [], 0, {}
        clock = SimpleNamespace(monotonic=lambda: self.now, thread_time=lambda: self.now)
        for module in ("runner", "shard_run", "batching"):
            monkeypatch.setattr(f"worker.{module}.time", clock)
        monkeypatch.setattr("worker.runner.resident_bytes", lambda: self.memory)
        monkeypatch.setitem(KINDS, Spinning.name, Spinning(self))
        self.runner = Runner(client.context, client.runner.slot)

    @property
    def now(self):
        return len(self.ticks) * TICK

    def submit(self, name, seconds=FOR_EVER, key="a", **fields):
        [draft] = self._drafts({name: {"seconds": seconds, **fields}})
        self._jobs[name] = key, submit_job(self.context, key, draft)

    def submit_batch(self, jobs, key="a"):
        """`jobs` holds each job's fields, by its name."""
        batch_id = submit_batch(self.context, key, self._drafts(jobs), BatchFields())
        for name, member in zip(jobs, batch_members(self.context.database, batch_id), strict=True):
            self._jobs[name] = key, member.id

    def run_for(self, seconds):
        """Return the seconds that each job got."""
        start, until = len(self.ticks), self.now + seconds
        while self.now < until and self.runner.step(Queue.MAIN):
            pass
        return Counter({name: ticks * TICK for name, ticks in Counter(self.ticks[start:]).items()})

    def job(self, name):
        return find_job(self.context.database, *self._jobs[name])

    def attempts_and_failures(self, name):
        which = f"result_id = '{self.job(name).result_id}'"
        return self.client.sql(f"SELECT max(attempts), max(failures) FROM shards WHERE {which}")[0]

    def _drafts(self, jobs):
        requests = [SpinRequest(kind=Spinning.name, name=name, reuse=False, **fields) for name, fields in jobs.items()]
        return draft_batch(requests, self.context.settings)
