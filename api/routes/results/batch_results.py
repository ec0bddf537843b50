"""A batch's results as one file, with a line for each job."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, get_args

from flask import stream_with_context

from api.framework.routing import BaseQuery
from api.framework.state import context, own_job, owner
from api.routes.jobs.replies import job_reply, member_reply
from services.jobs.querying import queries
from services.kinds.kind import JobRequest, Json
from services.kinds.registry import KINDS
from services.results.exports.file import File
from services.results.exports.text import csv_rows

FIRST_COLUMNS = ["id", "kind", "label", "state"]
LAST_COLUMNS = ["error", "cpu_seconds", "metadata"]
FORMULA_STARTS = ("=", "+", "-", "@", "\t")
LINE_BREAKS = str.maketrans({"\n": "\\n", "\r": "\\r"})
PAGE_MEMORY = 8 * 2**20


class Jobs(NamedTuple):
    kinds: Sequence[str]
    """Each job's kind."""
    pages: Iterable[Iterable[Json]]
    """The jobs' replies, which are made as they are read."""

    def memory(self) -> int:
        return PAGE_MEMORY


def select_jobs(batch_id: str, query: BaseQuery) -> Jobs:
    """Stream a batch's jobs as they stand, in the order of the request.

    CSV has a column for each field of their kinds and results. A job that was deleted keeps its line.
    """
    database = context().database
    members = queries.batch_members(database, queries.find_batch(database, owner(), batch_id).id)
    pages = queries.member_pages(database, members)
    replies = ((member_reply(member, job, query.base) for member, job in page) for page in pages)
    return Jobs([member.kind for member in members], replies)


def select_job(job_id: str, query: BaseQuery) -> Jobs:
    """Read a job as it stands, in the layout of a batch's results."""
    job = own_job(job_id)
    return Jobs([job.kind], [[job_reply(job, query.base)]])


def as_ndjson(jobs: Jobs) -> File:
    pieces = ("".join(f"{json.dumps(job)}\n" for job in page).encode() for page in jobs.pages)
    return File(lambda: stream_with_context(pieces), lines=len(jobs.kinds))


def as_csv(jobs: Jobs) -> File:
    columns = _columns(jobs.kinds)

    def pieces() -> Iterator[bytes]:
        yield csv_rows([columns])
        for page in jobs.pages:
            yield csv_rows(_row(job, columns) for job in page)

    return File(lambda: stream_with_context(pieces()), lines=1 + len(jobs.kinds))


def _columns(kind_names: Iterable[str]) -> list[str]:
    """Name the columns from the kinds alone, as the heading is sent before any result has been read."""
    kinds = [KINDS[name] for name in dict.fromkeys(kind_names)]
    result_types: list[Any] = [each for kind in kinds for each in get_args(kind.result_type) or [kind.result_type]]
    asked = [name for kind in kinds for name in kind.request_type.model_fields if name not in JobRequest.model_fields]
    found = [name for result in result_types for name in _under_headings(result.model_fields)]
    return list(dict.fromkeys([*FIRST_COLUMNS, *asked, *found, *LAST_COLUMNS]))


def _under_headings(result: Json) -> Json:
    """Leave out a field such as `count_text` where it repeats `count`. Alone it is an estimate, and is headed so."""
    fields = {}
    for name, value in result.items():
        if not name.endswith("_text"):
            fields[name] = value
        elif (number := name.removesuffix("_text")) not in result:
            fields[f"approximate_{number}"] = value
    return fields


def _row(job: Json, columns: Sequence[str]) -> list[Any]:
    """Make a job's cells. Of a field that both the request and the result have, such as `method`, show the result's."""
    own = {name: job.get(name) for name in (*FIRST_COLUMNS, "cpu_seconds")}
    own |= {"error": job["error"]["detail"] if job.get("error") else None, "metadata": job.get("metadata") or None}
    fields = job.get("spec", {}) | _under_headings(job.get("result") or {}) | own
    return [_cell(fields.get(name)) for name in columns]


def _cell(value: Any) -> Any:
    if not isinstance(value, str):
        return json.dumps(value) if isinstance(value, list | tuple | dict | bool) else value
    text = value.translate(LINE_BREAKS)
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text  # or a spreadsheet would run it
