"""How a command ends: its exit status, and its last words."""

import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from bezzel.client.errors import ApiError, BezzelError
from bezzel.client.records import JobFailed

UNSUCCESSFUL, BAD_INPUT, TROUBLE = 1, 2, 3
BY_SIGNAL = 128

UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Failure(Exception):
    """Ends the command, with one line on stderr for each argument."""

    status = UNSUCCESSFUL


class BadInput(Failure):
    status = BAD_INPUT


class Trouble(Failure):
    status = TROUBLE


def as_text(value: object, keeping: str = "") -> str:
    """Spell out control characters, so that a label cannot move the cursor or forge a line."""
    return UNPRINTABLE.sub(lambda found: found[0] if found[0] in keeping else ascii(found[0])[1:-1], str(value))


@contextmanager
def ending_tidily() -> Iterator[None]:
    """Turn an expected error into lines on stderr and an exit status."""
    try:
        yield
    except (Failure, BezzelError, OSError) as error:
        failure = error if isinstance(error, Failure) else _as_failure(error)
        for line in failure.args:
            print(as_text(line), file=sys.stderr)
        sys.exit(failure.status)


@contextmanager
def minding_the_pipe() -> Iterator[None]:
    """Stop as quietly as any other program when `head` has read enough."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(BY_SIGNAL + signal.SIGPIPE)


def _as_failure(error: BezzelError | OSError) -> Failure:
    if isinstance(error, JobFailed):
        if error.code == "damaged_result":  # its detail names the cure, which is not always a resume
            return Failure(error)
        more_time = " --timeout SECONDS" * (error.code == "timeout")
        return Failure(error, f"To continue it: bezzel jobs resume {error.job.id}{more_time}")
    if isinstance(error, ApiError):
        if error.code == "unauthorized":
            return Trouble(error, "The command line takes its key from BEZZEL_API_KEY.")
        is_ours = error.status in (400, 404, 409, 413, 422) and error.code != "unexpected_reply"
        return BadInput(error) if is_ours else Trouble(error)
    if isinstance(error, BezzelError):
        return BadInput(error) if isinstance(error, ValueError) else Trouble(error)
    return Trouble(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.")
