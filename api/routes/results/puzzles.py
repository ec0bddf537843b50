"""Read a list of puzzles: a page of it, or a file."""

from pydantic import BaseModel, Field

from api.access.cost import Cost
from api.framework.routing import LARGEST_INDEX, BaseQuery, Later, Routes, next_page
from api.framework.state import limits
from api.routes.results.opening import Opened, open_result
from services.results.exports.puzzle_files import PuzzleExcerpt
from services.results.puzzle_list import PuzzleList

routes = Routes("Puzzles")

PUZZLES = "/v1/jobs/<job_id>/puzzles"


class PuzzleFileQuery(BaseQuery):
    offset: int = Field(default=0, ge=0, le=LARGEST_INDEX, description="The index of the first puzzle.")
    limit: int | None = Field(default=None, ge=1, le=LARGEST_INDEX, description="All the rest by default.")


class PuzzlePageQuery(PuzzleFileQuery):
    limit: int = Field(default=100, ge=1, le=LARGEST_INDEX, description="The most puzzles in the page.")


class PuzzleRecord(BaseModel):
    effort: int = Field(description="The queens that backtracking places to find the completion and rule out others.")
    fixed: list[tuple[int, int]] = Field(description="The given queens, as [row, col].")
    solution: list[int] = Field(description="The one completion, as the column of each row's queen.")
    question: str
    answer: str
    id: str = Field(description="A short hash of `n` and `fixed`, so equal puzzles have equal ids.")
    n: int = Field(description="The side of the board.")


class PuzzlePage(BaseModel):
    total: int = Field(description="The length of the whole list.")
    offset: int
    next: str | None
    puzzles: list[PuzzleRecord]


@routes.get(PUZZLES, reply=PuzzlePage, example="offset=0&limit=10")
def list_puzzles(job_id: str, query: PuzzlePageQuery) -> Later:
    """Read a page of the puzzles."""
    excerpt = select_puzzles(job_id, query)
    what = f"At {excerpt.entry_numbers:,} to a puzzle, the count of squares in this page (a file has no such limit)"
    limits().enforce("max_page_numbers", excerpt.numbers, what, "/limit")
    total, stop = excerpt.puzzles.total, excerpt.indexes.stop
    following = next_page(offset=stop) if stop < total else None
    members = {"total": total, "offset": query.offset, "next": following}
    return Later(lambda: members | {"puzzles": list(excerpt.records())}, Cost(numbers=excerpt.numbers))


def select_puzzles(job_id: str, query: PuzzleFileQuery) -> PuzzleExcerpt:
    """Stream the puzzles.

    In CSV, `fixed` and `solution` are JSON, and `question` and `answer` hold line breaks. Text has the questions alone.
    """
    opened: Opened[PuzzleList] = open_result(job_id, "puzzles", query.base)
    indexes = range(opened.reader.total)[query.offset :][: query.limit]
    return PuzzleExcerpt(opened.reader, indexes, opened.base, opened.description(rows=len(indexes)))
