"""Every error leaves as RFC 9457 problem+json."""

import json
from http import HTTPStatus
from typing import Any

from flask import Flask, Response, g, request
from pydantic import BaseModel, ConfigDict
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from api.serving.addresses import public_path
from services.core.errors import Refusal
from services.core.logs import log

MEDIA_TYPE = "application/problem+json"

STATUSES = {
    "malformed_request": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "not_ready": 409,
    "wrong_kind": 409,
    "wrong_state": 409,
    "idempotency_conflict": 409,
    "precondition_failed": 412,
    "cursor_expired": 410,
    "too_large": 413,
    "uri_too_long": 414,
    "range_not_satisfiable": 416,
    "invalid_request": 422,
    "over_budget": 422,
    "too_many_jobs": 429,
    "too_many_requests": 429,
    "headers_too_large": 431,
    "internal_error": 500,
    "damaged_result": 500,
    "unavailable": 503,
}
HEADERS = {
    "unauthorized": {"WWW-Authenticate": "Bearer"},
    "too_many_jobs": {"Retry-After": "10"},
    "too_many_requests": {"Retry-After": "2"},
    "unavailable": {"Retry-After": "1"},
}


class FieldError(BaseModel):
    pointer: str
    detail: str


class Problem(BaseModel):
    """Some codes add members: `setting` names the limit that was passed, and `over_budget` has the `estimate`."""

    model_config = ConfigDict(extra="allow")

    title: str
    status: int
    code: str
    detail: str
    errors: list[FieldError] = []


def problem(code: str, detail: str, **facts: Any) -> Response:
    status = STATUSES[code]
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "code": code, "detail": detail}
    return Response(json.dumps(body | facts) + "\n", status, HEADERS.get(code), mimetype=MEDIA_TYPE)


def _refused(refusal: Refusal) -> Response:
    if STATUSES[refusal.code] >= HTTPStatus.INTERNAL_SERVER_ERROR:
        log.error(refusal.detail, cause=str(refusal.__cause__ or ""))
    if refusal.pointer is None:
        return problem(refusal.code, refusal.detail, **refusal.facts)
    facts = {"errors": [{"pointer": refusal.pointer, "detail": refusal.detail}]} | refusal.facts
    field = refusal.pointer.removeprefix("/")
    return problem(refusal.code, f"{field}: {refusal.detail}" if field else refusal.detail, **facts)


def _http_error(error: HTTPException) -> Response:
    if isinstance(error, NotFound):
        return problem("not_found", f"There is no such route. {public_path('/docs')} lists them.")
    if isinstance(error, MethodNotAllowed):
        allowed = ", ".join(sorted(error.valid_methods or ()))
        reply = problem("method_not_allowed", f"This route takes {allowed}, and not {request.method}.")
        reply.headers["Allow"] = allowed
        return reply
    code = next((code for code, status in STATUSES.items() if status == error.code), "malformed_request")
    reply = problem(code, error.description or error.name)
    reply.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    return reply


def _unexpected(_: Exception) -> Response:
    log.exception("request failed")
    return problem("internal_error", f"This is a fault in Bezzel. The log has it under request {g.get('request_id')}.")


def answer_errors_as_problems(app: Flask) -> None:
    app.register_error_handler(Refusal, _refused)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(Exception, _unexpected)
