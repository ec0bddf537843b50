"""The forms whose records have named fields: JSON objects, and CSV with a column named `solution` or `board`."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from services.reading.errors import Unreadable
from services.reading.forms.blocks import only_rows
from services.reading.forms.squares import NAMES_QUEENS
from services.reading.lines import BOARD_FIELDS, NOT_THE_ANSWER, Line
from services.reading.placement import NOTATIONS
from services.reading.reading import Parts, Reading
from services.reading.records import csv_records, field_name, json_or_text
from services.reading.rows import Row

FIELDS: dict[str, Callable[[Any], bool]] = {
    "n": lambda n: type(n) is int and 0 < n <= 2**30,
    "base": lambda base: type(base) is int and base in (0, 1),
    "notation": lambda notation: notation in NOTATIONS,
    "torus": lambda torus: type(torus) is bool,
    "fixed": lambda squares: type(squares) is list and all(map(_is_square, squares)),
}
FIELDS["blocked"] = FIELDS["fixed"]
DEEPEST = 50
NAMED_VALUE = re.compile(r"""["']\s*+:\s*+[\[{("']""")


class Member(NamedTuple):
    """A board, as JSON has it, and the fields beside it."""

    line: int
    board: Any
    fields: dict[str, Any]


def parse_json(line: Line, reading: Reading) -> Sequence[Row] | None:
    """Take JSON, or Python's way to print it, in which a name is given a list, a text or an object."""
    text = line.body.strip(", \n")
    if "{" not in text or not text.startswith(("{", "[")):
        return None
    return [Row(line.number, [text])] if NAMED_VALUE.search(text, 0, 100_000) else None


def json_members(parts: Parts) -> Iterator[Member]:
    for row in only_rows(parts):
        if isinstance(document := json_or_text(row.cells[0]), str):
            raise Unreadable(row.line, "It is not JSON. Check its quotes, commas and brackets.")
        yield from _members(row.line, document, {})


def _members(line: int, value: Any, fields: dict[str, Any], depth: int = 0) -> Iterator[Member]:
    """Find the boards in a document. A job's `spec` holds the fields for its `result`."""
    if depth > DEEPEST:
        raise Unreadable(line, "It is nested too deeply.")
    if isinstance(value, list):
        for item in value:
            yield from _members(line, item, fields, depth + 1) if isinstance(item, dict) else ()
    elif isinstance(value, dict):
        value = {name if name.islower() else field_name(name): inner for name, inner in value.items()}
        given = (value["spec"] if isinstance(value.get("spec"), dict) else {}) | value
        fields = fields | {name: given[name] for name in FIELDS if given.get(name) is not None}
        if (name := _board_field(line, value)) is not None:
            yield Member(line, value[name], _well_formed(line, fields))
            return
        for name, inner in value.items():
            if name == "solutions" and isinstance(inner, list):
                inner = [item if isinstance(item, dict) and "solution" in item else {"board": item} for item in inner]
            yield from _members(line, inner, fields, depth + 1) if name not in ("links", "metadata") else ()


def _board_field(line: int, record: dict[str, Any]) -> str | None:
    """Name the field that holds the board: one of the usual names, or else the only list that is named for queens."""
    for name in BOARD_FIELDS:
        if isinstance(record.get(name), list | str | dict):
            return name
    lists = [name for name, value in record.items() if isinstance(value, list) and value and name != "solutions"]
    names = [name for name in lists if NAMES_QUEENS.search(name) and not NOT_THE_ANSWER.match(name)]
    names = [name for name in names if not (isinstance(first := record[name][0], dict) and "row" not in first)]
    if len(names) > 1 or (names and "rows" in lists):
        raise Unreadable(
            line, f'More than one of its fields could be the board, such as {names[0]!r}. Name it "board".'
        )
    return names[0] if names else None


def parse_csv(line: Line, reading: Reading) -> Sequence[Row] | None:
    return [Row(line.number, [line.text])] if line.kind == "record" else None


def csv_members(parts: Parts) -> Iterator[Member]:
    rows = only_rows(parts)
    if not (heading := next(rows, None)):
        return
    texts = ((row.line, row.cells[0]) for some in ([heading], rows) for row in some)
    for line, cells, *_ in csv_records(texts, BOARD_FIELDS):
        record = {name: cell for name, cell in cells.items() if cell.strip()}
        if not (boards := [record[name] for name in BOARD_FIELDS if name in record]):
            raise Unreadable(line, "It has no board. Put the whole board in one cell, in quotes.")
        fields = {name: json_or_text(record[name].lower()) for name in FIELDS if name in record}
        board = json_or_text(boards[0]) if boards[0].startswith("[") else boards[0]
        yield Member(line, board, _well_formed(line, fields))


def _well_formed(line: int, fields: dict[str, Any]) -> dict[str, Any]:
    for name, value in fields.items():
        if not FIELDS[name](value):
            raise Unreadable(line, f"Its field {name!r} is not as a check request would have it. Correct or remove it.")
    return fields


def _is_square(square: Any) -> bool:
    return type(square) is str or (type(square) is list and list(map(type, square)) == [int, int])
