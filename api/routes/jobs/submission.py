"""The requests that jobs and batches have in common: submitting, waiting, resuming and changing."""

import re
from typing import TYPE_CHECKING, Annotated, Any, Self, Union

from flask import request
from pydantic import Field, model_validator

from api.framework.routing import Query
from api.framework.state import admission, app_state, owner
from api.framework.validation import unknown_name, validated
from services.core.errors import InvalidRequest, MalformedRequest
from services.jobs.notifying.long_polls import Waiter
from services.jobs.submitting.idempotency import Idempotency
from services.kinds.kind import JobRequest, Json, KeepSeconds, Label, Metadata, Priority, Strict, Timeout
from services.kinds.registry import KINDS

PageSize = Annotated[int, Field(ge=1, le=1000)]

LONGEST_WAIT = 60
PREFERRED_WAIT = re.compile(r"(?:^|[,;\s])wait\s*=\s*\"?(\d{1,9}(?:\.\d+)?)", re.IGNORECASE | re.ASCII)
IDEMPOTENCY_KEY = re.compile(r"[ -~]{1,255}")

WAIT_HEADERS = {"Prefer": "`wait=SECONDS` does the same as the `wait` parameter."}
SUBMIT_HEADERS = WAIT_HEADERS | {"Idempotency-Key": "Repeating a request with the same key returns what it made."}

if TYPE_CHECKING:
    AnyJobRequest = JobRequest
else:
    _REQUESTS = tuple(kind.request_type for kind in KINDS.values())
    AnyJobRequest = Annotated[Union[_REQUESTS], Field(discriminator="kind")]  # noqa: UP007


class WaitQuery(Query):
    wait: float | None = Field(
        default=None, ge=0, le=LONGEST_WAIT, description="Hold the reply until it is done, or for this many seconds."
    )

    def hold(self, waiter: Waiter) -> None:
        if self.seconds:
            hold(waiter, self.seconds)

    @property
    def seconds(self) -> float:
        if self.wait is not None:
            return self.wait
        preferred = PREFERRED_WAIT.search(request.headers.get("Prefer", ""))
        return min(float(preferred[1]), LONGEST_WAIT) if preferred else 0


def hold(waiter: Waiter, seconds: float) -> None:
    """Hold the request until what it awaits has happened, unless its key has too many long polls."""
    with admission().long_poll() as may_wait:
        if may_wait:
            app_state().waiting_room.wait(waiter, seconds)


class ResumeRequest(Strict):
    timeout_seconds: Timeout | None = None
    timeout_factor: float = Field(
        default=1, ge=1, le=1000, description="Multiplies the timeout of each job that failed with `timeout`."
    )

    @model_validator(mode="after")
    def _has_one_timeout(self) -> Self:
        if self.timeout_seconds and self.timeout_factor != 1:
            raise ValueError("it should give timeout_seconds or timeout_factor, but not both")
        return self


class UpdateRequest(Strict):
    """A field that is left out stays as it is, and null clears one."""

    priority: Priority = Field(default_factory=int)  # a stated default would have generated clients send it
    keep_seconds: KeepSeconds | None = None
    label: Label | None = None
    metadata: Metadata | None = None


def requested_changes(data: Any) -> Json:
    """Check the body of a PATCH, and return the fields that it gives."""
    submitted = {name for kind in KINDS.values() for name in kind.request_type.model_fields} | {"jobs"}
    for name in data if isinstance(data, dict) else ():
        if name in submitted and name not in UpdateRequest.model_fields:
            cure = f"Submit a new job, or change only: {', '.join(UpdateRequest.model_fields)}."
            raise InvalidRequest(f"It cannot be changed once the work is submitted. {cure}", f"/{name}")
    return validated(UpdateRequest, data).model_dump(exclude_unset=True)


def job_request(data: Any, pointer: str = "") -> JobRequest:
    if not isinstance(data, dict):
        raise InvalidRequest('A job is a JSON object, such as {"kind": "queens.count", "n": 8}.', pointer)
    if not isinstance(name := data.get("kind"), str):
        raise InvalidRequest(f"It is required, and is one of: {', '.join(KINDS)}.", f"{pointer}/kind")
    if name not in KINDS:
        raise InvalidRequest(unknown_name(name, KINDS), f"{pointer}/kind")
    job: JobRequest = validated(KINDS[name].request_type, data, pointer)
    return job


def idempotency(body: Any) -> Idempotency | None:
    if (key := request.headers.get("Idempotency-Key")) is None:
        return None
    if not IDEMPOTENCY_KEY.fullmatch(key):
        raise MalformedRequest("An Idempotency-Key is 1 to 255 printable ASCII characters, such as a UUID.")
    return Idempotency.of(owner(), key, body)
