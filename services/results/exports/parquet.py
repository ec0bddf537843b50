"""Solutions as a Parquet file. pyarrow is slow to load, so each function imports it when it is called."""

from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from typing import Any

from numpy.typing import NDArray

from services.results.exports.excerpt import Excerpt, Group

ROW_GROUP_NUMBERS = 2**21
METADATA_KEY = "bezzel"


def parquet_file(excerpt: Excerpt) -> Iterator[bytes]:
    schema = _table(excerpt.empty_group()).schema
    repeats = len(excerpt) > 1  # one solution has no column twice, and a dictionary of millions takes a gigabyte
    row_groups = map(_table, excerpt.groups(ROW_GROUP_NUMBERS))
    return parquet_of_tables(schema, row_groups, [excerpt.description], use_dictionary=repeats)


def parquet_of_tables(
    schema: Any, row_groups: Iterable[Any], descriptions: Sequence[str], **options: Any
) -> Iterator[bytes]:
    """Write a file whose metadata holds the descriptions of its lists, each of which is a JSON object.

    The footer goes out last and only after success, so no reader opens a file that was cut short.
    """
    from pyarrow.parquet import ParquetWriter

    sink, metadata = BytesIO(), {METADATA_KEY: f'{{"lists":[{",".join(descriptions)}]}}'}
    with ParquetWriter(sink, schema.with_metadata(metadata), compression="zstd", **options) as writer:
        for table in row_groups:
            writer.write_table(table, row_group_size=len(table))
            yield _drain(sink)
        writer.add_key_value_metadata(metadata)  # for a file that stores no schema of Arrow's
    yield _drain(sink)


def _table(group: Group) -> Any:
    import pyarrow

    return pyarrow.table({name: _column(values) for name, values in group.items()})


def _column(values: NDArray[Any]) -> Any:
    import pyarrow

    column = pyarrow.array(values.ravel())
    if values.dtype.kind == "S":
        column = column.cast(pyarrow.string())  # asking for strings at once would keep NumPy's padding
    for length in reversed(values.shape[1:]):
        column = pyarrow.FixedSizeListArray.from_arrays(column, length)
    return column


def _drain(sink: BytesIO) -> bytes:
    written = sink.getvalue()
    sink.seek(0)
    sink.truncate()
    return written
