"""Jobs and batches, as they were when they were read, and the errors that carry one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, Self, cast
from urllib.parse import quote

from bezzel.client.errors import ApiError, BezzelError

Json = dict[str, Any]
State = Literal["queued", "running", "succeeded", "failed", "cancelled"]
Viewer = Callable[[Any], str]


class Record:
    """What a job and a batch have in common."""

    json: Json
    viewer: Viewer | None = None
    """Makes the record's HTML for a notebook. It holds the client's key, so it is never pickled."""

    @property
    def metadata(self) -> dict[str, str]:
        """The caller's own names and values."""
        return dict(self.json.get("metadata", {}))

    def shown_by(self, viewer: Viewer | None) -> Self:
        vars(self)["viewer"] = viewer
        return self

    def _repr_html_(self) -> str | None:
        return self.viewer(self) if self.viewer else None

    def __getstate__(self) -> Json:
        return vars(self) | {"viewer": None}


@dataclass(frozen=True)
class Progress:
    fraction: float
    shards_done: int
    shards_total: int
    eta_seconds: float | None
    note: str | None = None
    """Why finished shards are being run again, or were."""


@dataclass(frozen=True)
class Job(Record):
    """A job as it was when it was read. `json` is the whole reply, with any fields that are newer than this client."""

    id: str
    kind: str
    spec: Json
    state: State
    label: str | None = field(repr=False)
    base: int = field(repr=False)
    batch_id: str | None = field(repr=False)
    done: bool = field(repr=False)
    reused: bool = field(repr=False)
    error: dict[str, str] | None = field(repr=False)
    cpu_seconds: float = field(repr=False)
    progress: Progress = field(repr=False)
    created_at: datetime = field(repr=False)
    started_at: datetime | None = field(repr=False)
    finished_at: datetime | None = field(repr=False)
    json: Json = field(repr=False)

    @classmethod
    def from_json(cls, reply: Json) -> Self:
        times = {name: _time(reply[name]) for name in ("created_at", "started_at", "finished_at")}
        progress = Progress(**_fields(Progress, {"note": None} | reply["progress"]))
        return cls(**_fields(cls, reply | times | {"progress": progress, "json": reply}))

    @property
    def title(self) -> str:
        """The problem in a few words."""
        return str(self.json["title"])

    @property
    def headline(self) -> str | None:
        """The outcome in a few words, once the job has succeeded."""
        return cast(str | None, self.json["headline"])

    @property
    def waiting(self) -> dict[str, str] | None:
        """The `reason` and `detail` of why nothing is running the job, if it is unfinished and nothing is."""
        return cast(dict[str, str] | None, self.json.get("waiting"))

    @property
    def links(self) -> dict[str, str]:
        """The paths of the job's routes, and of its result's pages, files and pictures."""
        return dict(self.json["links"])

    @property
    def provenance(self) -> Json | None:
        """The `version`, `method` and `plan_version` that made the result."""
        return cast(Json | None, self.json["provenance"])

    @property
    def result(self) -> Json:
        """The answer. It raises unless the job has succeeded, so that no other can pass for one with no solution."""
        if self.state == "succeeded":
            return dict(self.json["result"])
        if self.done:
            raise JobFailed(self)
        detail = f"Job {self.id} was {self.state} when it was read. Use the job that `client.wait(job)` returns."
        raise ApiError({"status": 409, "code": "not_ready", "detail": detail})


@dataclass(frozen=True)
class Batch(Record):
    """A batch as it was when it was read. A deleted job keeps its place in `job_ids`, and is counted as `deleted`."""

    id: str
    counts: dict[State | Literal["deleted"], int]
    done: bool
    job_ids: list[str] = field(repr=False)
    json: Json = field(repr=False)

    @classmethod
    def from_json(cls, reply: Json) -> Self:
        return cls(**_fields(cls, reply | {"json": reply}))

    @property
    def label(self) -> str | None:
        """The batch's own label."""
        return cast(str | None, self.json.get("label"))


class JobFailed(BezzelError):
    """The job failed or was cancelled. `code` is that of its error, or `cancelled`."""

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.job, self.code = job, job.error["code"] if job.error else job.state

    def __str__(self) -> str:
        outcome = f"failed: {self.job.error['detail']}" if self.job.error else "was cancelled."
        return f"Job {self.job.id} {outcome}"


class WaitExpired(BezzelError, TimeoutError):
    """The wait is over, and the work goes on. `latest` is the job or batch as it was last seen."""

    code = "wait_expired"

    def __init__(self, latest: Job | Batch) -> None:
        super().__init__(latest)
        self.latest = latest

    def __str__(self) -> str:
        return f"{type(self.latest).__name__} {self.latest.id} is not done yet, and goes on. Wait again, or cancel it."


def path_of(subject: Job | Batch | str, collection: str = "jobs") -> str:
    """Return the path of a job or a batch. An id stays one step of the path, whatever it holds."""
    if not isinstance(subject, str):
        return path_of(subject.id, "batches" if isinstance(subject, Batch) else "jobs")
    return f"/v1/{collection}/{quote(subject, safe='', errors='replace').replace('.', '%2E')}"


def row_of(job: Json) -> Json:
    """Flatten a job for a table. Where its request and its result have a field of one name, the result's is kept."""
    result = dict(job.get("result") or {})
    if "count_text" in result and "count" not in result:  # an estimate must not share a column with exact counts
        result["approximate_count"] = result.pop("count_text")
    first = {name: job.get(name) for name in ("id", "kind", "label", "state")}
    last = {"error": (job.get("error") or {}).get("detail"), "cpu_seconds": job.get("cpu_seconds")}
    metadata = {f"metadata.{name}": value for name, value in job.get("metadata", {}).items()}
    return {**first, **job.get("spec", {}), **result, **last, **metadata}


def _fields(record: Any, values: Json) -> Json:
    """Pick out a dataclass's fields, as a newer service may send others too."""
    return {name: values[name] for name in record.__dataclass_fields__}


def _time(text: str | None) -> datetime | None:
    return None if text is None else datetime.fromisoformat(text)
