"""Read a list of puzzles: a page of it, or a file."""

from functools import partial

from flask import Response
from pydantic import BaseModel, Field

from api.access.cost import Cost
from api.files.downloads import RANGE_OPTIONS, spooled_download
from api.framework.routing import LARGEST_INDEX, BaseQuery, Routes, next_page
from api.framework.state import admission, limits
from api.routes.results.opening import open_result
from api.routes.results.solution_files import CSV, NDJSON, PARQUET
from services.kinds.kind import Json
from services.results.exports.puzzle_files import (
    PuzzleExcerpt,
    puzzles_csv,
    puzzles_ndjson,
    puzzles_parquet,
    questions_text,
)
from services.results.puzzle_list import PuzzleList

routes = Routes("Puzzles")

PUZZLES = "/v1/jobs/<job_id>/puzzles"
MEMORY = 16 * 2**20  # of a download: a chunk of the largest puzzles, as records and as text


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


class PuzzlePage(BaseModel):
    total: int = Field(description="The length of the whole list.")
    offset: int
    next: str | None
    puzzles: list[PuzzleRecord]


@routes.get(PUZZLES, reply=PuzzlePage, example="offset=0&limit=10")
def list_puzzles(job_id: str, query: PuzzlePageQuery) -> Json:
    """Read a page of the puzzles."""
    excerpt = _open(job_id, query)
    what = f"At {excerpt.entry_numbers:,} to a puzzle, the count of squares in this page (a file has no such limit)"
    limits().enforce("max_page_numbers", excerpt.numbers, what, "/limit")
    admission().charge(Cost(numbers=excerpt.numbers))
    total, stop = excerpt.puzzles.total, excerpt.indexes.stop
    following = next_page(offset=stop) if stop < total else None
    return {"total": total, "offset": query.offset, "next": following, "puzzles": list(excerpt.records())}


@routes.get(f"{PUZZLES}.ndjson", media_types=[NDJSON], example="base=1", **RANGE_OPTIONS)
def export_puzzles_ndjson(job_id: str, query: PuzzleFileQuery) -> Response:
    """Stream the puzzles as JSON, one to a line."""
    excerpt = _open(job_id, query)
    return spooled_download(partial(puzzles_ndjson, excerpt), NDJSON, excerpt.numbers, len(excerpt), MEMORY)


@routes.get(f"{PUZZLES}.csv", media_types=[CSV], example="offset=0&limit=1000", **RANGE_OPTIONS)
def export_puzzles_csv(job_id: str, query: PuzzleFileQuery) -> Response:
    """Stream the puzzles as CSV, with a header row.

    `fixed` and `solution` are JSON. `question` and `answer` are quoted, and hold line breaks.
    """
    excerpt = _open(job_id, query)
    return spooled_download(partial(puzzles_csv, excerpt), CSV, excerpt.numbers, excerpt.csv_lines, MEMORY)


@routes.get(f"{PUZZLES}.parquet", media_types=[PARQUET], example="offset=0&limit=1000", **RANGE_OPTIONS)
def export_puzzles_parquet(job_id: str, query: PuzzleFileQuery) -> Response:
    """Stream the puzzles as Parquet.

    The server needs the `parquet` extra.
    """
    excerpt = _open(job_id, query)
    return spooled_download(partial(puzzles_parquet, excerpt), PARQUET, excerpt.numbers, memory=2 * MEMORY)


@routes.get(f"{PUZZLES}.txt", media_types=["text/plain"], example="limit=10", **RANGE_OPTIONS)
def export_puzzles_txt(job_id: str, query: PuzzleFileQuery) -> Response:
    """Stream the puzzles' questions alone, as text."""
    excerpt = _open(job_id, query)
    return spooled_download(partial(questions_text, excerpt), "text/plain", excerpt.numbers, excerpt.text_lines, MEMORY)


def _open(job_id: str, query: PuzzleFileQuery) -> PuzzleExcerpt:
    opened = open_result(job_id, PuzzleList, query.base)
    indexes = range(opened.reader.total)[query.offset :][: query.limit]
    return PuzzleExcerpt(opened.reader, indexes, opened.base)
