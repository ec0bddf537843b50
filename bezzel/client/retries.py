"""When to try a request again."""

import math
import random
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

from bezzel.client.errors import ApiError, BezzelError, Unreachable

TRANSIENT_STATUSES = (429, 502, 503, 504)
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 5.0


class Retries:
    """The failures of one request so far. The pauses between its attempts double."""

    def __init__(self, deadline: float = math.inf) -> None:
        self.deadline = deadline
        self.reset()

    def reset(self) -> None:
        self.failures, self.failing_since = 0, math.inf

    def next_pause(self, error: BezzelError, patience: float) -> float:
        """Return the seconds to wait, or raise the error if it is final or has lasted for `patience` seconds."""
        if not is_transient(error):
            raise error
        now = time.monotonic()
        self.failing_since = min(self.failing_since, now)
        backoff = min(FIRST_PAUSE * 2 ** min(self.failures, 10), LONGEST_PAUSE) * random.uniform(0.5, 1)
        pause: float = max(backoff, getattr(error, "retry_after", None) or 0)
        if now + pause > min(self.failing_since + patience, self.deadline):
            raise error
        self.failures += 1
        return pause


def is_transient(error: BaseException) -> bool:
    return isinstance(error, Unreachable) or (isinstance(error, ApiError) and error.status in TRANSIENT_STATUSES)


def retry_after_seconds(header: str) -> float | None:
    """Read a Retry-After header, which holds either seconds or a date."""
    if header.isdecimal():
        return float(header)
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
    return None
