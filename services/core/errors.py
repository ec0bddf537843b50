"""Defines the errors that refuse a request. Each has a stable code, and a detail that says how to put it right."""

from typing import Any, ClassVar


class Refusal(Exception):
    code: ClassVar[str]

    def __init__(self, detail: str, pointer: str | None = None, **facts: Any) -> None:
        """Make an error. `pointer` is the JSON pointer of the field at fault, and `facts` are added to the reply."""
        super().__init__(detail)
        self.detail, self.pointer, self.facts = detail, pointer, facts


class MalformedRequest(Refusal):
    code = "malformed_request"


class Unauthorized(Refusal):
    code = "unauthorized"


class Forbidden(Refusal):
    code = "forbidden"


class NotFound(Refusal):
    code = "not_found"


class NotReady(Refusal):
    code = "not_ready"


class WrongKind(Refusal):
    code = "wrong_kind"


class WrongState(Refusal):
    code = "wrong_state"


class IdempotencyConflict(Refusal):
    code = "idempotency_conflict"


class PreconditionFailed(Refusal):
    code = "precondition_failed"


class CursorExpired(Refusal):
    code = "cursor_expired"


class TooLarge(Refusal):
    code = "too_large"


class InvalidRequest(Refusal):
    code = "invalid_request"


class OverBudget(Refusal):
    code = "over_budget"


class TooManyJobs(Refusal):
    code = "too_many_jobs"


class TooManyRequests(Refusal):
    code = "too_many_requests"


class Unavailable(Refusal):
    code = "unavailable"


class DamagedResult(Refusal):
    code = "damaged_result"
