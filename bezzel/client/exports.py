"""Which route gives a result in which format, and how its download resumes."""

from bezzel.client.formats import (
    BATCH_LIST_FORMATS,
    BATCH_RESULT_FORMATS,
    is_one_solution,
    require_format,
    require_one_of,
)
from bezzel.client.records import Batch, Job, Json, path_of
from bezzel.client.streams import ByteStream, LineStream, Stream

LINE_FORMATS = ("csv", "ndjson", "txt")


def list_query(options: Json) -> Json:
    """Turn a reader's options into query parameters. A `prefix` may be any sequence of numbers."""
    query = {name: value for name, value in options.items() if value is not None}
    if not isinstance(prefix := query.get("prefix", ""), str):
        query["prefix"] = ",".join(map(str, prefix))
    return query


def export_stream(job: Job, kind: Json, format: str, options: Json) -> Stream:
    query = list_query(options)
    require_format(kind, format, query.get("index"))
    if is_one_solution(kind, query.get("index")):
        index = int(query.pop("index"))
        return ByteStream(f"{path_of(job)}/solutions/{index}.{format}", query)

    file = kind["links"][format]
    path, pages = f"{path_of(job)}/{file}", file.removesuffix(f".{format}")
    if format not in LINE_FORMATS or pages not in kind["links"]:
        return ByteStream(path, query)
    if pages == "board":
        top = int(query["top"] if "top" in query else query.get("base", job.base))
        return LineStream(path, query, lambda taken: _later(query, "top", top, "height", taken))
    headings = int(format == "csv")
    may_span_lines = format != "ndjson" and pages != "solutions"  # an entry with text may hold line breaks
    if "sample" in query or may_span_lines:
        return LineStream(path, query, None, headings)
    offset = int(query.get("offset", 0))
    return LineStream(path, query, lambda taken: _later(query, "offset", offset, "limit", taken), headings)


def batch_lists_stream(batch: Batch, format: str, options: Json) -> Stream:
    require_one_of(BATCH_LIST_FORMATS, format, "A batch's lists")
    stream_type = LineStream if format in LINE_FORMATS else ByteStream
    return stream_type(f"{path_of(batch)}/solutions.{format}", list_query(options))


def results_stream(subject: Job | Batch | str, format: str) -> LineStream:
    """Return the table with a line for each job of a batch, or with one line for a lone job."""
    require_one_of(BATCH_RESULT_FORMATS, format, "A batch's results")
    return LineStream(f"{path_of(subject, 'batches')}/results.{format}", {})


def _later(query: Json, start_name: str, start: int, length_name: str, taken: int) -> Json:
    """Return the parameters that ask for the same lines, less the first `taken`."""
    later = {start_name: start + taken}
    if length_name in query:
        later[length_name] = int(query[length_name]) - taken
    return later
