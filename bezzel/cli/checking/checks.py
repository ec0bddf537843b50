"""Checks files for `bezzel check`: a board by the service, and a list of solutions here."""

import re
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bezzel.cli.checking.list_checks import check_list
from bezzel.cli.exits import BadInput
from bezzel.cli.files.contents import Content, guess_content
from bezzel.cli.files.solution_lists import NPY, load_array
from bezzel.cli.files.text import Source, opened
from bezzel.cli.views.progress import Bar, bars
from bezzel.cli.views.wording import counted
from bezzel.client.errors import ApiError
from bezzel.client.records import JobFailed, Json
from services.reading.errors import Unreadable
from services.reading.placement import Question
from services.reading.records import LARGEST_READ_WHOLE, field_name, json_or_text

if TYPE_CHECKING:  # a list is checked without the time that it takes to load the client
    from bezzel.client.client import Client

NOUNS = {"queens": "a queens board", "tiling": "a tiling", "list": "a list of solutions"}
FIELD_IN_A_CURE = re.compile(r"""[Ss]end "(base|notation|n)"(?:: ("\w+"|\d+))?""")
FIELDS = {
    "queens": {"notation", "n", "base", "fixed", "blocked", "torus"},
    "tiling": {"missing", "base", "size", "rows", "cols"},
    "list": {"n", "base", "fixed", "blocked", "torus"},
}
COUNTING_SECONDS, COUNTING_SECONDS_PER_SOLUTION = 60, 1e-5
"""Far more than it takes to count the solutions of a list that is complete."""


class Checked(NamedTuple):
    content: Content
    verdict: Json

    @property
    def is_sound(self) -> bool:
        return bool(self.verdict["valid"] and self.verdict.get("complete", True))


@dataclass
class Checker:
    """Checks files with one set of options. It connects to the service when a file first needs it, for `stack`."""

    content: Content | None
    fields: Json
    needs_all: bool
    stack: ExitStack

    @cached_property
    def client(self) -> "Client":
        from bezzel.cli.service.connection import connected

        return self.stack.enter_context(connected()).client

    def check(self, path: Path) -> Checked:
        with opened(path) as source:
            try:
                content = self._content_of(source)
                return Checked(content, self._list(source) if content == "list" else self._board(source, content))
            except Unreadable as error:
                raise Unreadable(error.line, _with_options(error.cause)) from None

    def _content_of(self, source: Source) -> Content:
        content = self.content or ("list" if self.needs_all else None)
        if not source.head().strip() and content != "list" and source.path.suffix.lower() not in (".ndjson", ".jsonl"):
            raise source.fault(None, "it is empty.")
        question = Question(n=self.fields.get("n"), base=self.fields.get("base"))
        content = content or _implied_content(self.fields) or guess_content(source, question)
        if unfit := self.fields.keys() - FIELDS[content]:
            cause = f"it is read as {NOUNS[content]}, for which {min(unfit)!r} means nothing."
            raise source.fault(None, f"{cause} Leave that out, or say what the file holds with --as.")
        return content

    def _list(self, source: Source) -> Json:
        with bars() as shown:

            def show(total: int) -> None:
                shown.show([Bar(source.name, None, counted(total, "solution"))])

            verdict = check_list(source, self.fields, show, self.needs_all)
        if self.needs_all:
            expected = self._count(source, verdict)
            verdict |= {"expected": expected, "complete": verdict["valid"] and verdict["solutions"] == expected}
        return verdict

    def _count(self, source: Source, verdict: Json) -> int:
        """Count the solutions that a list should hold. A list of that many, with no fault or repeat, has them all."""
        if not (n := verdict["n"] or self.fields.get("n")):
            raise source.fault(None, "it has no boards, so their size is unknown. Add -n.")
        seconds = COUNTING_SECONDS + (verdict["solutions"] * COUNTING_SECONDS_PER_SOLUTION)
        board = {"base": verdict.get("base", 0)} | self.fields | {"n": n}
        try:
            job = self.client.run("queens.count", **board, timeout_seconds=seconds, label="bezzel check --all")
        except (ApiError, JobFailed) as error:
            if error.code not in ("invalid_request", "over_budget", "timeout"):
                raise
            raise source.fault(None, f"the solutions of n={n:,} could not be counted. {error}") from None
        return int(job.result["count"])

    def _board(self, source: Source, content: Content) -> Json:
        request = _request(source, content) | self.fields
        try:
            return (self.client.check_queens if content == "queens" else self.client.check_tiling)(**request)
        except ApiError as error:
            if error.code not in ("invalid_request", "too_large"):
                raise
            doubt = f"It was read as {NOUNS[content]}. If it is not one, say what it is with --as."
            raise BadInput(f"{source.name}: {_with_options(error.detail.removeprefix('board: '))}", doubt) from None


def _implied_content(fields: Json) -> Content | None:
    return "tiling" if fields.keys() & {"missing", "size", "rows"} else "queens" if "notation" in fields else None


def _with_options(cause: str) -> str:
    """Turn the reader's `send "base": 1` into `add --base 1`."""

    def option(cure: re.Match[str]) -> str:
        verb, name = "Add" if cure[0][0] == "S" else "add", "-n" if cure[1] == "n" else f"--{cure[1]}"
        return " ".join(filter(None, [verb, name, cure[2]]))

    return FIELD_IN_A_CURE.sub(option, cause)


def _request(source: Source, content: Content) -> Json:
    """Make a check request of a file. Text goes as it is, so that the service can name its lines."""
    if source.head().startswith(NPY):
        if (array := load_array(source)).size > LARGEST_READ_WHOLE // 8 or array.dtype.kind not in "iubf":
            raise source.fault(None, f"its {array.size:,} values of type {array.dtype} cannot be sent as one board.")
        return {"board": (array.astype(int) if (array % 1 == 0).all() else array).tolist()}
    text = source.text()
    document = json_or_text(text) if text.lstrip().startswith("{") else None
    fields = {field_name(name): value for name, value in document.items()} if isinstance(document, dict) else {}
    if isinstance(fields.get("board"), list | str) and (
        content == "tiling" or fields.keys() <= {"board", *FIELDS[content]}
    ):
        return {name: value for name, value in fields.items() if name in ("board", *FIELDS[content])}
    return {"board": fields.get("cells", text) if content == "tiling" else text}
