"""Reads BEZZEL_BROKER_URL. Celery would accept a URL that it cannot use, and then never run a job."""

from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from pydantic import BaseModel, ConfigDict, PositiveFloat, ValidationError

SHAPE = "redis://user:password@host:6379/0"
TLS_PREFIX = "ssl_"


class RedisOptions(BaseModel):
    """The options that a URL may have after its `?`, besides those for TLS. The names are redis-py's."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    socket_timeout: PositiveFloat | None = None
    socket_connect_timeout: PositiveFloat | None = None
    socket_keepalive: bool | None = None
    retry_on_timeout: bool | None = None
    health_check_interval: PositiveFloat | None = None
    client_name: str | None = None


def split_redis_url(url: str) -> tuple[str, dict[str, Any]]:
    """Return the URL as Celery takes it, and the options that Celery takes apart from it, or raise ValueError."""
    if not url.startswith(("redis://", "rediss://")):
        raise ValueError("it must start with redis:// or rediss://")
    try:
        parts = urlsplit(url)
        _ = parts.port  # reading it checks it
    except ValueError:  # its text may quote a part of the password
        raise ValueError(f"it is not like {SHAPE}. In a password, write / as %2F, ? as %3F and # as %23") from None
    database = parts.path.strip("/")
    if database and not database.isdecimal():
        raise ValueError(f"Redis's databases have numbers and no names, as in {SHAPE}")
    query = dict(parse_qsl(parts.query))
    for_tls = {name: value for name, value in query.items() if name.startswith(TLS_PREFIX)}
    others = {name: value for name, value in query.items() if name not in for_tls}
    return parts._replace(path=f"/{database}", query=urlencode(for_tls)).geturl(), _read_options(others)


def _read_options(query: dict[str, str]) -> dict[str, Any]:
    try:
        return RedisOptions.model_validate(query).model_dump(exclude_none=True)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        if error["type"] == "extra_forbidden":
            known = ", ".join(RedisOptions.model_fields)
            raise ValueError(f"it has the option {error['loc'][0]!r}. The options are {known} and ssl_*") from None
        raise ValueError(f"for its option {error['loc'][0]}, {error['msg'].lower()}") from None
