"""Where a webhook may lead. A URL is read by the library that will post to it, so the two cannot disagree."""

import httpx

from services.core.errors import InvalidRequest
from services.core.limits import Limits

SETTING = "BEZZEL_WEBHOOK_HOSTS"
DEFAULT_PORTS = {"http": 80, "https": 443}
PORTS = range(1, 2**16)


def require_allowed(url: str | None, limits: Limits) -> None:
    """Refuse a URL whose host is not listed. This resolves no name, and connects to nothing."""
    if url is None:
        return
    origin = origin_of(url)
    host, _, _ = origin.rpartition(":")
    if {host, origin}.isdisjoint(limits.webhook_hosts.lower().replace(",", " ").split()):
        detail = f"This service sends no webhooks to {origin}. Add that host to {SETTING}, or read GET /v1/events."
        raise InvalidRequest(detail, "/webhook", setting=SETTING)


def origin_of(url: str) -> str:
    """Return the URL's host and port, as in `hooks.example.org:443`."""
    try:
        parts = httpx.URL(url)
        host = parts.raw_host.decode("ascii").lower()
    except (httpx.InvalidURL, ValueError):
        raise _not_a_url() from None
    port = DEFAULT_PORTS.get(parts.scheme) if parts.port is None else parts.port
    if parts.scheme not in DEFAULT_PORTS or not host or port not in PORTS:
        raise _not_a_url()
    if parts.userinfo:
        raise InvalidRequest("It may hold no user name or password. Verify the signature instead.", "/webhook")
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _not_a_url() -> InvalidRequest:
    return InvalidRequest("It should be a whole http or https URL, such as https://example.org/done.", "/webhook")
