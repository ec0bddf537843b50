"""Reads a list of web origins, and writes each as a browser does in the `Origin` header."""

from contextlib import suppress

from pydantic import AnyUrl, ValidationError


def read_origins(listed: str) -> tuple[str, ...]:
    """Split a list of origins at its commas, or raise ValueError.

    `https://App.example:443/, http://localhost:3000` gives `https://app.example` and `http://localhost:3000`.
    """
    entries = [entry.strip() for entry in listed.split(",")]
    return tuple(_origin(entry) for entry in entries if entry)


def _origin(text: str) -> str:
    with suppress(ValidationError):
        url = AnyUrl(text)
        origin = str(url).removesuffix("/")
        if origin in (f"{url.scheme}://{url.host}", f"{url.scheme}://{url.host}:{url.port}") and "*" not in origin:
            return origin
    raise ValueError(f"{text!r} is not an origin such as https://app.example.org, with no path and no wildcard")
