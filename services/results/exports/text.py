"""Solutions as CSV and as JSON, and any other rows as CSV."""

import csv
import json
from collections.abc import Iterable, Iterator
from io import StringIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from services.core.streams import started
from services.formats.decimal import decimal
from services.formats.delimited import delimited
from services.formats.padded import Padded, comma_separated, joined, unpadded
from services.results.exports.excerpt import GROUP_NUMBERS, Excerpt, Group

Pieces = Iterator[Padded | bytes]
"""The lines of a group, from left to right."""


def csv_rows(rows: Iterable[Iterable[object]]) -> bytes:
    """Write rows of any values, with quotes where CSV needs them."""
    text = StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def csv_file(excerpt: Excerpt) -> Iterator[bytes]:
    lines = started(csv_lines(excerpt))
    yield from csv_header(excerpt)
    yield from lines


def csv_header(excerpt: Excerpt) -> Iterator[bytes]:
    return map(unpadded, _csv_header(excerpt))


def csv_lines(excerpt: Excerpt) -> Iterator[bytes]:
    for group in excerpt.groups():
        if _is_table(excerpt):
            yield delimited(group["solution"])
        else:
            yield from _lines(group, _csv_fields(group), [b"\n"])


def json_page(excerpt: Excerpt, members: dict[str, Any]) -> Iterator[bytes]:
    """Write a JSON object of these members and `solutions`."""
    entries = json_entries(excerpt, before=b",", after=b"")
    opening = json.dumps(members | {"solutions": []}, separators=(",", ":")).removesuffix("]}")
    yield opening.encode() + next(entries, b"").removeprefix(b",")
    yield from entries
    yield b"]}\n"


def json_entries(excerpt: Excerpt, before: bytes = b"", after: bytes = b"\n") -> Iterator[bytes]:
    """Write each entry as JSON, by default one to a line."""
    for group in excerpt.groups():
        if _is_table(excerpt):
            yield delimited(group["solution"], prefix=before + b"[", suffix=b"]" + after)
        else:
            entry = _json_record(group) if excerpt.has_records else _json_value(group["solution"])
            yield from _lines(group, [before], entry, [after])


def numbered_lines(excerpt: Excerpt, before: bytes, between: bytes, after: bytes) -> Iterator[bytes]:
    """Write a line for each solution of a whole list: its index, and then the solution as JSON."""
    index = 0
    for group in excerpt.groups():
        solutions = group["solution"]
        if _is_table(excerpt):
            yield delimited(solutions, prefix=before, suffix=b"]" + after, numbering=(index, between + b"["))
        else:
            yield from _lines(group, [b"%b%d%b" % (before, index, between)], _json_value(solutions), [after])
        index += len(solutions)


def _is_table(excerpt: Excerpt) -> bool:
    """Say whether lines are just short lists of numbers, which one kernel writes in a single pass."""
    return excerpt.notation == "columns" and not excerpt.has_records and excerpt.solutions.shape.length <= GROUP_NUMBERS


def _lines(group: Group, *sections: Iterable[Padded | bytes]) -> Iterator[bytes]:
    pieces = (piece for section in sections for piece in section)
    if len(group["solution"]) == 1:  # it may hold millions of queens, so it goes out a piece at a time
        return map(unpadded, pieces)
    return iter([unpadded(joined(*pieces))])


def _json_record(group: Group) -> Pieces:
    for place, (name, values) in enumerate(group.items()):
        yield b'%b"%b":' % (b"," if place else b"{", name.encode())
        yield from _json_value(values)
    yield b"}"


def _json_value(values: NDArray[Any]) -> Pieces:
    if values.ndim == 1:
        yield _json_scalars(values)
        return
    for start in range(0, values.shape[1], GROUP_NUMBERS):
        cells = _json_scalars(values[:, start : start + GROUP_NUMBERS])
        yield b"," if start else b"["
        yield comma_separated(joined(b"[", comma_separated(cells), b"]") if cells.ndim == 3 else cells)
    yield b"]"


def _json_scalars(values: NDArray[Any]) -> Padded:
    return joined(b'"', values, b'"') if values.dtype.kind == "S" else decimal(values)


def _csv_fields(group: Group) -> Pieces:
    for place, values in enumerate(group.values()):
        flat = values.reshape(len(values), -1)
        for start in range(0, flat.shape[1], GROUP_NUMBERS):
            cells = flat[:, start : start + GROUP_NUMBERS]
            yield b"," if place or start else b""
            yield comma_separated(cells if cells.dtype.kind == "S" else decimal(cells))


def _csv_header(excerpt: Excerpt) -> Pieces:
    if excerpt.has_records:
        yield b"index,"
    yield from _board_headings(excerpt, b"")
    if excerpt.symmetry:
        yield b","
        yield from _board_headings(excerpt, b"representative_")
        yield b",symmetry,class_size"
    yield b"\n"


def _board_headings(excerpt: Excerpt, prefix: bytes) -> Pieces:
    n = excerpt.solutions.shape.length
    for start in range(0, n, GROUP_NUMBERS):
        rows = decimal(np.arange(start, min(start + GROUP_NUMBERS, n)) + excerpt.base)[:, None]
        if excerpt.notation == "squares":
            headings = joined(prefix + b"queen_", rows, np.array([b"_row", b"_col"]))
        elif excerpt.notation == "matrix":
            headings = joined(prefix + b"row_", rows, b"_col_", decimal(np.arange(n) + excerpt.base))
        else:
            headings = joined(prefix + excerpt.solutions.shape.heading.encode() + b"_", rows)
        yield joined(b"," if start else b"", comma_separated(headings.ravel()))
