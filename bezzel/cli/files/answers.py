"""Reads a file of answers to grade, and makes a grade item of each record."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from bezzel.cli.exits import BadInput
from bezzel.cli.files.cells import Cell, CellType, cells_of
from bezzel.cli.files.text import Source
from bezzel.client.records import Json
from services.reading.boards import read_puzzle
from services.reading.errors import Unreadable
from services.reading.records import field_name, json_or_text, read_records

QUESTION_FIELDS: dict[str, CellType] = {
    "n": "number",
    "fixed": "squares",
    "blocked": "squares",
    "base": "number",
    "notation": "choice",
    "torus": "flag",
}
ABSENT: Any = object()


class Paths(NamedTuple):
    """Where a record keeps its answer, its drawn puzzle, and the value to score it by. Each may be dotted, as `a.b`."""

    answer: str
    puzzle: str | None = None
    group: str | None = None


class Answer(NamedTuple):
    """A grade item, where in the file it stands, and the value of its record that `Paths.group` names."""

    place: str
    item: Json
    group: Any = None


def read_answers(source: Source, paths: Paths, defaults: Json) -> Iterator[Answer]:
    """Yield each record's answer. `defaults` fill in the fields that a record leaves out."""
    beside_items: Json = {}
    for record in read_records(source.lines(), paths.answer, "items", beside_items):
        place = source.place(record.line, record.item)
        fields = cells_of(record) if isinstance(record.fields, dict) else {}
        try:
            item = _item(fields, paths, defaults | _question(_folded(beside_items)))
            yield Answer(place, item, _group(fields, item, paths.group) if paths.group else None)
        except ValueError as error:
            raise BadInput(f"{place}: {error}") from None


def _item(fields: Json, paths: Paths, defaults: Json) -> Json:
    board = _required(fields, paths.answer, "--field")
    others = {name: value for name, value in _folded(fields).items() if name != field_name(paths.answer)}
    item = _question(others) | {"board": board}
    puzzle = _required(fields, paths.puzzle, "--puzzle-field") if paths.puzzle else _plain(others.get("puzzle"))
    if paths.puzzle or _could_be_drawing(puzzle):
        if not puzzle:
            raise ValueError(f"its {paths.puzzle!r} is empty. Draw the puzzle there.")
        item["puzzle"] = puzzle
    elif "n" not in item and isinstance(solution := _typed(others, "solution", "list"), list) and solution:
        item["n"] = len(solution)
    elif "n" not in item | defaults:
        cure = "Give each record an `n`, or add -n, or name the field that draws the puzzle with --puzzle-field."
        raise ValueError(f"it has no n, so a board of any size would pass. {cure}")
    if type(name := _plain(others.get("id"))) in (str, int, float) and name != "":
        item["id"] = name
    return {name: value for name, value in defaults.items() if not (name == "n" and "puzzle" in item)} | item


def _folded(fields: Json) -> Json:
    """Fold names such as `Fixed`, as a CSV heading's are. Of `N` and `n`, the second counts."""
    return {field_name(name): value for name, value in sorted(fields.items())}


def _question(fields: Json) -> Json:
    values = {name: _typed(fields, name, cell_type) for name, cell_type in QUESTION_FIELDS.items() if name in fields}
    return {name: value for name, value in values.items() if value is not None}


def _typed(fields: Json, name: str, cell_type: CellType) -> Any:
    value = fields.get(name)
    try:
        return value.read(cell_type) if isinstance(value, Cell) else value
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def _could_be_drawing(puzzle: Any) -> bool:
    """Tell a board in a field named `puzzle` from a puzzle's name or number."""
    return bool(puzzle) and (isinstance(puzzle, list) or any(mark in str(puzzle) for mark in "\n[/"))


def _group(fields: Json, item: Json, path: str) -> Any:
    name = field_name(path)
    if name == "n" and "n" not in item:
        if not isinstance(item["puzzle"], str | list):
            raise ValueError("puzzle: It is not a drawn board.")
        try:
            return read_puzzle(item["puzzle"], None).n
        except Unreadable as error:
            raise ValueError(f"puzzle: {error.detail}") from None
    value = item[name] if name in item else _required(fields, path, "--by")
    is_csv = isinstance(next(iter(fields.values())), Cell)
    return json_or_text(value.strip()) if is_csv and isinstance(value, str) else value


def _required(fields: Json, path: str, option: str) -> Any:
    if (value := _at(fields, path)) is ABSENT:
        names = ", ".join(name[:40] for name in list(fields)[:12]) or "none"
        raise ValueError(f"it has no {path!r}. Name another field with {option}. Its fields are: {names}.")
    return _plain(value)


def _at(value: Any, path: str) -> Any:
    """Follow a path such as `choices.0.text`. A name may itself have dots, and a text may hold JSON."""
    if isinstance(text := _plain(value), str):
        value = json_or_text(text)
    if isinstance(value, list):
        value = {str(at): inner for at, inner in enumerate(value)} | ({"-1": value[-1]} if value else {})
    if not isinstance(value, dict):
        return ABSENT
    first, dot, rest = path.partition(".")
    if path in value:
        return value[path]
    folded = _folded(value)
    if field_name(path) in folded or not dot:
        return folded.get(field_name(path), ABSENT)
    return _at(value.get(first, folded.get(field_name(first))), rest)


def _plain(value: Any) -> Any:
    return value.text if isinstance(value, Cell) else value
