"""What `bezzel grade` does."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from bezzel.cli.exits import BadInput
from bezzel.cli.files.answers import read_answers
from bezzel.cli.files.fields import Entry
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


def grade_file(path: Path, board_field: str, defaults: Json, as_json: bool) -> None:
    """`defaults` fill in the fields that a record leaves out."""
    with opened(path) as source, connected() as service:
        entries = (Entry(place, defaults | fields) for place, fields in read_answers(source, board_field))
        grades = [grade for group in _groups(entries) for grade in _grades(service.client, group)]
        if not grades:
            raise source.fault(None, "it has no answers.")
        if as_json:
            print_json({"grades": grades})
        elif is_terminal():
            _print_table([(index, grade) for index, grade in enumerate(grades) if not grade["correct"]][:MOST_SHOWN])
            tell(_score(grades), style="bold")
        else:
            _print_table(list(enumerate(grades)))
            say(_score(grades))


def _groups(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    """Each is small enough for one request."""
    group: list[Entry] = []
    size = 0
    for entry in entries:
        group.append(entry)
        size += len(json.dumps(entry.fields))
        if len(group) == REQUEST_ITEMS or size >= REQUEST_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group


def _grades(client: Client, group: list[Entry]) -> list[Json]:
    try:
        return client.grade_queens(entry.fields for entry in group)
    except ApiError as error:
        if error.errors and (found := ITEM_POINTER.fullmatch(error.errors[0]["pointer"])):
            raise BadInput(f"{group[int(found[1])].place}: {found[2]}: {error.errors[0]['detail']}") from None
        raise


def _print_table(numbered: list[tuple[int, Json]]) -> None:
    if numbered:
        columns = {
            "index": [str(index) for index, _ in numbered],
            "correct": [json.dumps(grade["correct"]) for _, grade in numbered],
        }
        print_columns(columns | {name: [grade[name] or "" for _, grade in numbered] for name in ("code", "detail")})


def _score(grades: list[Json]) -> str:
    wrong = Counter(grade["code"] for grade in grades if not grade["correct"])
    correct = len(grades) - wrong.total()
    score = f"{correct:,} of {len(grades):,} correct ({correct / len(grades):.1%})."
    causes = ", ".join(f"{count:,} {code}" for code, count in wrong.most_common())
    return f"{score} Wrong: {causes}." if wrong else score
