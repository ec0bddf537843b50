"""Gives a request's fields, written as text, the types that its kind's schema asks for."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from bezzel.cli.exits import BadInput
from bezzel.cli.files.cells import Cell, CellType
from bezzel.client.records import Json


class Entry(NamedTuple):
    """A request as it was written. `place` says where, for the sake of errors."""

    place: str
    fields: Json


def typed_request(entry: Entry, kinds: Mapping[str, Json]) -> Json:
    """Give each field its type. An unknown kind or field stays text, for the service to refuse by name."""
    kind = _value(entry, "kind", "choice")
    schema = kinds[kind]["request_schema"] if isinstance(kind, str) and kind in kinds else {}
    request = {"kind": kind}
    for name in entry.fields.keys() - {"kind"}:
        request[name] = _value(entry, name, _cell_type(schema.get("properties", {}).get(name), schema))
    return {name: request[name] for name in entry.fields if request[name] is not None or _declines_default(entry, name)}


def _declines_default(entry: Entry, name: str) -> bool:
    """Say whether a field is a JSON null that overrides its batch's default. A blank cell only leaves a field out."""
    return name == "keep_seconds" and entry.fields[name] is None


def _value(entry: Entry, name: str, cell_type: CellType) -> Any:
    written = entry.fields.get(name)
    try:
        return written.read(cell_type) if isinstance(written, Cell) else written
    except ValueError as error:
        raise BadInput(": ".join(filter(None, [entry.place, name, str(error)]))) from None


def _cell_type(field: Json | None, schema: Json) -> CellType:
    if field is None:
        return "choice"
    forms = list(_forms(field, schema))
    types = {form.get("type") for form in forms}
    if "array" in types:
        items = [item for form in forms for item in _forms(form.get("items", {}), schema)]
        return "squares" if any(item.get("maxItems") == 2 for item in items) else "list"
    if "boolean" in types:
        return "flag"
    if "string" in types:
        return "choice" if any("enum" in form or "const" in form for form in forms) else "text"
    return "number"


def _forms(field: Json, schema: Json) -> Iterator[Json]:
    """Yield the plain schemas that a field allows."""
    if "$ref" in field:
        yield from _forms(schema["$defs"][field["$ref"].rpartition("/")[2]], schema)
    elif alternatives := field.get("anyOf") or field.get("oneOf"):
        for alternative in alternatives:
            yield from _forms(alternative, schema)
    else:
        yield field
