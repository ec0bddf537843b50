"""Options that several commands share, and how their values are read."""

import functools
import inspect
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, is_dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from bezzel.cli.exits import BadInput

MOST_SIZES = 10_000
SIZE = r"\s*([0-9]{1,15})\s*"
SQUARE = re.compile(r"([a-z]+[0-9]+)|(-?[0-9]{1,15})\s*,\s*(-?[0-9]{1,15})", re.IGNORECASE)
PUNCTUATION = " \t\n,;[]()\"'"
UNIT_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 7 * 86_400}

AsJson = Annotated[bool, Option("--json", help="Print JSON, as the API gives it.")]
Detach = Annotated[bool, Option("--detach", "-d", help="Print the id and leave the work running.")]
Base = Annotated[int | None, Option(min=0, max=1, metavar="0|1", help="The number of the first row and column.")]
Label = Annotated[str | None, Option(metavar="TEXT", help="A name to find it by.")]
Metadata = Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="A note of your own. Repeatable.")]
Timeout = Annotated[float | None, Option(metavar="SECONDS", help="The most running time.")]
Priority = Annotated[int | None, Option(metavar="NUMBER", help="-10 to 10. Of your own jobs, the higher run first.")]
Keep = Annotated[str | None, Option(metavar="TIME", help="Delete it so long after it is done, such as 90m or 7d.")]
Webhook = Annotated[str | None, Option(metavar="URL", help="Tell this URL when it is done.")]
Fresh = Annotated[bool, Option("--no-reuse", help="Compute it even if the result is stored.")]
Fixed = Annotated[
    list[str] | None, Option(metavar="SQUARES", help="Queens already placed: b4, or row,col. Repeatable.")
]
Blocked = Annotated[list[str] | None, Option(metavar="SQUARES", help="Squares that take no queen.")]
Torus = Annotated[bool, Option("--torus", help="Diagonals wrap round the edges of the board.")]
Missing = Annotated[list[str] | None, Option(metavar="SQUARES", help="A square to leave out: row,col. Repeatable.")]
Symmetry = Annotated[bool, Option("--symmetry", help="Add each solution's representative and class.")]
Pixels = Annotated[int | None, Option("--size", metavar="PIXELS", help="The width of a picture of queens.")]
Coordinates = Annotated[bool, Option("--coordinates", help="Label its rows and columns, as in b4.")]


@dataclass(frozen=True)
class BatchOptions:
    """The options of every command that submits."""

    label: Label = None
    metadata: Metadata = None
    priority: Priority = None
    keep: Keep = None
    webhook: Webhook = None

    def fields(self) -> dict[str, Any]:
        notes = given(label=self.label, metadata=read_pairs(self.metadata, "team=red") if self.metadata else None)
        return notes | given(priority=self.priority, keep_seconds=read_seconds(self.keep), webhook=self.webhook)


@dataclass(frozen=True)
class JobOptions(BatchOptions):
    """The options of every command that makes its own jobs."""

    base: Base = None
    timeout: Timeout = None
    fresh: Fresh = False

    def fields(self) -> dict[str, Any]:
        own = given(base=self.base, timeout_seconds=self.timeout, reuse=False if self.fresh else None)
        return super().fields() | own


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass of options as one parameter. Typer sees the dataclass's fields in its place."""
    declared = inspect.signature(command).parameters
    groups: dict[str, Any] = {name: each.annotation for name, each in declared.items() if is_dataclass(each.annotation)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @functools.wraps(command)
    def call(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{member: values.pop(member) for member in members[name]})
        command(**values)

    flat = [member for name in declared for member in members.get(name, {name: declared[name]}).values()]
    vars(call)["__signature__"] = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in flat])
    call.__annotations__ = {each.name: each.annotation for each in flat}
    return call


def output(formats: Sequence[str] = (), note: str = "") -> Any:
    """Declare `-o`. With no formats, the job's kind decides them."""
    choices = ", ".join(f".{format}" for format in formats) or "its extension says"
    return Option("--output", "-o", metavar="FILE", help=f"Save it as {choices}. {note}".strip())


def number(help: str, least: int = 0) -> Any:
    return Option(min=least, metavar="NUMBER", help=help)


