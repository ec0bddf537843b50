"""Lets the pages of the origins in BEZZEL_CORS_ORIGINS call the API."""

import re
from collections.abc import Sequence

from flask import Flask, request
from flask_cors import CORS

from api.framework.state import context
from services.core.errors import Forbidden

SETTING = "BEZZEL_CORS_ORIGINS"
PREFLIGHT_SECONDS = 600  # for which a browser may remember the answer
EXPOSED_HEADERS = [
    "Accept-Ranges",
    "Allow",
    "Bezzel-Complete",
    "Bezzel-Lines",
    "Content-Disposition",
    "Content-Range",
    "ETag",
    "Location",
    "Retry-After",
    "WWW-Authenticate",
    "X-Request-ID",
]


def allow_origins(app: Flask, origins: Sequence[str]) -> None:
    if not origins:
        return
    # Given plain text, the library would take the brackets of an IPv6 address for a pattern.
    patterns = [re.compile(rf"{re.escape(origin)}\Z") for origin in origins]
    CORS(app, origins=patterns, expose_headers=EXPOSED_HEADERS, max_age=PREFLIGHT_SECONDS)


def is_preflight() -> bool:
    """Say whether this is a browser's keyless question before a request from another origin. It runs no route."""
    return request.method == "OPTIONS" and "Access-Control-Request-Method" in request.headers


def require_listed_origin() -> None:
    if request.headers.get("Origin") not in context().settings.cors_origins:
        cure = f"Add the page's origin to {SETTING}, and call the API from it with fetch()."
        raise Forbidden(f"The service refuses requests from other web sites. {cure}", setting=SETTING)
