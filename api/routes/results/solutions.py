"""Read a list of solutions: a page of it, or one solution as a record."""

from collections.abc import Iterator

from flask import Response
from pydantic import BaseModel, Field

from api.files.downloads import download
from api.framework.routing import Routes, next_page
from api.framework.state import limits
from api.routes.results import solution_files, solution_pictures
from api.routes.results.excerpts import NotationQuery, PageQuery, enforce_entry_size, enforce_page_size, open_solution
from api.routes.results.opening import open_result
from api.routes.results.solution_files import SOLUTIONS
from api.routes.results.solution_pictures import SOLUTION
from services.kinds.kind import Json
from services.queens.symmetry import Symmetry
from services.results.exports import warm_up as exports
from services.results.exports.excerpt import Excerpt
from services.results.exports.text import json_entries, json_page
from services.results.solution_list import SolutionList

routes = Routes("Solutions", solution_files.routes, solution_pictures.routes)
warm_up = exports.warm_up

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
def list_solutions(job_id: str, query: PageQuery) -> Response:
    """Read a page or a sample of the solutions, in lexicographic order."""
    opened = open_result(job_id, SolutionList, query.base, query.partial)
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
    return _json_reply(excerpt, json_page(excerpt, members))


@routes.get(SOLUTION, reply=SolutionRecord, example="notation=algebraic")
def get_solution(job_id: str, index: int, query: NotationQuery) -> Response:
    """Read one solution, with its symmetry class."""
    opened = open_solution(job_id, index, query)
    excerpt = Excerpt(opened.reader, range(index, index + 1), query.notation, opened.base, symmetry=True)
    enforce_entry_size(excerpt)
    return _json_reply(excerpt, json_entries(excerpt))


def _json_reply(excerpt: Excerpt, pieces: Iterator[bytes]) -> Response:
    """Only a solution that outgrows a page is streamed. Any other reply is whole, or else a problem."""
    if excerpt.numbers > limits().max_page_numbers:
        return download(pieces, "application/json", memory=excerpt.memory())
    return Response(b"".join(pieces), mimetype="application/json")
