"""`queens.enumerate`: a board's solutions, stored in lexicographic order."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import NDArray
from pydantic import BaseModel, Field

from services.core.checkpoint import Checkpoint
from services.core.errors import InvalidRequest
from services.core.limits import Limits
from services.kinds.kind import Estimate, Json, Kind, Output, Plan, Size, Stored
from services.kinds.queens.list_methods import ListingMethod, listing_method
from services.kinds.queens.list_plans import start_of
from services.kinds.queens.request import BoardRequest, board_spec, board_title, evident_reason
from services.kinds.stored_result import StoredResult
from services.kinds.wording import Wording, counted
from services.queens.listing.selection import Selection
from services.queens.listing.symmetric import fills_the_rows
from services.queens.search.orbits import Rotation
from services.results.codecs import ranked_solutions
from services.results.codecs.key_ranking import numbers_of_keys
from services.results.entries import EntryShape
from services.results.solution_list import SolutionList, chunks_of, in_chunk_sizes
from services.storage.chunk import Chunks, Codec


class EnumerateRequest(BoardRequest):
    """List the solutions, in lexicographic order."""

    kind: Literal["queens.enumerate"]
    unique: bool = Field(
        default=False,
        title="One of each symmetry class",
        description="Keep only the smallest solution of each symmetry class.",
    )
    unchanged_by: Rotation | None = Field(
        default=None,
        title="Unchanged by",
        description="Search only for the solutions that this turn of the board leaves as they are.",
    )
    limit: Size | None = Field(default=None, title="Only the first", description="Keep only the first so many.")

    @property
    def alternative(self) -> str | None:
        if self.has_constraints or self.torus or self.unchanged_by:
            return None
        return "For solutions drawn at random, submit queens.sample."


class EnumerateResult(BaseModel):
    count: int = Field(description="The solutions in the list.")
    complete: bool = Field(description="False when `limit` left some out.")
    stored_bytes: int
    reason: str | None = Field(default=None, description="Why there is no solution, if that needs no search.")


@dataclass(frozen=True)
class ListProblem:
    selection: Selection
    limit: int | None = None

    @property
    def method(self) -> ListingMethod:
        return listing_method(self.selection.board)


def _job_title(problem: ListProblem) -> str:
    remarks = ["unique"] if problem.selection.unique else []
    if rotation := problem.selection.unchanged_by:
        remarks.append(f"unchanged by a {rotation.replace('_', ' ')}")
    if problem.limit is not None:
        remarks.append(f"first {problem.limit:,}")
    return board_title("List", problem.selection.board, *remarks)


def _headline(problem: ListProblem, result: Json) -> str:
    found = counted(result["count"], "unique solution" if problem.selection.unique else "solution")
    return found if result["complete"] else f"{found}, and more beyond the limit"


def _open(problem: ListProblem, summary: Json, chunks: Chunks) -> SolutionList:
    return SolutionList.of_board(problem.selection.board, summary["count"], chunks, summary["half"])


def _open_so_far(problem: ListProblem, entries: int, chunks: Chunks) -> SolutionList:
    return _open(problem, {"count": min(entries, problem.limit or entries), "half": None}, chunks)


class QueensEnumerate(Kind[EnumerateRequest, ListProblem]):
    name = "queens.enumerate"
    request_type = EnumerateRequest
    problem_type = ListProblem
    result_type = EnumerateResult
    examples = ({"n": 8}, {"n": 8, "unique": True}, {"n": 8, "unchanged_by": "half_turn"}, {"n": 12})
    wording = Wording("List queens solutions", _job_title, _headline)
    stored = StoredResult(["solutions", "sheet", "solution"], _open, _open_so_far)
    default_method = "backtracking"

    def problem(self, request: EnumerateRequest, limits: Limits) -> ListProblem:
        request.enforce_search_limit(limits, "For a list, n")
        selection = Selection(request.board(), request.unique, request.unchanged_by)
        _refuse_unfit_symmetry(selection)
        return ListProblem(selection, request.limit)

    def spec(self, problem: ListProblem, base: int) -> Json:
        selection = problem.selection
        spec = board_spec(selection.board, base) | {"unique": selection.unique, "limit": problem.limit}
        return spec | {"unchanged_by": selection.unchanged_by} if selection.unchanged_by else spec

    def estimate(self, problem: ListProblem) -> Estimate:
        return problem.method.estimate(problem.selection, problem.limit)

    def plan(self, problem: ListProblem, estimate: Estimate) -> Plan:
        return problem.method.plan(problem.selection, problem.limit, estimate)

    def run(self, problem: ListProblem, plan: Plan, shard: int, checkpoint: Checkpoint) -> Output:
        selection, n = problem.selection, problem.selection.board.n
        if selection.is_whole_board and n in ranked_solutions.SIZES:
            # The list holds just what the search finds, so its keys need not be spelled and checked.
            runs = selection.runs(start_of(plan, shard), start_of(plan, shard + 1), checkpoint)
            numbers = _within(problem.limit, map(numbers_of_keys, runs))
            return Output.counted(map(ranked_solutions.encode_numbers, in_chunk_sizes(numbers)))
        pieces = problem.method.pieces(selection, plan, shard, checkpoint)
        codec = Codec.RANKED_SOLUTIONS if n in ranked_solutions.SIZES else Codec.PLAIN_SOLUTIONS
        return Output.counted(chunks_of(_within(problem.limit, pieces), EntryShape.of_queens(n), codec))

    def merge(self, problem: ListProblem, subtotals: Sequence[Json], stored: Stored) -> Json:
        halved = problem.selection.is_halved
        known = stored.entries * (2 if halved else 1)
        count = min(known, problem.limit or known)
        half = stored.entries if halved else None
        return {"count": count, "complete": count == known, "stored_bytes": stored.size, "half": half}

    def result(self, problem: ListProblem, summary: Json, base: int) -> Json:
        fields = {name: summary[name] for name in ("count", "complete", "stored_bytes")}
        if reason := evident_reason(problem.selection.board, base) or _turn_reason(problem.selection):
            fields["reason"] = reason
        return fields


def _refuse_unfit_symmetry(selection: Selection) -> None:
    board = selection.board
    if selection.unique and board.torus:
        detail = (
            "unique knows only a flat board's eight symmetries, and a torus has many more. "
            "Leave it out. To learn how many classes a torus has, count it."
        )
        raise InvalidRequest(detail, "/unique")
    if selection.unique and not board.is_open:
        detail = "Fixed queens and blocked squares break the board's symmetry. Leave them out, or leave out unique."
        raise InvalidRequest(detail, "/unique")
    if selection.unchanged_by and board.torus:
        detail = "Only a flat board is searched by its turns. Leave out unchanged_by, or leave out torus."
        raise InvalidRequest(detail, "/unchanged_by")


def _turn_reason(selection: Selection) -> str | None:
    if selection.unchanged_by and not fills_the_rows(selection.board.n, selection.unchanged_by):
        return "A quarter turn groups queens in fours, but for one in the centre, so n must be 4k or 4k + 1."
    return None


def _within(limit: int | None, pieces: Iterable[NDArray[Any]]) -> Iterator[NDArray[Any]]:
    """Yield the first `limit` solutions, and one more, which tells whether the limit left any out."""
    if limit is None:
        yield from pieces
        return
    wanted = limit + 1
    for piece in pieces:
        yield piece[:, :wanted]
        wanted -= piece.shape[1]
        if wanted <= 0:
            return


KIND = QueensEnumerate()
