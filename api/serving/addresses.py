"""The service's paths as clients see them, which may be under a prefix that a proxy or SCRIPT_NAME gives."""

from collections.abc import Iterable
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import request
from werkzeug.middleware.proxy_fix import ProxyFix


def public_path(path: str) -> str:
    """Every path in a reply is made here, from a route's own path."""
    return public_prefix() + path


def public_prefix() -> str:
    """Such as `/bezzel`, or nothing. It never begins with two slashes, which would name another host."""
    prefix = quote(request.script_root.strip("/"), safe="/%")
    return f"/{prefix}" if prefix else ""


def behind_proxies(application: WSGIApplication, proxies: int) -> WSGIApplication:
    forgiving = _forgiving_a_repeated_prefix(application)
    return ProxyFix(forgiving, x_for=proxies, x_proto=proxies, x_host=proxies, x_prefix=proxies)


def _forgiving_a_repeated_prefix(application: WSGIApplication) -> WSGIApplication:
    """Release 1.0's client and many scripts append a link to the service's address, and both hold the prefix."""

    def forgiving(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        prefix = environ.get("SCRIPT_NAME", "").strip("/")
        path = environ.get("PATH_INFO", "").removeprefix("/")
        if prefix and path.startswith(f"{prefix}/v1/"):
            environ["PATH_INFO"] = path.removeprefix(prefix)
        return application(environ, start_response)

    return forgiving
