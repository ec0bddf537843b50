"""Gives the service's paths as clients see them, under any prefix from a proxy or from SCRIPT_NAME."""

from collections.abc import Iterable
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import request
from werkzeug.middleware.proxy_fix import ProxyFix


def public_path(path: str) -> str:
    """Return a route's path as the client must ask for it. Every path in a reply is made here."""
    return public_prefix() + path


def public_prefix() -> str:
    """Return the prefix, such as `/bezzel`, if any. It never begins with two slashes, which would name a host."""
    prefix = quote(request.script_root.strip("/"), safe="/%")
    return f"/{prefix}" if prefix else ""


def behind_proxies(application: WSGIApplication, proxies: int) -> WSGIApplication:
    accepting = _accept_repeated_prefix(application)
    if not proxies:
        return accepting
    return ProxyFix(accepting, x_for=proxies, x_proto=proxies, x_host=proxies, x_prefix=proxies)


def _accept_repeated_prefix(application: WSGIApplication) -> WSGIApplication:
    """Accept a path that has the prefix twice, as it does when a client appends a link to the service's address."""

    def without_repeat(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        prefix = environ.get("SCRIPT_NAME", "").strip("/")
        path = environ.get("PATH_INFO", "").removeprefix("/")
        if prefix and path.startswith(f"{prefix}/v1/"):
            environ["PATH_INFO"] = path.removeprefix(prefix)
        return application(environ, start_response)

    return without_repeat
