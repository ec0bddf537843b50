"""What `bezzel check` does."""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from bezzel.cli.exits import UNSUCCESSFUL, BadInput, minding_the_pipe
from bezzel.cli.files.contents import Content, guess_content
from bezzel.cli.files.solution_lists import NPY, load_array
from bezzel.cli.files.text import LARGEST_READ_WHOLE, Source, opened
from bezzel.cli.views.progress import Bar, bars
from bezzel.cli.views.terminal import print_json, say, tell
from bezzel.cli.views.wording import counted
from bezzel.client.errors import ApiError
from bezzel.client.records import Json
from services.reading.objects import whole_or_float
from services.reading.reading import Unreadable

NOUNS = {"queens": "a queens board", "tiling": "a tiling", "list": "a list of solutions"}
OPTIONS = {'"base": 0': "--base 0", '"base": 1': "--base 1", '"n"': "-n"}
FIELDS = {
    "queens": {"notation", "n", "base", "fixed", "blocked", "torus"},
    "tiling": {"missing", "base", "size", "rows", "cols"},
    "list": {"n", "base", "fixed", "blocked", "torus"},
}


def check_file(path: Path, content: Content | None, fields: Json, as_json: bool) -> None:
    with opened(path) as source:
        if not source.head().strip() and content != "list" and path.suffix.lower() not in (".ndjson", ".jsonl"):
            raise source.fault(None, "it is empty.")
        content = content or _implied_content(fields) or guess_content(source, fields.get("n"))
        if unfit := fields.keys() - FIELDS[content]:
            cause = f"it is read as {NOUNS[content]}, for which {min(unfit)!r} means nothing."
            raise source.fault(None, f"{cause} Leave that out, or say what the file holds with --as.")
        verdict = _check_list(source, fields) if content == "list" else _check_board(source, content, fields)
    is_sound = verdict["valid"] and verdict.get("complete", True)
    with minding_the_pipe():
        print_json(verdict) if as_json else _print_verdict(content, verdict, is_sound)
    if not is_sound:
        sys.exit(UNSUCCESSFUL)


def _implied_content(fields: Json) -> Content | None:
    return "tiling" if fields.keys() & {"missing", "size", "rows"} else "queens" if "notation" in fields else None


def _check_list(source: Source, fields: Json) -> Json:
    from bezzel.cli.checking.list_checks import check_list

    with bars() as shown:
        try:
            return check_list(
                source, fields, lambda total: shown.show([Bar(source.name, None, counted(total, "solution"))])
            )
        except Unreadable as error:
            raise source.fault(error.line or None, error.cause) from None


def _check_board(source: Source, content: Content, fields: Json) -> Json:
    from bezzel.cli.service.connection import connected

    request = _request(source) | fields
    with connected() as service:
        try:
            return (service.client.check_queens if content == "queens" else service.client.check_tiling)(**request)
        except ApiError as error:
            if error.code not in ("invalid_request", "too_large"):
                raise
            doubt = f"It was read as {NOUNS[content]}. If it is not one, say what it is with --as."
            cause = error.detail.removeprefix("board: ")
            for field, option in OPTIONS.items():
                cause = cause.replace(f"send {field}", f"add {option}")
            raise BadInput(f"{source.name}: {cause}", doubt) from None


def _request(source: Source) -> Json:
    """Text goes as it is, so that the service can name its lines."""
    if source.head().startswith(NPY):
        if (array := load_array(source)).size > LARGEST_READ_WHOLE // 8 or array.dtype.kind not in "iubf":
            raise source.fault(None, f"its {array.size:,} values of type {array.dtype} cannot be sent as one board.")
        return {"board": (array.astype(int) if (array % 1 == 0).all() else array).tolist()}
    text = source.text()
    document: Any = None
    with suppress(ValueError, RecursionError):
        document = json.loads(text, parse_float=whole_or_float)
    if isinstance(document, dict) and isinstance(document.get("board"), list | str):
        return document
    return {"board": document["cells"] if isinstance(document, dict) and "cells" in document else text}


def _print_verdict(content: Content, verdict: Json, is_sound: bool) -> None:
    tell(_headline(content, verdict), style="bold green" if is_sound else "bold red")
    for fault in verdict["faults"]:
        place = ", ".join(f"{unit} {fault[unit]}" for unit in ("line", "index") if unit in fault)
        tell(f"  {place}: {fault['detail']}" if place else f"  {fault['detail']}")
    if (unlisted := verdict.get("faulty", 0) - len(verdict["faults"])) > 0:
        tell(f"  and {unlisted:,} more.")
    if "read_as" in verdict:  # an older service does not say
        say(verdict["read_as"], style="dim")


def _headline(content: Content, verdict: Json) -> str:
    if content == "list":
        listed = counted(verdict["solutions"], "solution") + (f" of n={verdict['n']}" if verdict["n"] else "")
        return (
            f"Valid: {listed}, none repeated." if verdict["valid"] else f"Not valid: {verdict['faulty']:,} of {listed}."
        )
    if not verdict["valid"]:
        return f"Not valid as {NOUNS[content]}."
    if content == "tiling":
        has_several_holes = len(verdict.get("holes", ())) > 1
        return f"Valid: a tiling{' of a board with several squares missing' * has_several_holes}."
    if not verdict["complete"]:
        return "Not complete: no queen attacks another, but some are still to be placed."
    move = verdict["symmetry"].replace("_", " ")
    relation = "the representative" if move == "identity" else f"the {move} of the representative"
    return f"Valid: a solution of n={len(verdict['solution'])}, and {relation} of a class of {verdict['class_size']}."
