"""Entity tags of stored results, and RFC 9110's `If-Match` and `If-None-Match`."""

from functools import cache
from hashlib import sha256
from http import HTTPStatus
from importlib.metadata import distributions

from flask import Response, abort, g, request

from services.core.errors import PreconditionFailed

WRITERS = ("bezzel", "pillow", "pyarrow")
"""Another version of any of these may write other bytes for the same result."""


def tag_reply(*identity: object) -> None:
    """Give the reply an ETag, and enforce the preconditions. `identity` and the address must decide its bytes."""
    g.etag = sha256(repr((identity, request.full_path, _versions())).encode()).hexdigest()[:32]
    enforce_preconditions()


def reply_tag() -> str | None:
    tag: str | None = g.get("etag")
    return tag


def enforce_preconditions() -> None:
    """Answer 412 or 304 if a precondition calls for it. A reply that has no tag matches only `*`."""
    tag, headers = reply_tag() or "", request.headers
    if "If-Match" in headers and not request.if_match.contains(tag):
        raise PreconditionFailed("This is no longer the file that If-Match names. Fetch it again from its start.")
    if "If-None-Match" in headers and request.if_none_match.contains_weak(tag):
        abort(Response(status=HTTPStatus.NOT_MODIFIED))


def add_tag(response: Response) -> Response:
    if (tag := reply_tag()) and response.status_code < HTTPStatus.BAD_REQUEST:
        response.set_etag(tag)
    return response


@cache
def _versions() -> list[str]:
    return [found.version for name in WRITERS for found in distributions(name=name)]
