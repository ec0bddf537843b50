"""Opens a job's stored result for a route."""

from dataclasses import dataclass
from http import HTTPStatus
from pathlib import PurePosixPath
from typing import Any, Generic, TypeVar

from flask import Response, g, request

from api.files.preconditions import tag_reply
from api.framework.state import admission, context, owner
from services.core.errors import NotReady, WrongKind
from services.jobs.job import State
from services.jobs.problems import load_problem
from services.jobs.querying.queries import find_job
from services.kinds.kind import Json, Kind
from services.kinds.registry import KINDS
from services.storage.chunk_table import StoredChunks
from services.storage.unfinished import ChunksSoFar

Reader = TypeVar("Reader")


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
    job = find_job(database, owner(), job_id)
    kind = KINDS[job.kind]
    if not _is_read_by(kind, reader_type):
        fitting = " or ".join(name for name, other in KINDS.items() if _is_read_by(other, reader_type))
        raise WrongKind(f"This is a {job.kind} job, and this route reads the result of a {fitting} job.")
    if job.state != State.SUCCEEDED and not partial:
        cure = "Resume it" if job.finished_at else "Wait for it with ?wait=60 on the job"
        raise NotReady(f"This job's state is {job.state}, so it has no result yet. {cure}.")
    admission().expect_json(len(job.problem))
    problem, base = load_problem(kind, job.problem), job.base if base is None else base
    if job.state == State.SUCCEEDED:
        tag_reply(job.result_id, base)
        reader = kind.open(problem, job.summary, StoredChunks(database, job.result_id))
        return Opened(reader, base, kind.result(problem, job.summary, base))
    chunks = ChunksSoFar(database, job.result_id)
    tag_reply(job.result_id, base, chunks.entries)
    g.is_partial = True
    return Opened(kind.open_so_far(problem, chunks.entries, chunks), base, {}, is_whole=False)


def mark_if_partial(response: Response) -> Response:
    """A browser, or `curl -OJ`, saves solutions.csv as solutions.partial.csv."""
    if g.get("is_partial") and response.status_code < HTTPStatus.BAD_REQUEST:
        response.headers["Bezzel-Complete"] = "false"
        if (name := PurePosixPath(request.path)).suffix:
            response.headers.set("Content-Disposition", "inline", filename=f"{name.stem}.partial{name.suffix}")
    return response


def _is_read_by(kind: Kind[Any, Any], reader_type: type) -> bool:
    return kind.reader_type is not None and issubclass(kind.reader_type, reader_type)
