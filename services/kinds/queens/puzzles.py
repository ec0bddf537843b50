"""`queens.puzzles`: seeded boards that each have exactly one completion."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from services.core.checkpoint import Checkpoint
from services.core.errors import InvalidRequest
from services.core.fields import omitted_at
from services.core.limits import Limits
from services.kinds.kind import Estimate, JobRequest, Json, Kind, Output, Plan, Size, Stored
from services.kinds.stored_result import StoredResult
from services.kinds.wording import Wording, count_headline, counted
from services.queens.puzzles.making import Criteria, PuzzleMaker
from services.queens.puzzles.splits import Split
from services.queens.puzzles.trials import FEWEST_SUCCESSES, fewest_given, is_selective, puzzle_seconds, try_selection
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
    split: Split | None = Field(
        default=None,
        title="Split",
        description="A part of a dataset. Two parts share no solution, nor its rotations or mirror images.",
    )
    min_effort: int | None = Field(default=None, ge=0, lt=2**53, title="Least effort", description="No easier puzzles.")
    max_effort: int | None = Field(default=None, ge=0, lt=2**53, title="Most effort", description="No harder puzzles.")


class PuzzlesResult(BaseModel):
    count: int = Field(description="The puzzles in the list.")


@dataclass(frozen=True)
class PuzzlesProblem:
    n: int
    count: int
    seed: int
    given: int | None
    split: Split | None = omitted_at(None)
    min_effort: int | None = omitted_at(None)
    max_effort: int | None = omitted_at(None)

    @property
    def criteria(self) -> Criteria:
        return Criteria(self.given, self.split, self.min_effort, self.max_effort)


def _job_title(problem: PuzzlesProblem) -> str:
    noun = f"{problem.split} puzzle" if problem.split else "puzzle"
    title = f"Make {counted(problem.count, noun)} of {counted(problem.n, 'queen')}"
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
        criteria = Criteria(request.given, request.split, request.min_effort or None, request.max_effort)
        if is_selective(criteria):
            _refuse_unfit_selection(request.n, criteria)
        return PuzzlesProblem(request.n, request.count, request.seed, *criteria)

    def estimate(self, problem: PuzzlesProblem) -> Estimate:
        seconds = SETUP_SECONDS + (problem.count * puzzle_seconds(problem.n, problem.criteria))
        return Estimate(seconds, stored_bytes=problem.count * puzzles.record_bytes(problem.n))

    def plan(self, problem: PuzzlesProblem, estimate: Estimate) -> Plan:
        return Plan.spread(problem.count, estimate, SHARD_SECONDS)

    def run(self, problem: PuzzlesProblem, plan: Plan, shard: int, checkpoint: Checkpoint) -> Output:
        maker, indexes = PuzzleMaker(problem.n), plan.units_of(shard)
        runs = (indexes[start : start + CHUNK_PUZZLES] for start in range(0, len(indexes), CHUNK_PUZZLES))
        made = ([maker.make(problem.seed, index, problem.criteria, checkpoint) for index in run] for run in runs)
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


def _refuse_unfit_selection(n: int, criteria: Criteria) -> None:
    if criteria.max_effort is not None and criteria.max_effort < (criteria.min_effort or 0):
        raise InvalidRequest("It is less than `min_effort`. Swap the two.", "/max_effort")
    efforts, successes, _ = try_selection(n, criteria)
    if successes >= FEWEST_SUCCESSES:
        return
    puzzles_asked_for = f"Puzzles of n={n}" + ("" if criteria.given is None else f" with {criteria.given} given")
    if all(map(criteria.allows_effort, efforts)):
        cure = "Use a larger n or more given queens. Every split has solutions from n=7 up."
        cause = f"{puzzles_asked_for} in the {criteria.split} split" if criteria.split else puzzles_asked_for
        raise InvalidRequest(
            f"{cause} do not exist, or are too rare to find. {cure}", "/split" if criteria.split else "/given"
        )
    raise InvalidRequest(
        f"{puzzles_asked_for} in that range of effort do not exist, or are too rare to find. "
        f"A trial met efforts from {efforts[0]:,} to {efforts[-1]:,}. Widen the range, or change n.",
        "/min_effort" if criteria.min_effort else "/max_effort",
    )


KIND = QueensPuzzles()
