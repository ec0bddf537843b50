"""Computes the checksums of subtotals and summaries, and reads columns that may be damaged.

The checksums are a stored format: see docs/storage.md.
"""

import json
from typing import Any
from zlib import crc32

from sqlalchemy import ColumnElement, Dialect, Label, Text, TypeDecorator, type_coerce
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from services.storage.database import AnyRow
from services.storage.tables import shards


def summary_checksum(problem_key: str, summary_text: str) -> int:
    """Return a summary's checksum. It covers the problem's key, so an intact answer to another problem fails it."""
    return _checksum(problem_key, summary_text)


def shard_checksum(
    result_id: str, number: int, start: int, stop: int, entries: int, first_entry: int | None, subtotal_text: str
) -> int:
    """Return a subtotal's checksum. It covers the shard's place in the plan, and among the result's entries."""
    place = -1 if first_entry is None else first_entry
    return _checksum(result_id, number, start, stop, entries, place, subtotal_text)


def is_sound_shard(shard: AnyRow) -> bool:
    """Say whether a shard's row matches its checksum. The row must begin with the columns of CHECKED_SHARD."""
    *covered, checksum = shard[: len(CHECKED_SHARD)]
    return bool(shard_checksum(*covered) == checksum)


def _checksum(*fields: object) -> int:
    return crc32(" ".join(map(str, fields)).encode())


def parse_or_none(text: str | None) -> Any:
    try:
        return None if text is None else json.loads(text)
    except (ValueError, RecursionError):
        return None


class _Undecoded(FunctionElement[Any]):
    """Selects a column as it is stored. The drivers would raise on bad JSON or UTF-8, and fail the whole query."""

    inherit_cache = True


@compiles(_Undecoded, "sqlite")
def _as_bytes(element: _Undecoded, compiler: Any, **options: Any) -> str:
    return f"CAST({compiler.process(element.clauses, **options)} AS BLOB)"


@compiles(_Undecoded, "postgresql")
def _as_text(element: _Undecoded, compiler: Any, **options: Any) -> str:
    return f"CAST({compiler.process(element.clauses, **options)} AS TEXT)"


class _LenientText(TypeDecorator[str]):
    impl = Text
    cache_ok = True

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return value.decode(errors="replace") if isinstance(value, bytes) else value


class _LenientJson(_LenientText):
    cache_ok = True

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return parse_or_none(super().process_result_value(value, dialect))


def stored_text(column: ColumnElement[Any], name: str | None = None) -> Label[str]:
    """Select a column as text, in which any bytes that are not UTF-8 are replaced."""
    return type_coerce(_Undecoded(column), _LenientText).label(name or column.name)


def stored_json(column: ColumnElement[Any]) -> Label[Any]:
    """Select a column as parsed JSON, or as None where it cannot be parsed."""
    return type_coerce(_Undecoded(column), _LenientJson).label(column.name)


CHECKED_SHARD = (
    *shards.c["result_id", "number", "start", "stop", "entries", "first_entry"],
    stored_text(shards.c.subtotal, "subtotal_text"),
    shards.c.checksum,
)
"""These columns are the arguments of `shard_checksum`, followed by the stored checksum."""
