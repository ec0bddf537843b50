"""Reads an exported list, in any format and notation, a block at a time."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bezzel.cli.files.contents import NPY, PAGE, PARQUET, load_array
from bezzel.cli.files.list_text import text_entries
from bezzel.cli.files.squares import named_square
from bezzel.cli.files.text import SAMPLE_BYTES, Source

Columns = NDArray[np.int64]

BLOCK_NUMBERS = 2**19
NOT_ONE_QUEEN = -(2**40)
"""In place of a column, where a row has no queen or several."""
JSON_LIST = re.compile(rf"\s*\[\s*[\[{{]|{PAGE.pattern}")
NEXT_JSON_LINE = re.compile(r"[\]}][ \t]*\n\s*[\[{]")
DRAWN_ROW = re.compile(r"[.Qq]+")


class Block(NamedTuple):
    """`places` are lines or indexes, as `unit` says. `base` is that of `columns`, where the file tells."""

    unit: str
    places: Sequence[int]
    columns: Columns
    base: int | None


def read_list(source: Source) -> Iterator[Block]:
    if (indexed := _indexed_entries(source)) is None:
        for lines, entries, base in text_entries(source):
            yield Block("line", lines, *_as_columns(source, entries, base))
        return
    start = 0
    for entries in indexed:
        yield Block("index", range(start, start + len(entries)), *_as_columns(source, entries, None))
        start += len(entries)


def _indexed_entries(source: Source) -> Iterable[NDArray[Any]] | None:
    """None for a file of lines."""
    if source.head().startswith(NPY):
        return _npy_entries(source)
    return _parquet_entries(source) if source.head().startswith(PARQUET) else _json_entries(source)


def _json_entries(source: Source) -> list[NDArray[Any]] | None:
    """One JSON list of solutions, or a page of the API's."""
    with source.open_text() as file:
        sample = file.read(SAMPLE_BYTES)
    if not JSON_LIST.match(sample) or NEXT_JSON_LINE.search(sample):
        return None
    try:
        document = json.loads(source.text())
        listed = document["solutions"] if isinstance(document, dict) else document
        entries = np.array([entry["solution"] if isinstance(entry, dict) else entry for entry in listed])
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise source.fault(None, f"this JSON is cut short, or is not a list of solutions ({error}).") from None
    return [entries[None] if _is_one_solution(entries) else entries] if len(entries) else []


def _is_one_solution(array: NDArray[Any]) -> bool:
    """Written as its squares or as a matrix."""
    return array.ndim == 2 and array.dtype.kind == "i" and bool(array.shape[1] == 2 or array.max() <= 1)


def _npy_entries(source: Source) -> Iterator[NDArray[Any]]:
    array = load_array(source)
    array = np.atleast_2d(array["solution"] if "solution" in (array.dtype.names or ()) else array)
    step = max(1, BLOCK_NUMBERS // max(1, math.prod(array.shape[1:])))
    return (array[start : start + step] for start in range(0, len(array), step))


def _parquet_entries(source: Source) -> Iterator[NDArray[Any]]:
    try:
        import pyarrow.parquet
    except ImportError:
        raise source.fault(None, "reading Parquet needs an extra: pip install 'bezzel[parquet]'") from None
    try:
        with pyarrow.parquet.ParquetFile(source.path) as file:
            if "solution" not in file.schema_arrow.names:
                raise source.fault(None, "it has no column named `solution`, so it is not a list of solutions.")
            yield from (_nested(batch.column(0)) for batch in file.iter_batches(2**14, columns=["solution"]))
    except (ValueError, OSError) as error:
        raise source.fault(None, f"this Parquet file is damaged or cut short ({error}). Save it again.") from None


def _nested(column: Any) -> NDArray[Any]:
    shape = [len(column)]
    while hasattr(column.type, "value_type"):
        inner = column.flatten()
        column, shape = inner, [*shape, len(inner) // max(1, len(column))]
    values: NDArray[Any] = column.to_numpy(zero_copy_only=False)
    return values.reshape(shape)


def _as_columns(source: Source, entries: NDArray[Any], base: int | None) -> tuple[Columns, int | None]:
    if entries.size and entries.ndim == 2 and entries.dtype.kind in "UO":
        return _from_names(entries.astype(str)), 0
    if entries.size and entries.dtype.kind in "iubf" and (entries.dtype.kind != "f" or (entries % 1 == 0).all()):
        numbers = entries.astype(np.int64)
        if numbers.ndim == 2:
            return numbers, base
        if numbers.shape[2:] == numbers.shape[1:2]:
            return _from_matrices(numbers != 0), 0
        if numbers.shape[2:] == (2,):
            return _from_squares(numbers[..., 0] - numbers[0, :, 0].min(), numbers[..., 1]), base
    raise source.fault(None, f"it holds {entries.dtype} entries of shape {entries.shape[1:]}, which are not solutions.")


def _from_matrices(has_queen: NDArray[np.bool_]) -> Columns:
    return np.where(has_queen.sum(axis=2) == 1, has_queen.argmax(axis=2), NOT_ONE_QUEEN)


def _from_squares(rows: Columns, cols: Columns) -> Columns:
    n = rows.shape[1]
    columns = np.full((len(rows), n + 1), NOT_ONE_QUEEN)  # the last takes the queens that are off the board
    np.put_along_axis(columns, np.where((rows >= 0) & (rows < n), rows, n), cols, axis=1)
    return columns[:, :n]


def _from_names(names: NDArray[np.str_]) -> Columns:
    """Drawn rows such as `.Q..`, or squares such as `b4`. Each is read once, however often it occurs."""
    n = names.shape[1]
    distinct, which = np.unique(names, return_inverse=True)
    if DRAWN_ROW.fullmatch(names[0, 0]):
        drawn = [name.upper().find("Q") if _is_row_of_one(name, n) else NOT_ONE_QUEEN for name in distinct.tolist()]
        return np.array(drawn, np.int64)[which]
    squares = np.array([named_square(name, n) or (-1, -1) for name in distinct.tolist()])[which]
    return _from_squares(squares[..., 0], squares[..., 1])


def _is_row_of_one(drawn: str, n: int) -> bool:
    return len(drawn) == n and drawn.upper().strip(".") == "Q"
