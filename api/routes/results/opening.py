"""Opens a job's stored result for a route."""

from dataclasses import dataclass
from http import HTTPStatus
from pathlib import PurePosixPath
from typing import Any, Generic, TypeVar

from flask import Response, g, request

from api.files.preconditions import tag_reply
from api.framework.state import context, own_job
from services.core.errors import DamagedResult, NotReady, WrongKind
from services.jobs.job import State
from services.jobs.problems import load_problem
from services.jobs.querying.damage import DAMAGED_PROBLEM
from services.kinds.kind import Json, Kind
from services.kinds.registry import KINDS
from services.queens.occupancy.heat_map import Occupancy
from services.queens.showing.layers import Layers
from services.results.puzzle_list import PuzzleList
from services.results.solution_list import SolutionList
from services.results.stored_board import StoredBoard
from services.results.tiled_board import TiledBoard
from services.storage.chunk_table import StoredChunks
from services.storage.unfinished import ChunksSoFar

Reader = TypeVar("Reader")

READERS: dict[str, type] = {
    "solutions": SolutionList,
    "puzzles": PuzzleList,
    "occupancy": Occupancy,
    "layers": Layers,
    "board": StoredBoard,
    "tiles": TiledBoard,
}


@dataclass(frozen=True)
class Opened(Generic[Reader]):
    reader: Reader
    base: int
    """The one that was asked for, or else the job's."""
    result: Json
    """Empty unless it is whole."""
    is_whole: bool = True


def open_result(
    job_id: str, reader_type: type[Reader], base: int | None = None, partial: bool = False
) -> Opened[Reader]:
    """With `partial`, an unfinished job gives what it has stored from the start, if its kind can."""
    database = context().database
    job = own_job(job_id)
    kind = KINDS[job.kind]
    if not (kind.stored and _is_read_by(kind, reader_type)):
        fitting = " or ".join(name for name, other in KINDS.items() if _is_read_by(other, reader_type))
        raise WrongKind(f"This is a {job.kind} job, and this route reads the result of a {fitting} job.")
    if job.state != State.SUCCEEDED and not partial:
        cure = "Resume it" if job.finished_at else "Wait for it with ?wait=60 on the job"
        raise NotReady(f"This job's state is {job.state}, so it has no result yet. {cure}.")
    if job.error_detail == DAMAGED_PROBLEM:
        raise DamagedResult(DAMAGED_PROBLEM)
    problem, base = load_problem(kind, job.problem), job.base if base is None else base
    if job.state == State.SUCCEEDED:
        tag_reply(job.result_id, base)
        reader = kind.stored.open(problem, job.summary, StoredChunks(database, job.result_id))
        return Opened(reader, base, kind.result(problem, job.summary, base))
    if not kind.stored.open_so_far:
        raise NotReady(f"A {kind.name} job has nothing to read until it has succeeded. Wait for it with ?wait=60.")
    chunks = ChunksSoFar(database, job.result_id)
    tag_reply(job.result_id, base, chunks.entries)
    g.is_partial = True
    return Opened(kind.stored.open_so_far(problem, chunks.entries, chunks), base, {}, is_whole=False)


def mark_if_partial(response: Response) -> Response:
    """A browser, or `curl -OJ`, saves solutions.csv as solutions.partial.csv."""
    if g.get("is_partial") and response.status_code < HTTPStatus.BAD_REQUEST:
        response.headers["Bezzel-Complete"] = "false"
        if (name := PurePosixPath(request.path)).suffix:
            response.headers.set("Content-Disposition", "inline", filename=f"{name.stem}.partial{name.suffix}")
    return response


def _is_read_by(kind: Kind[Any, Any], reader_type: type) -> bool:
    resources = kind.stored.resources if kind.stored else ()
    return any(issubclass(READERS[name], reader_type) for name in resources if name in READERS)
