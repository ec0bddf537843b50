"""Cuts pages and streams by the size of their rows.

A row may hold megabytes of JSON, which takes some 30 times as much memory once it is parsed. So a reader first selects
only keys and `stored_size`, cuts those rows here, and then fetches the ones that fit.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from operator import add, attrgetter
from typing import Any

from sqlalchemy import ColumnElement, Label, func
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from services.storage.database import AnyRow

PAGE_BYTES = 2**20
STREAM_BYTES = 2**17  # for each piece of a download, of which many may be open at once


def stored_size(*columns: ColumnElement[Any]) -> Label[int]:
    """Add up the bytes of text or JSON columns, as a column named `size`."""
    sizes: list[ColumnElement[int]] = [func.coalesce(_ByteLength(column), 0) for column in columns]
    return reduce(add, sizes).label("size")


def split_by_size(
    rows: Iterable[AnyRow], most_bytes: int = STREAM_BYTES, size_of: Callable[[AnyRow], int] = attrgetter("size")
) -> Iterator[list[AnyRow]]:
    """Group rows in order, so that each group's size is within the limit. A row that is larger stands alone."""
    group: list[AnyRow] = []
    used = 0
    for row in rows:
        if group and used + size_of(row) > most_bytes:
            yield group
            group, used = [], 0
        group.append(row)
        used += size_of(row)
    if group:
        yield group


def first_page(rows: Iterable[AnyRow], limit: int) -> tuple[list[AnyRow], bool]:
    """Return the rows that fit on one page, and whether any are left. Give it up to `limit + 1` rows."""
    found = list(rows)
    page = next(split_by_size(found[:limit], PAGE_BYTES), [])
    return page, len(found) > len(page)


class _ByteLength(FunctionElement[int]):
    inherit_cache = True


@compiles(_ByteLength, "sqlite")
def _sqlite_length(element: _ByteLength, compiler: Any, **options: Any) -> str:
    return f"length(CAST({compiler.process(element.clauses, **options)} AS BLOB))"


@compiles(_ByteLength, "postgresql")
def _postgres_length(element: _ByteLength, compiler: Any, **options: Any) -> str:
    return f"octet_length(CAST({compiler.process(element.clauses, **options)} AS TEXT))"
