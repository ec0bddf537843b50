"""Read a list of solutions: a page of it, one solution as a record, or a file."""

from dataclasses import replace

from flask import Response
from pydantic import BaseModel, Field

from api.access.cost import Cost
from api.files.downloads import send
from api.framework.routing import Later, Routes, next_page
from api.framework.state import limits
from api.routes.results.excerpts import (
    FileQuery,
    NotationQuery,
    PageQuery,
    enforce_entry_size,
    enforce_page_size,
    open_solution,
)
from api.routes.results.opening import open_result
from services.kinds.kind import Json
from services.queens.symmetry import Symmetry
from services.results.exports.excerpt import Excerpt
from services.results.exports.file import File, Stream
from services.results.exports.text import json_entries, json_page

routes = Routes("Solutions")

SOLUTIONS = "/v1/jobs/<job_id>/solutions"
SOLUTION = f"{SOLUTIONS}/<int:index>"

Written = list[int] | list[list[int]] | list[str]


class IndexedSolution(BaseModel):
    index: int
    solution: Written


class SolutionRecord(IndexedSolution):
    representative: Written = Field(description="The smallest solution of the class.")
    symmetry: Symmetry = Field(description="The first move that takes the representative to this solution.")
    class_size: int


class SolutionPage(BaseModel):
    total: int = Field(description="The length of the whole list, or of the run that `prefix` finds.")
    offset: int
    first_index: int | None = Field(default=None, description="With `prefix`: where its run starts in the whole list.")
    complete: bool | None = Field(default=None, description="With `partial`: false until the job has succeeded.")
    indexes: list[int] = Field(default=[], description="Only in a sample: where each entry stands in the list.")
    solutions: list[Written | SolutionRecord | IndexedSolution]
    next: str | None


@routes.get(SOLUTIONS, reply=SolutionPage, example="offset=0&limit=10")
def list_solutions(job_id: str, query: PageQuery) -> Response | Later:
    """Read a page or a sample of the solutions.

    They are in lexicographic order, unless they were drawn at random.
    """
    opened = open_result(job_id, "solutions", query.base, query.partial)
    run = query.run(opened)
    excerpt = query.excerpt(opened, run)
    enforce_page_size(excerpt)
    members: Json = {"total": len(run), "offset": query.offset, "next": None}
    if query.prefix is not None:
        members["first_index"] = run.start
    if query.partial:
        members["complete"] = opened.is_whole
    if not isinstance(excerpt.indexes, range):
        members["indexes"] = excerpt.indexes.tolist()
    elif excerpt.indexes.stop < run.stop:
        members["next"] = next_page(offset=excerpt.indexes.stop - run.start)
    return _json_reply(excerpt, lambda: json_page(excerpt, members))


@routes.get(SOLUTION, reply=SolutionRecord, example="notation=algebraic")
def get_solution(job_id: str, index: int, query: NotationQuery) -> Response | Later:
    """Read one solution, with its symmetry class."""
    opened = open_solution(job_id, index, query)
    excerpt = Excerpt(
        opened.reader.without_board(), range(index, index + 1), query.notation, opened.base, symmetry=True
    )
    enforce_entry_size(excerpt)
    return _json_reply(excerpt, lambda: json_entries(excerpt))


def select_solutions(job_id: str, query: FileQuery) -> Excerpt:
    """Stream the solutions.

    CSV has a header row. An array has the shape (solutions, n), in the smallest unsigned type.
    """
    opened = open_result(job_id, "solutions", query.base, query.partial)
    excerpt = query.excerpt(opened, query.run(opened))
    enforce_entry_size(excerpt)
    return replace(excerpt, description=opened.description(rows=len(excerpt)))


def _json_reply(excerpt: Excerpt, write: Stream) -> Response | Later:
    """Reply with JSON that is made whole before it is sent. Only a solution that outgrows a page is streamed."""
    if excerpt.numbers > limits().max_page_numbers:
        return Later(lambda: send(File(write), "application/json"), Cost(memory=excerpt.memory()))
    return Response(b"".join(write()), mimetype="application/json")
