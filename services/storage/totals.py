"""Running totals over all results, for the storage quota and the metrics."""

import threading
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select, update

from services.storage.tables import TOTAL_STRIPES, totals


class Totals(NamedTuple):
    stored_bytes: int = 0
    shards: int = 0
    shard_seconds: float = 0
    rescues: int = 0
    disagreements: int = 0

    def plus(self, **more: float) -> "Totals":
        return self._replace(**{name: getattr(self, name) + amount for name, amount in more.items()})


ADD = (
    update(totals)
    .where(totals.c.stripe == bindparam("chosen"))
    .values({name: totals.c[name] + bindparam(f"more_{name}") for name in Totals._fields})
)
READ = select(*(func.sum(totals.c[name]).cast(totals.c[name].type) for name in Totals._fields))


def add_to_totals(connection: Connection, more: Totals) -> None:
    """Add to this thread's stripe. A transaction so locks only one, and stripes cannot deadlock."""
    amounts = {f"more_{name}": amount for name, amount in more._asdict().items()}
    connection.execute(ADD, {"chosen": threading.get_native_id() % TOTAL_STRIPES, **amounts})


def read_totals(connection: Connection) -> Totals:
    return Totals(*connection.execute(READ).one())
