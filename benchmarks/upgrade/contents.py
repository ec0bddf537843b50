"""Downloads all that a service offers of a job or a batch, and compares it with what another release served."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import Any
from xml.etree import ElementTree

import pyarrow.parquet
from PIL import Image

from tests.support.processes import Api

IDENTICAL = "identical"
EXTENDED = "with new fields"
REDRAWN = "redrawn"
VERDICTS = (IDENTICAL, EXTENDED, REDRAWN)
WORDING = {"title", "headline"}  # these are for people, and may be improved


def download_all(service: Api, routes: Iterable[str], path: str) -> dict[str, bytes]:
    """Return the content of each route that answers for the job or batch at `path`, by the rest of its path."""
    template = "/v1/jobs/{job_id}" if path.startswith("/v1/jobs/") else "/v1/batches/{batch_id}"
    names = [route.removeprefix(template).format(index=0) for route in routes if route.startswith(template)]
    replies = {name: service.http.get(path + name) for name in names}
    return {name: reply.content for name, reply in replies.items() if reply.is_success}


def compare(name: str, before: bytes, after: bytes | None) -> str:
    """Return one of VERDICTS, or else say what has changed. A picture may be redrawn, and a record may gain fields."""
    if after is None:
        return "it is gone"
    if after == before:
        return IDENTICAL
    extension = PurePosixPath(name).suffix
    if extension == ".png":
        Image.open(io.BytesIO(after)).load()
        return REDRAWN
    if extension == ".svg":
        ElementTree.fromstring(after)
        return REDRAWN
    return next(changes(_parse(extension, before), _parse(extension, after)), EXTENDED)


def changes(before: Any, after: Any, place: str = "") -> Iterator[str]:
    """Describe each place where two values differ, apart from new fields and wording."""
    if isinstance(before, dict) and isinstance(after, dict):
        for name in before.keys() - WORDING:
            yield from changes(before[name], after.get(name, "absent"), f"{place}/{name}")
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        for index, item in enumerate(before):
            yield from changes(item, after[index], f"{place}/{index}")
    elif before != after:
        yield f"{place} was {before!r:.200} and is {after!r:.200}"


def _parse(extension: str, content: bytes) -> Any:
    match extension:
        case "":
            return json.loads(content)
        case ".ndjson":
            return [json.loads(line) for line in content.splitlines()]
        case ".csv":
            heading, *rows = csv.reader(io.StringIO(content.decode()))
            has_names = all(name.isidentifier() or "." in name for name in heading)
            return [dict(zip(heading, row, strict=True)) for row in rows] if has_names else content
        case ".parquet":
            return pyarrow.parquet.read_table(io.BytesIO(content)).to_pydict()
    return content
