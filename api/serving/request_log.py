"""Gives each request an id, and records how it went."""

import re
import secrets
import time

from flask import Response, g, request
from structlog.contextvars import bind_contextvars

from api.serving.metrics import REQUEST_SECONDS
from services.core.logs import log

CLIENTS_REQUEST_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)


def begin_request() -> None:
    offered = request.headers.get("X-Request-ID", "")
    g.request_id = offered if CLIENTS_REQUEST_ID.fullmatch(offered) else secrets.token_hex(8)
    g.began = time.perf_counter()
    bind_contextvars(request_id=g.request_id)


def end_request(response: Response) -> Response:
    seconds, status = time.perf_counter() - g.began, response.status_code
    REQUEST_SECONDS.labels(request.endpoint or "unknown", status).observe(seconds)
    is_routine = request.method == "GET" and status < 400  # polls would drown everything else
    write = log.debug if is_routine else log.info
    write("request", method=request.method, path=ascii(request.path)[1:-1], status=status, seconds=round(seconds, 4))
    response.headers["X-Request-ID"] = g.request_id
    return response
