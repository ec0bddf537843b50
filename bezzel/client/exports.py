"""Which route gives a job's result in which format."""

from pathlib import Path

from bezzel.client.errors import BezzelError
from bezzel.client.records import Job, Json, path_of
from bezzel.client.streams import ByteStream, LineStream, Stream

LIST_FORMATS = ("csv", "ndjson", "npy", "parquet")
PICTURE_FORMATS = ("txt", "svg", "png")
FORMATS = {
    "queens.enumerate": LIST_FORMATS,
    "queens.solve": LIST_FORMATS + PICTURE_FORMATS,
    "tiling.solve": ("csv", "npy", *PICTURE_FORMATS),
}


class WrongFormat(BezzelError, ValueError):
    code = "wrong_format"


def format_of(path: Path) -> str:
    extension = path.suffix.lower().removeprefix(".")
    return "ndjson" if extension == "jsonl" else extension


def require_format(kind: str, format: str, index: int | None = None) -> None:
    if kind not in FORMATS:
        raise WrongFormat(f"A {kind} job stores no list or board to export. Its result is in the job itself.")
    is_one_solution = index is not None and kind.startswith("queens.")
    if format not in (formats := PICTURE_FORMATS if is_one_solution else FORMATS[kind]):
        what = "One solution" if is_one_solution else f"The result of {kind}"
        choices = ", ".join(f".{choice}" for choice in formats)
        given = f"not as .{format}" if format else "so the file needs one of those extensions"
        raise WrongFormat(f"{what} can be saved as {choices}, {given}.")


def solution_count(job: Job) -> int:
    return int(job.result["count" if "count" in job.result else "solvable"])


def export_stream(job: Job, format: str, options: Json) -> Stream:
    query = {name: value for name, value in options.items() if value is not None}
    require_format(job.kind, format, query.get("index"))
    if job.kind == "tiling.solve":
        return _board(job, format, query)
    if format in PICTURE_FORMATS:
        return ByteStream(f"{path_of(job)}/solutions/{int(query.pop('index', 0))}.{format}", query)
    return _solutions(job, format, query)


def _solutions(job: Job, format: str, query: Json) -> Stream:
    path = f"{path_of(job)}/solutions.{format}"
    if format not in ("csv", "ndjson"):
        return ByteStream(path, query)
    headings = int(format == "csv")
    if "sample" in query:
        return LineStream(path, query, min(query["sample"], solution_count(job)), None, headings)
    wanted = range(solution_count(job))[query.get("offset") :][: query.get("limit")]

    def query_after(taken: int) -> Json:
        return {"offset": wanted.start + taken, "limit": len(wanted) - taken}

    return LineStream(path, query, len(wanted), query_after, headings)


def _board(job: Job, format: str, query: Json) -> Stream:
    path = f"{path_of(job)}/board.{format}"
    if format not in ("csv", "txt"):
        return ByteStream(path, query)
    base = int(query.get("base", job.base))
    rows = range(int(query.get("top", base)), job.spec["rows"] + base)[: query.get("height")]
    return LineStream(path, query, len(rows), lambda taken: {"top": rows.start + taken, "height": len(rows) - taken})
