"""Sends a file of answers to be graded, and prints the grades and the score."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from bezzel.cli.exits import BadInput
from bezzel.cli.files.answers import Answer, Paths, read_answers
from bezzel.cli.files.text import opened
from bezzel.cli.service.connection import connected
from bezzel.cli.views.tables import print_columns
from bezzel.cli.views.terminal import is_terminal, print_json, say, tell
from bezzel.client.client import Client
from bezzel.client.errors import ApiError
from bezzel.client.records import Json

REQUEST_ITEMS = 1000
REQUEST_BYTES = 2**22
MOST_SHOWN = 20
ITEM_POINTER = re.compile(r"/items/(\d+)/?(.*)")


def grade_file(path: Path, paths: Paths, defaults: Json, as_json: bool) -> None:
    """Grade every record of a file. `defaults` fill in the fields that a record leaves out."""
    grades: list[Json] = []
    by_group: dict[str, list[Json]] = defaultdict(list)
    with opened(path) as source, connected() as service:
        for answers in _in_requests(read_answers(source, paths, defaults)):
            for answer, grade in zip(answers, _grades(service.client, answers), strict=True):
                grades.append(grade)
                by_group[json.dumps(answer.group, sort_keys=True)].append(grade)
        if not grades:
            raise source.fault(None, "it has no answers.")
        groups = sorted(((json.loads(value), some) for value, some in by_group.items() if paths.group), key=_in_order)
        if as_json:
            scores = [{"value": value, "correct": _correct(some), "total": len(some)} for value, some in groups]
            print_json({"grades": grades} | ({"by": paths.group, "scores": scores} if paths.group else {}))
            return
        numbered = list(enumerate(grades))
        _print_table([each for each in numbered if not each[1]["correct"]][:MOST_SHOWN] if is_terminal() else numbered)
        report = tell if is_terminal() else say
        for value, some in groups:
            report(f"{paths.group}={_cell(value)}: {_score(some)}")
        report(_score(grades), style="bold")


def _in_requests(answers: Iterable[Answer]) -> Iterator[list[Answer]]:
    """Split the answers into runs that are each small enough for one request."""
    run: list[Answer] = []
    size = 0
    for answer in answers:
        run.append(answer)
        size += len(json.dumps(answer.item))
        if len(run) == REQUEST_ITEMS or size >= REQUEST_BYTES:
            yield run
            run, size = [], 0
    if run:
        yield run


def _grades(client: Client, answers: list[Answer]) -> list[Json]:
    try:
        return client.grade_queens(answer.item for answer in answers)
    except ApiError as error:
        if error.errors and (found := ITEM_POINTER.fullmatch(error.errors[0]["pointer"])):
            raise BadInput(f"{answers[int(found[1])].place}: {found[2]}: {error.errors[0]['detail']}") from None
        raise


def _in_order(group: tuple[Any, list[Json]]) -> tuple[bool, Any]:
    """Sort numbers by size, and then all other values as text."""
    value = group[0]
    return (False, value) if isinstance(value, int | float) else (True, _cell(value))


def _cell(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _print_table(numbered: list[tuple[int, Json]]) -> None:
    if numbered:
        names = ["correct", "code", "detail", *["id"] * any("id" in grade for _, grade in numbered)]
        columns = {"index": [str(index) for index, _ in numbered]}
        for name in names:
            columns[name] = ["" if grade.get(name) is None else _cell(grade[name]) for _, grade in numbered]
        print_columns(columns)


def _correct(grades: list[Json]) -> int:
    return sum(grade["correct"] for grade in grades)


def _score(grades: list[Json]) -> str:
    wrong = Counter(grade["code"] for grade in grades if not grade["correct"])
    correct = _correct(grades)
    score = f"{correct:,} of {len(grades):,} correct ({correct / len(grades):.1%})."
    causes = ", ".join(f"{count:,} {code}" for code, count in wrong.most_common())
    return f"{score} Wrong: {causes}." if wrong else score
