"""What submitting a job and submitting a batch have in common."""

import re
from typing import TYPE_CHECKING, Annotated, Any, Union

from flask import request
from pydantic import Field

from api.framework.routing import Query
from api.framework.state import admission, app_state, owner
from api.framework.validation import unknown_name, validated
from services.core.errors import InvalidRequest, MalformedRequest
from services.jobs.notifying.long_polls import Waiter
from services.jobs.submitting.idempotency import Idempotency
from services.kinds.kind import JobRequest, Strict, Timeout
from services.kinds.registry import KINDS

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
        if not self.seconds:
            return
        with admission().long_poll() as may_wait:
            if may_wait:
                app_state().waiting_room.wait(waiter, self.seconds)

    @property
    def seconds(self) -> float:
        if self.wait is not None:
            return self.wait
        preferred = PREFERRED_WAIT.search(request.headers.get("Prefer", ""))
        return min(float(preferred[1]), LONGEST_WAIT) if preferred else 0


class ResumeRequest(Strict):
    timeout_seconds: Timeout | None = None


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
