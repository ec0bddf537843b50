"""A kind of job with any number of shards, each of which only sleeps, so that the queue alone is at work."""

import time
from dataclasses import dataclass
from typing import Literal

from services.kinds.counts import CountResult, count_fields
from services.kinds.kind import LONGEST_SHARD_SECONDS, Estimate, JobRequest, Kind, Output, Plan
from services.kinds.wording import Wording


class SleepRequest(JobRequest):
    kind: Literal["test.sleep"]
    shards: int
    seconds: float = 0


@dataclass(frozen=True)
class Sleep:
    shards: int
    seconds: float


class Sleeping(Kind[SleepRequest, Sleep]):
    """It adds up its shards' numbers. It is planned as if they were those of a count that takes months."""

    name = "test.sleep"
    request_type = SleepRequest
    problem_type = Sleep
    result_type = CountResult
    examples = ()
    wording = Wording("Sleep", lambda problem: "Sleep", lambda problem, result: result["count_text"])

    def problem(self, request, limits):
        return Sleep(request.shards, request.seconds)

    def estimate(self, problem):
        return Estimate(problem.shards * LONGEST_SHARD_SECONDS)

    def plan(self, problem, estimate):
        return Plan.spread(problem.shards, estimate)

    def run(self, problem, plan, shard, checkpoint):
        time.sleep(problem.seconds)
        return Output({"count": shard})

    def merge(self, problem, subtotals, stored):
        return count_fields(sum(subtotal["count"] for subtotal in subtotals))


SLEEPING = Sleeping()
