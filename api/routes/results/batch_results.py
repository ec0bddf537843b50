"""A batch's results as one file, with a line for each job."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, get_args

from flask import Response, stream_with_context

from api.files.downloads import download
from api.framework.routing import BaseQuery, Routes
from api.framework.state import context, owner
from api.routes.jobs.replies import member_reply
from api.routes.jobs.shards import NDJSON
from services.jobs.querying import queries
from services.kinds.kind import JobRequest, Json
from services.kinds.registry import KINDS
from services.storage.database import AnyRow

routes = Routes("Batches")

FIRST_COLUMNS = ["id", "kind", "label", "state"]
LAST_COLUMNS = ["error", "cpu_seconds"]
FORMULA_STARTS = ("=", "+", "-", "@", "\t")
LINE_BREAKS = str.maketrans({"\n": "\\n", "\r": "\\r"})


@routes.get("/v1/batches/<batch_id>/results.ndjson", media_types=[NDJSON])
def export_results_as_ndjson(batch_id: str, query: BaseQuery) -> Response:
    """Stream a batch's jobs as they stand, one a line, in the order of the request."""
    members = _members(batch_id)
    pieces = ("".join(f"{json.dumps(job)}\n" for job in page).encode() for page in _pages(members, query.base))
    return download(stream_with_context(pieces), NDJSON, lines=len(members))


@routes.get("/v1/batches/<batch_id>/results.csv", media_types=["text/csv"])
def export_results_as_csv(batch_id: str, query: BaseQuery) -> Response:
    """Stream a batch's jobs as a table, with a column for each field of their kinds and results."""
    members = _members(batch_id)
    columns = _columns(member.kind for member in members)
    pages = (_csv(_row(job, columns) for job in page) for page in _pages(members, query.base))
    pieces = (piece for piece in chain([_csv([columns])], pages))
    return download(stream_with_context(pieces), "text/csv", lines=1 + len(members))


def _members(batch_id: str) -> Sequence[AnyRow]:
    database = context().database
    return queries.batch_members(database, queries.find_batch(database, owner(), batch_id).id)


def _pages(members: Sequence[AnyRow], base: int | None) -> Iterator[list[Json]]:
    """A job that is deleted meanwhile keeps its line, so that the file has as many as it promised."""
    for page in queries.member_pages(context().database, members):
        yield [member_reply(member, job, base) for member, job in page]


def _columns(kind_names: Iterable[str]) -> list[str]:
    """From the kinds alone, as the heading is sent before any result has been read."""
    kinds = [KINDS[name] for name in dict.fromkeys(kind_names)]
    result_types: list[Any] = [each for kind in kinds for each in get_args(kind.result_type) or [kind.result_type]]
    asked = [name for kind in kinds for name in kind.request_type.model_fields if name not in JobRequest.model_fields]
    found = [name for result in result_types for name in result.model_fields if not name.endswith("count_text")]
    return list(dict.fromkeys([*FIRST_COLUMNS, *asked, *found, *LAST_COLUMNS]))


def _row(job: Json, columns: Sequence[str]) -> list[Any]:
    """Where the request and the result have a field of one name, such as `method`, the result's is shown."""
    own = {name: job.get(name) for name in (*FIRST_COLUMNS, "cpu_seconds")}
    error = job["error"]["detail"] if job.get("error") else None
    fields = job.get("spec", {}) | (job.get("result") or {}) | own | {"error": error}
    return [_cell(fields.get(name)) for name in columns]


def _cell(value: Any) -> Any:
    if not isinstance(value, str):
        return json.dumps(value) if isinstance(value, list | tuple | dict | bool) else value
    text = value.translate(LINE_BREAKS)
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text  # or a spreadsheet would run it


def _csv(rows: Iterable[Sequence[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()
