"""Fills a new column of a large table, for a migration that may be killed and run again."""

from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import Connection, tuple_

from services.storage.database import AnyRow, Database

ROWS_PER_BATCH = 1000


def in_batches(
    database: Database, unfilled: Any, key: Sequence[Any], fill: Callable[[Connection, Sequence[AnyRow]], None]
) -> None:
    """Call `fill` on the rows that `unfilled` selects, a batch in each transaction. Its first columns are `key`."""
    first = following = unfilled.order_by(*key).limit(ROWS_PER_BATCH)
    while True:
        with database.writing() as connection:
            if not (batch := connection.execute(following).all()):
                return
            fill(connection, batch)
        following = first.where(tuple_(*key) > tuple(batch[-1][: len(key)]))
