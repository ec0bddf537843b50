"""Writes stored times for clients, and finds the stored time that a client's time stands for."""

import math
from datetime import UTC, datetime, timedelta

EPOCH = datetime.fromtimestamp(0, UTC)
HALF_A_MICROSECOND = 5e-7  # a time is rounded to microseconds before it is cut to milliseconds


def timestamp(seconds: float | None) -> str | None:
    """Write seconds since 1970 in RFC 3339, in UTC and to the millisecond."""
    if seconds is None:
        return None
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def first_written_after(moment: datetime) -> float:
    """Return the least stored time that `timestamp` writes as later than `moment`."""
    return _first_written_as(math.floor(_milliseconds(moment)) + 1)


def first_written_from(moment: datetime) -> float:
    """Return the least stored time that `timestamp` writes as `moment` or later."""
    return _first_written_as(math.ceil(_milliseconds(moment)))


def _milliseconds(moment: datetime) -> float:
    """Count the milliseconds since 1970. A time that states no offset is in UTC."""
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - EPOCH) / timedelta(milliseconds=1)


def _first_written_as(milliseconds: int) -> float:
    return milliseconds / 1000 - HALF_A_MICROSECOND
