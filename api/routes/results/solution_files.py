"""Download a list of solutions, or a part or a sample of it."""

from functools import partial

from flask import Response

from api.files.downloads import RANGE_OPTIONS, ranged_download, spooled_download
from api.framework.routing import Routes
from api.routes.results.excerpts import FileQuery, enforce_entry_size
from api.routes.results.opening import open_result
from services.results.exports.excerpt import Excerpt
from services.results.exports.fixed_width import FixedWidthFile
from services.results.exports.npy import npy_file
from services.results.exports.parquet import ROW_GROUP_NUMBERS, parquet_file
from services.results.exports.text import csv_file, csv_header, csv_lines, json_entries
from services.results.solution_list import SolutionList

routes = Routes("Solutions")

SOLUTIONS = "/v1/jobs/<job_id>/solutions"
CSV, NDJSON, NPY = "text/csv", "application/x-ndjson", "application/octet-stream"
PARQUET = "application/vnd.apache.parquet"


@routes.get(f"{SOLUTIONS}.csv", media_types=[CSV], example="base=1", **RANGE_OPTIONS)
def export_solutions_csv(job_id: str, query: FileQuery) -> Response:
    """Stream the solutions as CSV, with a header row."""
    excerpt = _excerpt(job_id, query)
    lines = 1 + len(excerpt)
    if excerpt.has_equal_lines:
        file = FixedWidthFile(excerpt, partial(csv_header, excerpt), csv_lines)
        return ranged_download(file, CSV, lines, excerpt.memory())
    return spooled_download(partial(csv_file, excerpt), CSV, excerpt.numbers, lines, excerpt.memory())


@routes.get(f"{SOLUTIONS}.ndjson", media_types=[NDJSON], example="symmetry=true", **RANGE_OPTIONS)
def export_solutions_ndjson(job_id: str, query: FileQuery) -> Response:
    """Stream the solutions as JSON, one to a line."""
    excerpt = _excerpt(job_id, query)
    if excerpt.has_equal_lines:
        return ranged_download(FixedWidthFile(excerpt, tuple, json_entries), NDJSON, len(excerpt), excerpt.memory())
    return spooled_download(partial(json_entries, excerpt), NDJSON, excerpt.numbers, len(excerpt), excerpt.memory())


@routes.get(f"{SOLUTIONS}.npy", media_types=[NPY], example="sample=10&seed=1", **RANGE_OPTIONS)
def export_solutions_npy(job_id: str, query: FileQuery) -> Response:
    """Stream the solutions as a NumPy array.

    Its shape is (solutions, n), in the smallest unsigned type. `curl -C -` resumes a download.
    """
    excerpt = _excerpt(job_id, query)
    return ranged_download(npy_file(excerpt), memory=excerpt.memory())


@routes.get(f"{SOLUTIONS}.parquet", media_types=[PARQUET], example="offset=0&limit=1000", **RANGE_OPTIONS)
def export_solutions_parquet(job_id: str, query: FileQuery) -> Response:
    """Stream the solutions as Parquet.

    The server needs the `parquet` extra.
    """
    excerpt = _excerpt(job_id, query)
    memory = excerpt.memory(ROW_GROUP_NUMBERS)
    return spooled_download(partial(parquet_file, excerpt), PARQUET, excerpt.numbers, memory=memory)


def _excerpt(job_id: str, query: FileQuery) -> Excerpt:
    opened = open_result(job_id, SolutionList, query.base, query.partial)
    excerpt = query.excerpt(opened, query.run(opened))
    enforce_entry_size(excerpt)
    return excerpt
