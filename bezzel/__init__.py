"""Bezzel's Python client: `from bezzel import Client`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bezzel.client.async_client import AsyncClient
    from bezzel.client.client import Client
    from bezzel.client.errors import ApiError, BezzelError, Unreachable
    from bezzel.client.formats import WrongFormat
    from bezzel.client.records import Batch, Job, JobFailed, WaitExpired

__all__ = [
    "ApiError",
    "AsyncClient",
    "Batch",
    "BezzelError",
    "Client",
    "Job",
    "JobFailed",
    "Unreachable",
    "WaitExpired",
    "WrongFormat",
]

_MODULES = {
    "async_client": ["AsyncClient"],
    "client": ["Client"],
    "errors": ["ApiError", "BezzelError", "Unreachable"],
    "formats": ["WrongFormat"],
    "records": ["Batch", "Job", "JobFailed", "WaitExpired"],
}


def __getattr__(name: str) -> Any:
    """Load a name on first use, so that `bezzel --help` does not wait for httpx."""
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"bezzel.client.{module}"), name)
    raise AttributeError(f"module 'bezzel' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
