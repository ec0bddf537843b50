"""What the lifecycle needs to know about a kind of job."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from types import UnionType
from typing import Annotated, Any, ClassVar, Generic, NamedTuple, TypeVar, cast

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from services.core.checkpoint import Checkpoint
from services.core.limits import Limits
from services.kinds.stored_result import StoredResult
from services.kinds.wording import Wording
from services.storage.chunk import Chunk

Json = dict[str, Any]

SHARD_SECONDS = 0.5
MOST_SHARDS = 20_000
LONGEST_SHARD_SECONDS = 45
"""Past MOST_SHARDS, shards grow longer. From this length on they grow more numerous again."""
LARGEST_NUMBER = 10**15  # far past every limit, so that no arithmetic meets a number of thousands of digits


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("it holds a NUL character, which cannot be stored; remove it")
    return text


Base = Annotated[int, Field(ge=0, le=1, description="The number of the first row and column.")]
Label = Annotated[str, Field(max_length=200), AfterValidator(_storable)]
MetadataText = Annotated[str, Field(max_length=500), AfterValidator(_storable)]
Metadata = Annotated[
    dict[MetadataText, MetadataText],
    Field(max_length=16, description="Your own names and values, which replies and events repeat."),
]
Priority = Annotated[int, Field(ge=-10, le=10, description="Of your own jobs, the higher run first.")]
KeepSeconds = Annotated[float, Field(ge=1, le=10**10)]
WebhookUrl = Annotated[str, Field(max_length=2000, description="A URL to tell when it is done.")]
Timeout = Annotated[float, Field(gt=0, le=10**9, description="The most running time; time spent queued is free.")]
Size = Annotated[int, Field(ge=1, le=LARGEST_NUMBER)]
Pair = Annotated[list[Annotated[int, Field(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]], Field(min_length=2, max_length=2)]


class Strict(BaseModel):
    """A request body: no unknown fields, and no `true` or `"8"` where a number belongs."""

    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class JobRequest(Strict):
    """The fields that every kind takes. Each narrows `kind` to its own name.

    The web page's form shows a field of a kind by its `title`, with the first of its `examples` as a hint.
    """

    kind: str
    label: Label | None = None
    metadata: Metadata | None = None
    base: Base = 0
    timeout_seconds: Timeout | None = None
    reuse: bool = Field(default=True, description="Share a stored result of the same problem.")
    priority: Priority = 0
    keep_seconds: KeepSeconds | None = Field(default=None, description="Delete it so long after it is done.")
    webhook: WebhookUrl | None = None

    @property
    def audit_share(self) -> float:
        """Give the share of shards to run twice. A kind that offers audits returns its `audit` field."""
        return 0

    @property
    def alternative(self) -> str | None:
        """Suggest what to ask for instead, in a sentence that is added to a refusal for passing a limit."""
        return None


class Estimate(NamedTuple):
    cpu_seconds: float
    solutions: float | None = None
    stored_bytes: float = 0
    units: int | None = None
    """How many units of work there are, for a kind that can be cut into parts."""


@dataclass(frozen=True)
class Plan:
    """The work is `units` pieces in a fixed order, cut evenly into `shards` ranges.

    With `enough_entries`, shards are made in order only until they hold that many entries.
    `details` are whatever else the kind needs to run a shard. A plan is stored, so workers need not agree on estimates.
    """

    units: int = 1
    shards: int = 1
    enough_entries: int | None = None
    details: Json = field(default_factory=dict)

    @classmethod
    def spread(cls, units: int, estimate: Estimate, shard_seconds: float = SHARD_SECONDS, **details: Any) -> "Plan":
        wanted = min(math.ceil(estimate.cpu_seconds / shard_seconds), MOST_SHARDS)
        needed = math.ceil(estimate.cpu_seconds / LONGEST_SHARD_SECONDS)
        shards = min(max(wanted, needed), units)
        return cls(units, max(1, shards), details=details)

    def units_of(self, shard: int) -> range:
        return range(self.units * shard // self.shards, self.units * (shard + 1) // self.shards)


class Output(NamedTuple):
    """What one shard found. A result's entries are those of its shards' chunks, in order.

    Chunks that are made lazily are stored as they come, so any number fit in memory. `subtotal` is read after the last.
    """

    subtotal: Json
    chunks: Iterable[Chunk] = ()

    @classmethod
    def counted(cls, chunks: Iterable[Chunk]) -> "Output":
        """Make an output whose subtotal is {"count": the number of entries in its chunks}."""
        subtotal = {"count": 0}

        def counting() -> Iterator[Chunk]:
            for chunk in chunks:
                subtotal["count"] += chunk.entries
                yield chunk

        return cls(subtotal, counting())

    def collected(self) -> "Output":
        """Return this output with all its chunks in a list, and so with its subtotal complete."""
        return Output(self.subtotal, list(self.chunks))


class Stored(NamedTuple):
    entries: int
    size: int


Request = TypeVar("Request", bound=JobRequest)
Problem = TypeVar("Problem")


class Kind(ABC, Generic[Request, Problem]):
    """A kind of job. It must define `problem`, `estimate` and `run`, and its other methods have defaults.

    A problem is a frozen dataclass, 0-based and canonical: requests that mean the same give equal problems.
    """

    name: ClassVar[str]
    request_type: type[Request]
    problem_type: type[Problem]
    result_type: ClassVar[type[BaseModel] | UnionType]
    examples: ClassVar[Sequence[Json]]
    """Small requests, less `kind`, that between them run every kernel. They warm the cache, and the first is shown."""
    wording: Wording[Problem]
    stored: StoredResult[Problem] | None = None
    """How to read the result's pages, files and pictures, if it has any."""
    default_method: ClassVar[str | None] = None
    """The algorithm's name, for a summary that has no `method`."""
    plan_version: ClassVar[int] = 1
    """Raise it when a stored plan or subtotal would mean something else. Unfinished jobs then start again."""

    @abstractmethod
    def problem(self, request: Request, limits: Limits) -> Problem:
        """Make the request canonical. Raise InvalidRequest, with a pointer, if it makes no sense or passes a limit."""

    @abstractmethod
    def estimate(self, problem: Problem) -> Estimate:
        """Estimate the job's cost. This runs in the API for every job of a batch, so it is quick or cached."""

    @abstractmethod
    def run(self, problem: Problem, plan: Plan, shard: int, checkpoint: Checkpoint) -> Output:
        """Run one shard. Several threads may be here at once, and a shard that is run twice gives the same output."""

    def default_timeout(self, problem: Problem, limits: Limits) -> float | None:
        """Return the timeout of a request that gives none."""
        return None

    def plan(self, problem: Problem, estimate: Estimate) -> Plan:
        """Cut the work into shards, by default one. This runs in the API too, but only for jobs within the budget."""
        return Plan()

    def merge(self, problem: Problem, subtotals: Sequence[Json], stored: Stored) -> Json:
        """Add the subtotals up to the summary that is stored: 0-based data, with no wording.

        It runs under the job's lock, so it does no other work. `subtotals` may be millions, read as they are needed.
        Raise ValueError if they break a known identity. The default suits a plan of one shard, and refuses any other.
        """
        (only,) = subtotals
        return only

    def method(self, problem: Problem, summary: Json) -> str | None:
        """Name the algorithm that made the result, for its provenance."""
        method: str | None = summary.get("method", self.default_method)
        return method

    def spec(self, problem: Problem, base: int) -> Json:
        """Write the problem as request fields: by default its own, less those that are None or at their defaults."""
        values = ((each, getattr(problem, each.name)) for each in fields(cast(Any, problem)))
        return {each.name: value for each, value in values if value not in (None, each.default)}

    def result(self, problem: Problem, summary: Json, base: int) -> Json:
        """Write the summary as the user reads it, in the shape of `result_type`."""
        return summary
