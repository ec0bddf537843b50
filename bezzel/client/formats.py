"""The formats in which a result can be saved. A kind of job names its own, in its `links`."""

from collections.abc import Sequence
from pathlib import Path

from bezzel.client.errors import BezzelError
from bezzel.client.records import Json

PICTURE_FORMATS = ("txt", "svg", "png")
BATCH_RESULT_FORMATS = ("csv", "ndjson")
BATCH_LIST_FORMATS = ("csv", "ndjson", "parquet")


class WrongFormat(BezzelError, ValueError):
    code = "wrong_format"


def format_of(path: Path) -> str:
    extension = path.suffix.lower().removeprefix(".")
    return "ndjson" if extension == "jsonl" else extension


def formats_of(kind: Json) -> list[str]:
    """List a kind's formats. A link that is named for its extension is the whole result in that format."""
    return [name for name, path in kind["links"].items() if path.endswith(f".{name}")]


def is_one_solution(kind: Json, index: int | None) -> bool:
    return index is not None and "solution" in kind["links"]


def require_format(kind: Json, format: str, index: int | None = None) -> None:
    """Raise WrongFormat unless the kind's result, or its solution at `index`, comes in this format."""
    if not (formats := formats_of(kind)):
        raise WrongFormat(f"A {kind['name']} job stores no list or board to export. Its result is in the job itself.")
    if is_one_solution(kind, index):
        require_one_of(PICTURE_FORMATS, format, "One solution")
    else:
        require_one_of(formats, format, f"The result of {kind['name']}")


def require_one_of(formats: Sequence[str], format: str, what: str) -> None:
    if format not in formats:
        choices = ", ".join(f".{choice}" for choice in formats)
        given = f"not as .{format}" if format else "so the file needs one of those extensions"
        raise WrongFormat(f"{what} can be saved as {choices}, {given}.")
