"""Finds the owner of a request from its key, and decides whether a request with no key is served."""

import ipaddress
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import urlsplit

from flask import g, request

from api.access.cors import is_preflight, require_listed_origin
from api.framework.state import app_state
from services.core.errors import Forbidden, Unauthorized
from services.core.settings import Settings
from services.jobs.keys import KEYLESS_OWNER, any_key_exists, owner_of
from services.storage.database import Database

HOW_TO_GET_A_KEY = "Send it as `Authorization: Bearer KEY`. `bezzel keys create NAME` makes one."
PROXY_HEADERS = {"forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"}
"""A proxy on this machine connects from loopback, on behalf of anyone. These headers give it away."""


@lru_cache(maxsize=16)
def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def always_needs_key(settings: Settings, database: Database, on_loopback: bool) -> bool:
    """Say whether even a request from this machine needs a key."""
    return not on_loopback or settings.proxies > 0 or any_key_exists(database)


def identify_owner() -> None:
    if is_preflight():
        require_listed_origin()
    elif request.path.startswith("/v1/"):
        g.owner = find_owner()


def find_owner() -> str:
    return _owner_by_key() if "Authorization" in request.headers else _keyless_owner()


def _owner_by_key() -> str:
    scheme, _, key = request.headers["Authorization"].partition(" ")
    database = app_state().context.database
    name = owner_of(database, key.strip()) if scheme.lower() == "bearer" else None
    if name is None:
        raise Unauthorized(f"This is not a valid key, or it was revoked. {HOW_TO_GET_A_KEY}")
    return name


def _keyless_owner() -> str:
    state = app_state()
    if always_needs_key(state.context.settings, state.context.database, state.on_loopback):
        raise Unauthorized(f"This service needs a key. {HOW_TO_GET_A_KEY}")
    headers = {name.lower(): value for name, value in request.headers}  # a miss in Flask's own mapping is slow
    if _came_through_proxy(headers):
        raise Unauthorized(f"A request that comes through a proxy needs a key. {HOW_TO_GET_A_KEY}")
    _refuse_other_sites(headers)
    return KEYLESS_OWNER


def _came_through_proxy(headers: Mapping[str, str]) -> bool:
    """Say whether the request bears a proxy's mark.

    Unless it is told to, nginx adds no header. But it then asks in HTTP/1.0 for the connection to be closed, which a
    client of that version has no need to say.
    """
    is_http_1_0 = request.environ.get("SERVER_PROTOCOL") == "HTTP/1.0"
    is_plain_nginx = is_http_1_0 and headers.get("connection") == "close"
    return is_plain_nginx or not PROXY_HEADERS.isdisjoint(headers)


def _refuse_other_sites(headers: Mapping[str, str]) -> None:
    """Refuse other sites' pages. Any page can reach loopback, directly or by pointing its own name at it."""
    host = headers.get("host", "")
    if not is_loopback(_host_name(host)):
        raise Forbidden("With no keys, the service answers only to localhost. Use that name, or create a key.")
    is_foreign = headers.get("origin") not in (None, f"http://{host}", f"https://{host}")
    if is_foreign or headers.get("sec-fetch-site") in ("cross-site", "same-site"):
        require_listed_origin()


def _host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
