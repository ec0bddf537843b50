"""`queens.sample`: solutions of an open board, each drawn uniformly and independently from all of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from services.core.checkpoint import Checkpoint
from services.core.errors import InvalidRequest
from services.core.limits import Limits
from services.kinds.kind import Estimate, JobRequest, Json, Kind, Output, Plan, Size, Stored
from services.kinds.stored_result import StoredResult
from services.kinds.wording import Wording, count_headline, counted
from services.queens.board import Board
from services.queens.monte_carlo.sampling import CHAIN_SAMPLES, gap_visits, samples, sampling_seconds
from services.queens.solving.construction import SIDES_WITHOUT_SOLUTION
from services.results.codecs.plain_solutions import Solutions, column_type
from services.results.entries import EntryShape
from services.results.solution_list import SolutionList, chunks_of
from services.storage.chunk import Chunks, Codec

SHARD_SECONDS = 0.2  # short, as most jobs take only seconds


class SampleRequest(JobRequest):
    """Draw solutions at random, with every solution of the board equally likely each time."""

    kind: Literal["queens.sample"]
    n: Size = Field(title="Board size", description="The side of the board.")
    count: Size = Field(
        default=1,
        title="Solutions",
        description="How many to draw. A small board repeats some, and a longer list begins with the same ones.",
    )
    seed: int = Field(default=0, ge=0, lt=2**64, title="Seed", description="The same seed gives the same solutions.")


class SampleResult(BaseModel):
    count: int = Field(description="The solutions that were drawn, which says nothing of how many the board has.")


@dataclass(frozen=True)
class SampleProblem:
    n: int
    count: int
    seed: int


def _job_title(problem: SampleProblem) -> str:
    return f"Draw {counted(problem.count, 'random solution')} of {counted(problem.n, 'queen')}"


def _open(problem: SampleProblem, summary: Json, chunks: Chunks) -> SolutionList:
    return _open_so_far(problem, summary["count"], chunks)


def _open_so_far(problem: SampleProblem, entries: int, chunks: Chunks) -> SolutionList:
    return SolutionList.of_board(Board(problem.n), entries, chunks, is_sorted=False)


class QueensSample(Kind[SampleRequest, SampleProblem]):
    name = "queens.sample"
    request_type = SampleRequest
    problem_type = SampleProblem
    result_type = SampleResult
    examples = ({"n": 30, "count": 10},)
    wording = Wording("Draw random queens solutions", _job_title, count_headline("random solution"))
    stored = StoredResult(["solutions", "sheet", "solution"], _open, _open_so_far)
    default_method = "monte_carlo"

    def problem(self, request: SampleRequest, limits: Limits) -> SampleProblem:
        limits.enforce("max_monte_carlo_n", request.n, "For a sample, n", "/n")
        if request.n in SIDES_WITHOUT_SOLUTION:
            raise InvalidRequest(f"A board of n={request.n} has no solution to draw. Use 4 or more.", "/n")
        return SampleProblem(request.n, request.count, request.seed)

    def estimate(self, problem: SampleProblem) -> Estimate:
        solution_bytes = problem.n * column_type(problem.n - 1).itemsize
        return Estimate(sampling_seconds(problem.n, problem.count), problem.count, problem.count * solution_bytes)

    def plan(self, problem: SampleProblem, estimate: Estimate) -> Plan:
        return Plan.spread(math.ceil(problem.count / CHAIN_SAMPLES), estimate, SHARD_SECONDS)  # a unit is a chain

    def run(self, problem: SampleProblem, plan: Plan, shard: int, checkpoint: Checkpoint) -> Output:
        pieces = (_draw_from_chain(problem, number, checkpoint) for number in plan.units_of(shard))
        return Output.counted(chunks_of(pieces, EntryShape.of_queens(problem.n), Codec.PLAIN_SOLUTIONS))

    def merge(self, problem: SampleProblem, subtotals: Sequence[Json], stored: Stored) -> Json:
        if stored.entries != problem.count:
            raise ValueError(f"{stored.entries} solutions are stored, and {problem.count} were asked for")
        return {"count": stored.entries}


def _draw_from_chain(problem: SampleProblem, number: int, checkpoint: Checkpoint) -> Solutions:
    """Return this chain's share of the list, with one solution in each column."""
    wanted = min(CHAIN_SAMPLES, problem.count - number * CHAIN_SAMPLES)
    drawn = samples(problem.n, problem.seed, number, gap_visits(problem.n), checkpoint)
    return np.column_stack(list(islice(drawn, wanted)))


KIND = QueensSample()
