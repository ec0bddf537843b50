"""Reads a locked job's shards a page at a time, so that millions of them take no more memory than a few."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, func, literal, select

from services.jobs.job import LockedJob
from services.kinds.kind import Json
from services.storage.checksums import CHECKED_SHARD, is_sound_shard
from services.storage.database import AnyRow
from services.storage.tables import chunks, shards

SHARDS_PER_PAGE = 5000

Page = dict[int, AnyRow]
"""Rows by number, in order. A row that has been lost is absent."""

_PAGE = (
    select(*CHECKED_SHARD, *shards.c["state", "worker", "version"], shards.c.runs.is_not(None).label("is_audited"))
    .where(shards.c.result_id == bindparam("result"), shards.c.number.between(bindparam("first"), bindparam("last")))
    .order_by(shards.c.number)
)
_ENTRIES_IN_CHUNKS = select(func.coalesce(func.sum(chunks.c.entries), 0)).where(
    chunks.c.result_id == shards.c.result_id, chunks.c.shard == shards.c.number
)
PAGE_WITH_CHUNKS = _PAGE.add_columns(_ENTRIES_IN_CHUNKS.scalar_subquery().label("entries_in_chunks"))
PAGE_WITHOUT_CHUNKS = _PAGE.add_columns(literal(0).label("entries_in_chunks"))


class ShardPages:
    """The last page that was read is kept, so most jobs need one query however often they are gone through."""

    def __init__(self, connection: Connection, job: LockedJob) -> None:
        self.connection, self.result_id, self.shards = connection, job.result_id, job.shards_made
        self.query = PAGE_WITH_CHUNKS if job.entries else PAGE_WITHOUT_CHUNKS
        self._kept: tuple[range, Page] = range(0), {}

    def __iter__(self) -> Iterator[tuple[range, Page]]:
        """Each page, with the numbers that it should hold."""
        return map(self.holding, range(0, self.shards, SHARDS_PER_PAGE))

    def finished(self) -> Iterator[AnyRow]:
        for _, page in self:
            yield from (shard for shard in page.values() if shard.state == "done")

    def holding(self, number: int) -> tuple[range, Page]:
        if number not in self._kept[0]:
            first = number - number % SHARDS_PER_PAGE
            numbers = range(first, min(first + SHARDS_PER_PAGE, self.shards))
            rows = self.connection.execute(self.query, {"result": self.result_id, "first": first, "last": numbers[-1]})
            self._kept = numbers, {row.number: row for row in rows.all()}
        return self._kept

    def forget(self) -> None:
        """Call this after changing rows."""
        self._kept = range(0), {}


class Subtotals(Sequence[Json]):
    """What a kind's `merge` is given."""

    def __init__(self, pages: ShardPages) -> None:
        self.pages = pages

    def __len__(self) -> int:
        return self.pages.shards

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        number = range(len(self))[index]
        _, page = self.pages.holding(number)
        if not is_sound_shard(page[number]):
            raise ValueError(f"the subtotal of shard {number} was damaged during the merge")
        return json.loads(page[number].subtotal_text)
