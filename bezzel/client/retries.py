"""When to try a request again."""

import math
import random
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

from bezzel.client.errors import ApiError, BezzelError, Unreachable

PASSING_STATUSES = (429, 502, 503, 504)
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 5.0


class Retries:
    """Pauses that double, for so many seconds from the first failure."""

    def __init__(self, seconds: float, deadline: float = math.inf) -> None:
        self.seconds, self.deadline = seconds, deadline
        self.reset()

    def reset(self) -> None:
        self.failures, self.failing_since = 0, math.inf

    def pause_or_raise(self, error: BezzelError) -> None:
        if not is_passing(error):
            raise error
        now = time.monotonic()
        self.failing_since = min(self.failing_since, now)
        backoff = min(FIRST_PAUSE * 2 ** min(self.failures, 10), LONGEST_PAUSE) * random.uniform(0.5, 1)
        pause = max(backoff, getattr(error, "retry_after", None) or 0)
        if now + pause > min(self.failing_since + self.seconds, self.deadline):
            raise error
        self.failures += 1
        time.sleep(pause)


def is_passing(error: BezzelError) -> bool:
    return isinstance(error, Unreachable) or (isinstance(error, ApiError) and error.status in PASSING_STATUSES)


def retry_after_seconds(header: str) -> float | None:
    """The header holds either seconds or a date."""
    if header.isdecimal():
        return float(header)
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
    return None
