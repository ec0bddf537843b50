"""Opens a job's stored result for a route."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import PurePosixPath
from typing import Any, Generic, TypeVar

from flask import Response, g, request

from api.files.preconditions import tag_reply
from api.framework.state import app_state, context, limits, own_job
from services.core.errors import DamagedResult, NotFound, NotReady, WrongKind
from services.jobs.job import State
from services.jobs.problems import load_problem
from services.jobs.querying.damage import DAMAGED_PROBLEM
from services.jobs.querying.queries import ONE_JOBS_RESULT
from services.kinds.kind import Kind
from services.kinds.registry import KINDS
from services.kinds.stored_result import ResourceName
from services.storage.chunk_table import StoredChunks
from services.storage.database import AnyRow
from services.storage.unfinished import ChunksSoFar

Reader = TypeVar("Reader")


@dataclass(frozen=True)
class Opened(Generic[Reader]):
    reader: Reader
    base: int
    """The one that was asked for, or else the job's."""
    job: AnyRow
    problem: Any

    @property
    def is_whole(self) -> bool:
        return bool(self.job.state == State.SUCCEEDED)

    @property
    def reason(self) -> str:
        """Say why a job that has succeeded has no solution, if its result tells."""
        return KINDS[self.job.kind].result(self.problem, self.job.summary, self.base).get("reason") or ""

    def description(self, rows: int) -> str:
        """Say as JSON what a file holds that has so many rows of this result."""
        fields = {
            "job_id": self.job.id,
            "kind": self.job.kind,
            "spec": KINDS[self.job.kind].spec(self.problem, self.base),
            "base": self.base,
            "version": (self.job.provenance or {}).get("version"),
            "rows": rows,
        }
        return json.dumps(fields if self.is_whole else fields | {"partial": True}, separators=(",", ":"))


def open_result(job_id: str, resource: ResourceName, base: int | None = None, partial: bool = False) -> Opened[Any]:
    """Open one of the caller's jobs, and tag the reply. With `partial`, an unfinished one gives what it has stored."""
    job = own_job(job_id, ONE_JOBS_RESULT)
    kind = KINDS[job.kind]
    if not has_resource(kind, resource):
        raise WrongKind(f"This is a {job.kind} job, and this route reads the result of a {kinds_with(resource)} job.")
    if job.state != State.SUCCEEDED and partial:
        return _open_so_far(job, base)
    if job.error_detail == DAMAGED_PROBLEM:
        raise NotReady(DAMAGED_PROBLEM)
    if job.state != State.SUCCEEDED:
        cure = "Resume it" if job.finished_at else "Wait for it with ?wait=60 on the job"
        raise NotReady(f"This job's state is {job.state}, so it has no result yet. {cure}.")
    opened = open_succeeded(job, base)
    if opened.reader is None:
        raise NotFound(f"This job has no solution, so there is nothing to show. {opened.reason}".strip())
    tag_reply(job.result_id, opened.base)
    return opened


def open_succeeded(job: AnyRow, base: int | None) -> Opened[Any]:
    """Open a job that has succeeded. Its reader is None if it has nothing to read."""
    problem = load_problem(KINDS[job.kind], job.problem)
    return Opened(_reader(job, problem), job.base if base is None else base, job, problem)


def result_links(job: AnyRow, problem: Any) -> dict[str, str]:
    """Return the links to the result of a job that has succeeded, as paths under the job."""
    reader = _reader(job, problem)
    return {} if reader is None else app_state().links.of_result(KINDS[job.kind], reader, limits())


def batch_links(kind_names: Iterable[str], is_done: bool) -> dict[str, str]:
    """Return the links to the files of a batch that has these kinds of job, as paths under the batch."""
    return app_state().links.of_batch(is_done and any(has_resource(KINDS[name], "solutions") for name in kind_names))


def _reader(job: AnyRow, problem: Any) -> Any:
    stored = KINDS[job.kind].stored
    return stored and stored.open(problem, job.summary, StoredChunks(context().database, job.result_id))


def _open_so_far(job: AnyRow, base: int | None) -> Opened[Any]:
    kind, base = KINDS[job.kind], job.base if base is None else base
    if job.error_detail == DAMAGED_PROBLEM:
        raise DamagedResult(DAMAGED_PROBLEM)
    if not (kind.stored and kind.stored.open_so_far):
        raise NotReady(f"A {kind.name} job has nothing to read until it has succeeded. Wait for it with ?wait=60.")
    problem, chunks = load_problem(kind, job.problem), ChunksSoFar(context().database, job.result_id)
    tag_reply(job.result_id, base, chunks.entries)
    g.is_partial = True
    return Opened(kind.stored.open_so_far(problem, chunks.entries, chunks), base, job, problem)


def has_resource(kind: Kind[Any, Any], resource: ResourceName) -> bool:
    return kind.stored is not None and resource in kind.stored.resources


def kinds_with(resource: ResourceName) -> str:
    return " or ".join(name for name, kind in KINDS.items() if has_resource(kind, resource))


def mark_if_partial(response: Response) -> Response:
    """Mark a part of an unfinished list. A browser, or `curl -OJ`, saves solutions.csv as solutions.partial.csv."""
    if g.get("is_partial") and response.status_code < HTTPStatus.BAD_REQUEST:
        response.headers["Bezzel-Complete"] = "false"
        if (name := PurePosixPath(request.path)).suffix:
            response.headers.set("Content-Disposition", "inline", filename=f"{name.stem}.partial{name.suffix}")
    return response
