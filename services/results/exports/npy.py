"""Solutions as a NumPy file."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from services.core.errors import InvalidRequest
from services.formats.npy import npy_header
from services.results.exports.excerpt import Excerpt, Group
from services.results.exports.fixed_width import FixedWidthFile

PIECE_BYTES = 2**20


def npy_file(excerpt: Excerpt) -> FixedWidthFile:
    if excerpt.notation in ("rows", "algebraic"):
        detail = f"npy holds numbers, and {excerpt.notation} is text. Use columns, matrix or squares, or ask for csv."
        raise InvalidRequest(detail, "/notation")
    empty = _as_array(excerpt.empty_group())
    header = npy_header((len(excerpt), *empty.shape[1:]), empty.dtype)
    return FixedWidthFile(excerpt, lambda: [header], _entries)


def _entries(excerpt: Excerpt) -> Iterator[bytes]:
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
