"""The parts of a row in the table of exports, which is in api/routes/results/table.py."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from api.access.cost import Cost
from api.openapi.generators import BINARY
from services.core.errors import InvalidRequest
from services.core.limits import Limits
from services.kinds.stored_result import ResourceName
from services.results.exports.file import File

JOB, BATCH = "/v1/jobs/<job_id>", "/v1/batches/<batch_id>"


class Format(NamedTuple):
    extension: str
    media_type: str
    title: str


CSV = Format("csv", "text/csv", "CSV")
NDJSON = Format("ndjson", "application/x-ndjson", "JSON, one to a line")
NPY = Format("npy", BINARY, "a NumPy array")
PARQUET = Format("parquet", "application/vnd.apache.parquet", "Parquet")
TXT = Format("txt", "text/plain", "text")
SVG = Format("svg", "image/svg+xml", "SVG")
PNG = Format("png", "image/png", "PNG")


@dataclass(frozen=True)
class Resource:
    """A resource is something that is offered in several formats, each at its path with an extension."""

    name: ResourceName | None
    """What a kind calls it, if it is a view of one job's result."""
    path: str
    tag: str
    select: Callable[..., Any]
    """It takes the path's parameters and the query as a view does, and returns the subject that writers take.

    Its docstring begins each route's summary.
    """
    example: str = ""
    shows_entries: bool = False
    """Whether an empty list has nothing to show in it."""
    is_tagged: bool = True
    """Whether it never changes, and so has an ETag and can be read in ranges."""


class SizeLimit(NamedTuple):
    """A setting that limits a size. With `power` 2, the size is a side and the setting limits its square."""

    setting: str
    what: str
    cure: str = ""
    power: int = 1

    def allows(self, size: int, limits: Limits) -> bool:
        return bool(size**self.power <= getattr(limits, self.setting))

    def enforce(self, size: int, limits: Limits) -> None:
        try:
            limits.enforce(self.setting, size**self.power, self.what)
        except InvalidRequest as refusal:
            raise InvalidRequest(f"{refusal.detail} {self.cure}".strip(), **refusal.facts) from None


class Export(NamedTuple):
    """An export is one resource in one format. It makes a route, an operation in the OpenAPI document, and a link."""

    operation_id: str
    resource: Resource
    format: Format
    write: Callable[[Any], File | bytes]
    cost: Callable[[Any], Cost]
    limit: SizeLimit | None = None
    """It limits the subject's `side`. A result has no link here if its reader's `side` would pass it."""

    @property
    def path(self) -> str:
        return f"{self.resource.path}.{self.format.extension}"
