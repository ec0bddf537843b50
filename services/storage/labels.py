"""Searches labels in any letter case, with the same answers on every database.

SQLite's `lower` knows only ASCII, and PostgreSQL's depends on the locale, so a label is folded as it is stored.
"""

import unicodedata
from typing import Any

from sqlalchemy import ColumnElement, FromClause, Integer
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement


def folded(text: str) -> bytes:
    """Fold the letter case of the text. It returns UTF-8, as the database's encoding may lack a folded letter."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFKD", text).casefold()).encode()


def label_columns(label: str | None) -> dict[str, Any]:
    """Return the values that store the label of a job or a batch."""
    return {"label": label, "folded_label": None if label is None else folded(label)}


def label_contains(table: FromClause, folded_text: bytes | ColumnElement[bytes]) -> ColumnElement[bool]:
    """Test whether the label of a job or a batch contains the text."""
    return _Position(table.c.folded_label, folded_text) > 0


class _Position(FunctionElement[int]):
    """Where the second bytes first occur in the first, counted from 1, or 0 if they do not."""

    type = Integer()
    inherit_cache = True


@compiles(_Position, "sqlite")
def _sqlite_position(element: _Position, compiler: Any, **options: Any) -> str:
    return f"instr({compiler.process(element.clauses, **options)})"


@compiles(_Position, "postgresql")
def _postgres_position(element: _Position, compiler: Any, **options: Any) -> str:
    whole, part = (compiler.process(clause, **options) for clause in element.clauses)
    return f"position({part} IN {whole})"
