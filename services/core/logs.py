"""Writes structured logs to stderr, as plain text on a terminal and as one JSON object a line anywhere else."""

import logging
import os
import re
import sys
from contextlib import suppress

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

STDERR = 2
URL_PASSWORD = re.compile(r"(://[^:/@\s]*:)\S*(?=@)|(password=)[^&\s]*")

log = structlog.stdlib.get_logger("bezzel")


def without_passwords(text: str) -> str:
    """Replace the password of every URL in the text with stars."""
    might_have_one = "://" in text or "password=" in text  # far quicker than the pattern
    return URL_PASSWORD.sub(r"\1\2***", text) if might_have_one else text


def _hide_passwords(_logger: WrappedLogger, _method: str, event: EventDict) -> EventDict:
    return {name: without_passwords(value) if isinstance(value, str) else value for name, value in event.items()}


class StderrLogger:
    """Writes our own lines. Going through `logging` would cost more than solving a tiny job."""

    def write(self, line: str) -> None:
        """Write the line in one call, which needs no lock. A full disk must not fail the work that is logged."""
        with suppress(OSError):
            os.write(STDERR, f"{line}\n".encode(errors="backslashreplace"))

    debug = info = warning = error = critical = write


def configure_logs(level: str) -> None:
    """Send our own messages from this level up, and other libraries' warnings, to stderr in one format."""
    shared: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
        _hide_passwords,
    ]
    renderer = structlog.dev.ConsoleRenderer() if sys.stderr.isatty() else structlog.processors.JSONRenderer()
    structlog.configure(
        processors=[*shared, renderer],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: StderrLogger(),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(processor=renderer, foreign_pre_chain=shared))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