def given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def writing_options(
    saved: Path | None, pixels: int | None, coordinates: bool, symmetry: bool = False
) -> dict[str, Any]:
    """Check the options that style a saved result, and return them as parameters of its route."""
    is_picture = saved is not None and saved.suffix.lower() in (".svg", ".png")
    if (pixels is not None or coordinates) and not is_picture:
        raise BadInput("--size and --coordinates are for a picture. Add -o with a .svg or .png file.")
    if symmetry and is_picture:
        raise BadInput("A picture does not show symmetry classes. Remove --symmetry, or save another format.")
    return given(size=pixels, coordinates=coordinates or None, symmetry=symmetry or None)


def square_fields(**options: list[str] | None) -> dict[str, Any]:
    fields = {}
    for name, texts in options.items():
        try:
            fields[name] = [square for text in texts or () for square in read_squares(text)] or None
        except ValueError as error:
            raise BadInput(f"--{name}: {error}") from None
    return given(**fields)


def read_squares(text: str) -> list[str | list[int]]:
    """Read squares written like `b4 d5`, `0,1`, `0,1;2,3`, `(0, 1)` or `[[0, 1], "b4"]`."""
    if SQUARE.sub("", text).strip(PUNCTUATION):
        raise ValueError(
            f"{text[:40]!r} is not a list of squares. Write row,col pairs such as 0,1;2,3, or names such as b4."
        )
    return [name or [int(row), int(col)] for name, row, col in SQUARE.findall(text)]


def read_seconds(text: str | None) -> float | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"\s*([0-9]{1,15}(?:\.[0-9]+)?)\s*([smhdw]?)\s*", text)):
        raise BadInput(f"{text!r} is not a length of time. Write one such as 30s, 90m, 12h, 7d or 2w.")
    return float(found[1]) * UNIT_SECONDS[found[2]]


def read_time(text: str | None) -> datetime | None:
    """Read a date, a date and time, or a length of time before now."""
    if text is None:
        return None
    with suppress(ValueError, OverflowError):
        return datetime.fromisoformat(text.strip()).astimezone()
    if text.strip()[-1:].isalpha():  # without a unit, 2026 is more likely a year than so many seconds ago
        with suppress(BadInput, OverflowError):
            return datetime.now(UTC) - timedelta(seconds=read_seconds(text) or 0)
    raise BadInput(f"{text!r} is not a time. Write one such as 2026-03-01, 2026-03-01T14:30, or 2h for two hours ago.")


def read_pairs(texts: Sequence[str], example: str) -> dict[str, str]:
    pairs = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not (name and equals):
            raise BadInput(f"{text!r} is not a name with its value. Write one such as {example}.")
        if name in pairs:
            raise BadInput(f"{name} is given twice. Keep one.")
        pairs[name] = value
    return pairs


def read_size(text: str) -> int | None:
    found = re.fullmatch(SIZE, re.sub(r"(?<=\d)[,_](?=\d{3}(?!\d))", "", text))
    return int(found[1]) if found else None


def read_sizes(texts: list[str]) -> list[int]:
    sizes: list[int] = []
    for text in texts:
        if not (found := re.fullmatch(rf"{SIZE}(?:(?:\.\.|-){SIZE})?", text)):
            raise BadInput(f"{text!r} is not a size. Write one such as 8, or a range such as 4..18.")
        first, last = int(found[1]), int(found[2] or found[1])
        if last < first:
            raise BadInput(f"{text} runs backwards. Write {last}..{first}.")
        if len(sizes) + last - first >= MOST_SIZES:
            raise BadInput(f"That is more than {MOST_SIZES:,} sizes. Ask for fewer.")
        sizes += range(first, last + 1)
    return sizes


def read_shape(text: str) -> dict[str, int]:
    if not (found := re.fullmatch(rf"{SIZE}(?:[x×*]{SIZE})?", text, re.IGNORECASE)):
        raise BadInput(f"{text!r} is not a board. Write a side such as 8, or rows and columns such as 100x250.")
    return {"rows": int(found[1]), "cols": int(found[2])} if found[2] else {"size": int(found[1])}
