"""The files of one list of solutions. Each is seekable if all of its entries take the same number of bytes."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from services.core.errors import InvalidRequest
from services.formats.npy import npy_header
from services.results.exports.excerpt import Excerpt, Group
from services.results.exports.file import File, FixedWidthFile
from services.results.exports.parquet import parquet_file
from services.results.exports.text import csv_file, csv_header, csv_lines, json_entries

PIECE_BYTES = 2**20


def as_csv(excerpt: Excerpt) -> File:
    if excerpt.has_equal_lines:
        return File(_seekable(excerpt, partial(csv_header, excerpt), csv_lines), 1 + len(excerpt))
    return File(partial(csv_file, excerpt), 1 + len(excerpt), excerpt.numbers)


def as_ndjson(excerpt: Excerpt) -> File:
    if excerpt.has_equal_lines:
        return File(_seekable(excerpt, tuple, json_entries), len(excerpt))
    return File(partial(json_entries, excerpt), len(excerpt), excerpt.numbers)


def as_parquet(excerpt: Excerpt) -> File:
    return File(partial(parquet_file, excerpt), numbers=excerpt.numbers)


def as_npy(excerpt: Excerpt) -> File:
    if excerpt.notation in ("rows", "algebraic"):
        detail = f"npy holds numbers, and {excerpt.notation} is text. Use columns, matrix or squares, or ask for csv."
        raise InvalidRequest(detail, "/notation")
    empty = _as_array(excerpt.empty_group())
    header = npy_header((len(excerpt), *empty.shape[1:]), empty.dtype)
    return File(_seekable(excerpt, lambda: [header], _npy_entries))


def _seekable(
    excerpt: Excerpt, header: Callable[[], Iterable[bytes]], write: Callable[[Excerpt], Iterator[bytes]]
) -> FixedWidthFile:
    """Make a file whose entries each take as many bytes as the first."""
    entry_bytes = sum(map(len, write(excerpt.between(0, 1))))
    return FixedWidthFile(header, len(excerpt), entry_bytes, lambda start, stop: write(excerpt.between(start, stop)))


def _npy_entries(excerpt: Excerpt) -> Iterator[bytes]:
    for group in excerpt.groups():
        data = _as_array(group).ravel().view(np.uint8)
        for start in range(0, len(data), PIECE_BYTES):
            yield data[start : start + PIECE_BYTES].tobytes()


def _as_array(group: Group) -> NDArray[Any]:
    """Return a group as one array, which is structured if the entries are records."""
    if len(group) == 1:
        return group["solution"]
    fields = [(name, _field_type(values), values.shape[1:]) for name, values in group.items()]
    records = np.empty(len(group["solution"]), fields)
    for name, values in group.items():
        records[name] = values
    return records


def _field_type(values: NDArray[Any]) -> np.dtype[Any]:
    return np.dtype(f"U{values.itemsize}") if values.dtype.kind == "S" else values.dtype
