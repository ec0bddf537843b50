"""`queens.puzzles`: seeded boards that each have exactly one completion."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from services.core.checkpoint import Checkpoint
from services.core.errors import InvalidRequest
from services.core.limits import Limits
from services.kinds.kind import Estimate, JobRequest, Json, Kind, Output, Plan, Size, Stored
from services.kinds.stored_result import StoredResult
from services.kinds.wording import Wording, count_headline, counted
from services.queens.puzzles.making import PuzzleMaker
from services.queens.puzzles.trials import fewest_given, puzzle_seconds
from services.queens.solving.construction import SIDES_WITHOUT_SOLUTION
from services.results.codecs import puzzles
from services.results.puzzle_list import CHUNK_PUZZLES, PuzzleList
from services.storage.chunk import Chunks

SETUP_SECONDS = 0.001
SHARD_SECONDS = 0.1  # short, so that a few thousand puzzles use every core


class PuzzlesRequest(JobRequest):
    """Make puzzles: boards with some queens given, and exactly one completion."""

    kind: Literal["queens.puzzles"]
    n: Size = Field(title="Board size", description="The side of the board.")
    count: Size = Field(default=1, title="Puzzles", description="A longer list begins with the same puzzles.")
    seed: int = Field(default=0, ge=0, lt=2**64, title="Seed", description="The same seed gives the same puzzles.")
    given: int | None = Field(
        default=None,
        ge=0,
        title="Given queens",
        description="Exactly so many queens in each puzzle. By default, queens are removed until none can be.",
    )


class PuzzlesResult(BaseModel):
    count: int = Field(description="The puzzles in the list.")


@dataclass(frozen=True)
class PuzzlesProblem:
    n: int
    count: int
    seed: int
    given: int | None


def _job_title(problem: PuzzlesProblem) -> str:
    title = f"Make {counted(problem.count, 'puzzle')} of {counted(problem.n, 'queen')}"
    return title if problem.given is None else f"{title}, {problem.given} given"


def _open(problem: PuzzlesProblem, summary: Json, chunks: Chunks) -> PuzzleList:
    return PuzzleList(problem.n, summary["count"], chunks)


class QueensPuzzles(Kind[PuzzlesRequest, PuzzlesProblem]):
    name = "queens.puzzles"
    request_type = PuzzlesRequest
    problem_type = PuzzlesProblem
    result_type = PuzzlesResult
    examples = ({"n": 8, "count": 10},)
    wording = Wording("Make queens puzzles", _job_title, count_headline("puzzle"))
    stored = StoredResult(["puzzles"], _open)
    default_method = "backtracking"

    def problem(self, request: PuzzlesRequest, limits: Limits) -> PuzzlesProblem:
        limits.enforce("max_free_rows", request.n, "For puzzles, n", "/n")
        if request.n in SIDES_WITHOUT_SOLUTION:
            raise InvalidRequest(f"A board of n={request.n} has no solution, and so no puzzles. Use 4 or more.", "/n")
        if request.given is not None:
            _refuse_unfit_given(request.n, request.given)
        return PuzzlesProblem(request.n, request.count, request.seed, request.given)

    def estimate(self, problem: PuzzlesProblem) -> Estimate:
        seconds = SETUP_SECONDS + (problem.count * puzzle_seconds(problem.n, problem.given))
        return Estimate(seconds, stored_bytes=problem.count * puzzles.record_bytes(problem.n))

    def plan(self, problem: PuzzlesProblem, estimate: Estimate) -> Plan:
        return Plan.spread(problem.count, estimate, SHARD_SECONDS)

    def run(self, problem: PuzzlesProblem, plan: Plan, shard: int, checkpoint: Checkpoint) -> Output:
        maker, indexes = PuzzleMaker(problem.n), plan.units_of(shard)
        runs = (indexes[start : start + CHUNK_PUZZLES] for start in range(0, len(indexes), CHUNK_PUZZLES))
        made = ([maker.make(problem.seed, index, problem.given, checkpoint) for index in run] for run in runs)
        return Output.counted(map(puzzles.encode, made))

    def merge(self, problem: PuzzlesProblem, subtotals: Sequence[Json], stored: Stored) -> Json:
        if stored.entries != problem.count:
            raise ValueError(f"{stored.entries} puzzles are stored, and {problem.count} were asked for")
        return {"count": stored.entries}


def _refuse_unfit_given(n: int, given: int) -> None:
    if given > n:
        raise InvalidRequest(f"A board of n={n} holds only {counted(n, 'queen')}. Give no more than that.", "/given")
    if given < (fewest := fewest_given(n)):
        raise InvalidRequest(
            f"Puzzles of n={n} with {counted(given, 'given queen')} do not exist, or are too rare to find. "
            f"Ask for {fewest} or more, or leave `given` out.",
            "/given",
        )


KIND = QueensPuzzles()
