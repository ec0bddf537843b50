"""Many lists of solutions as one file, whose fields are `job_id`, `n`, `index` and `solution`."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from services.core.streams import started
from services.results.exports.excerpt import GROUP_NUMBERS, Excerpt
from services.results.exports.file import File
from services.results.exports.parquet import ROW_GROUP_NUMBERS, parquet_of_tables
from services.results.exports.text import numbered_lines

CSV_HEADER = b"job_id,n,index,solution\n"
BYTES_PER_LIST = 4096  # its reader, and its part of a Parquet footer
MOST_PIECES_IN_A_ROW_GROUP = 1024  # each tiny list takes some kilobytes until it is written


class JobList(NamedTuple):
    job_id: str
    excerpt: Excerpt
    """The whole list, in `columns`."""

    @property
    def n(self) -> int:
        return self.excerpt.solutions.shape.length


class JobLists(list[JobList]):
    @property
    def rows(self) -> int:
        return sum(len(each.excerpt) for each in self)

    @property
    def numbers(self) -> int:
        return sum(each.excerpt.numbers for each in self)

    def memory(self, group_numbers: int = GROUP_NUMBERS) -> int:
        """Return about how many bytes a file of these lists holds while it waits for its reader."""
        descriptions = sum(len(each.excerpt.description) for each in self)
        largest = max(each.excerpt.memory(group_numbers) for each in self)
        return (BYTES_PER_LIST * len(self)) + (3 * descriptions) + largest


def as_csv(lists: JobLists) -> File:
    """Write CSV whose `solution` is JSON. Its bracket keeps a spreadsheet from reading it as a number or a date."""

    def write() -> Iterator[bytes]:
        lines = started(_lines(lists, b"%b,%d,", b',"', b'"\n'))
        yield CSV_HEADER
        yield from lines

    return File(write, 1 + lists.rows, lists.numbers)


def as_ndjson(lists: JobLists) -> File:
    opening = b'{"job_id":"%b","n":%d,"index":'
    return File(lambda: _lines(lists, opening, b',"solution":', b"}\n"), lists.rows, lists.numbers)


def as_parquet(lists: JobLists) -> File:
    return File(lambda: _parquet(lists), numbers=lists.numbers)


def _lines(lists: JobLists, opening: bytes, between: bytes, closing: bytes) -> Iterator[bytes]:
    """Write a line for each solution of each list. `opening` has places for the job's id and for n."""
    for each in lists:
        yield from numbered_lines(each.excerpt, opening % (each.job_id.encode(), each.n), between, closing)


def _parquet(lists: JobLists) -> Iterator[bytes]:
    import pyarrow

    largest = max(each.excerpt.solutions.shape.bound - 1 + each.excerpt.base for each in lists)
    fields = [
        ("job_id", pyarrow.dictionary(pyarrow.int32(), pyarrow.string())),
        ("n", pyarrow.int32()),
        ("index", pyarrow.int64()),
        ("solution", pyarrow.list_(pyarrow.from_numpy_dtype(np.min_scalar_type(largest)))),
    ]
    schema = pyarrow.schema(pyarrow.field(name, type_, nullable=False) for name, type_ in fields)
    has_long_solutions = max(each.n for each in lists) > GROUP_NUMBERS  # their dictionary would take a gigabyte
    return parquet_of_tables(
        schema,
        _row_groups(lists, schema),
        [each.excerpt.description for each in lists],
        store_schema=False,  # so that `job_id` is read as plain text
        use_dictionary=["job_id", "n"] if has_long_solutions else ["job_id", "n", "solution.list.element"],
        column_encoding={"index": "DELTA_BINARY_PACKED"},
        write_statistics=["job_id", "n", "index"],
    )


def _row_groups(lists: JobLists, schema: Any) -> Iterator[Any]:
    """Yield tables that each have one n, so that a reader can skip those of any other. Small lists share one."""
    import pyarrow

    for n, alike in groupby(lists, key=lambda each: each.n):
        held, rows = [], 0
        for piece in (piece for each in alike for piece in _pieces(each, schema)):
            held.append(piece)
            rows += len(piece)
            if 2 * n * rows >= ROW_GROUP_NUMBERS or len(held) == MOST_PIECES_IN_A_ROW_GROUP:
                yield pyarrow.Table.from_batches(held).combine_chunks()
                held, rows = [], 0
        if held:
            yield pyarrow.Table.from_batches(held).combine_chunks()


def _pieces(listed: JobList, schema: Any) -> Iterator[Any]:
    import pyarrow

    first = 0
    for group in listed.excerpt.groups(ROW_GROUP_NUMBERS):
        solutions, count = group["solution"], len(group["solution"])
        numbers = pyarrow.array(solutions.ravel()).cast(schema.field("solution").type.value_type)
        columns = [
            pyarrow.DictionaryArray.from_arrays(np.zeros(count, np.int32), [listed.job_id]),
            np.full(count, listed.n, np.int32),
            np.arange(first, first + count),
            pyarrow.ListArray.from_arrays(np.arange(0, solutions.size + 1, listed.n, dtype=np.int32), numbers),
        ]
        yield pyarrow.record_batch(columns, schema=schema)
        first += count
