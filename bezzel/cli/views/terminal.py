"""Results go to stdout, and everything else to stderr."""

import codecs
import json
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from bezzel.cli.exits import as_text

if TYPE_CHECKING:
    from rich.console import Console


@cache
def console(stderr: bool = False) -> "Console":
    """Return Rich's console for a stream. Nothing that it prints is read as markup."""
    from rich.console import Console

    class PipeAwareConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # Rich would exit with the status of a failed job

    stream: Any = sys.stderr if stderr else sys.stdout
    stream.reconfigure(errors="replace")  # an old terminal may have no ♛
    return PipeAwareConsole(stderr=stderr, markup=False, emoji=False, highlight=False)


def is_terminal() -> bool:
    return sys.stdout.isatty()


def say(line: str, style: str | None = None) -> None:
    """Print a remark on stderr."""
    with suppress(OSError):  # the terminal may be gone, and there is still tidying up to do
        console(stderr=True).print(as_text(line), style=style, soft_wrap=True)


def say_after_interrupt(*lines: str) -> None:
    for line in "", *lines:  # the first steps past the ^C that the terminal echoes
        say(line)


def tell(line: str, style: str | None = None) -> None:
    """Print a line of the result."""
    console().print(as_text(line), style=style, soft_wrap=True)


def print_file(pieces: Iterable[bytes]) -> None:
    """Write a file of the service's to stdout: as it is to a pipe, and with no control characters to a terminal."""
    if not is_terminal():
        sys.stdout.buffer.writelines(pieces)
        return
    for text in codecs.iterdecode(pieces, "utf-8", errors="replace"):
        console().file.write(as_text(text, keeping="\t\n"))


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2 if is_terminal() else None))
