"""Reads a locked job's shards a page at a time, so that millions of them take no more memory than a few."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, func, literal, select

from services.jobs.job import LockedJob
from services.kinds.kind import Json
from services.storage.checksums import CHECKED_SHARD, is_sound_shard, stored_json
from services.storage.database import AnyRow
from services.storage.tables import chunks, shards

SHARDS_PER_PAGE = 5000

Page = dict[int, AnyRow]
"""Rows by number, in order. A row that has been lost is absent."""

_PAGE = (
    select(*CHECKED_SHARD, *shards.c["state", "worker", "machine", "version"], stored_json(shards.c.runs))
    .where(shards.c.result_id.in_(bindparam("result_ids", expanding=True)))
    .where(shards.c.number.between(bindparam("first"), bindparam("last")))
    .order_by(shards.c.result_id, shards.c.number)
)
_ITS_CHUNKS = chunks.c.result_id == shards.c.result_id, chunks.c.shard == shards.c.number
_IN_CHUNKS = {"entries_in_chunks": chunks.c.entries, "bytes_in_chunks": func.length(chunks.c.data)}
PAGE_WITH_CHUNKS = _PAGE.add_columns(
    *(select(func.coalesce(func.sum(size), 0)).where(*_ITS_CHUNKS).label(name) for name, size in _IN_CHUNKS.items())
)
PAGE_WITHOUT_CHUNKS = _PAGE.add_columns(*(literal(0).label(name) for name in _IN_CHUNKS))


def read_pages(connection: Connection, jobs: Sequence[LockedJob], first: int) -> dict[str, Page]:
    """Read the page that starts at this shard, for each of the jobs, by the id of its result."""
    query = PAGE_WITH_CHUNKS if any(job.entries for job in jobs) else PAGE_WITHOUT_CHUNKS
    pages: dict[str, Page] = {job.result_id: {} for job in jobs}
    wanted = {"result_ids": list(pages), "first": first, "last": first + SHARDS_PER_PAGE - 1}
    for row in connection.execute(query, wanted).all() if jobs else ():
        pages[row.result_id][row.number] = row
    return pages


class ShardPages:
    """The last page that was read is kept, so most jobs need one query however often they are gone through."""

    def __init__(self, connection: Connection, job: LockedJob, first_page: Page | None = None) -> None:
        self.connection, self.job, self.shards = connection, job, job.shards_made
        self._kept = (range(0), {}) if first_page is None else (self._numbers_from(0), first_page)

    def __iter__(self) -> Iterator[tuple[range, Page]]:
        """Yield each page, with the numbers that it should hold."""
        return map(self.holding, range(0, self.shards, SHARDS_PER_PAGE))

    def finished(self) -> Iterator[AnyRow]:
        for _, page in self:
            yield from (shard for shard in page.values() if shard.state == "done")

    def holding(self, number: int) -> tuple[range, Page]:
        if number not in self._kept[0]:
            first = number - number % SHARDS_PER_PAGE
            self._kept = self._numbers_from(first), read_pages(self.connection, [self.job], first)[self.job.result_id]
        return self._kept

    def forget(self) -> None:
        """Call this after changing rows."""
        self._kept = range(0), {}

    def _numbers_from(self, first: int) -> range:
        return range(first, min(first + SHARDS_PER_PAGE, self.shards))


class Subtotals(Sequence[Json]):
    """What a kind's `merge` is given."""

    def __init__(self, pages: ShardPages) -> None:
        self.pages = pages

    def __len__(self) -> int:
        return self.pages.shards

    def __iter__(self) -> Iterator[Json]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        number = range(len(self))[index]
        _, page = self.pages.holding(number)
        if not is_sound_shard(page[number]):
            raise ValueError(f"the subtotal of shard {number} was damaged during the merge")
        return json.loads(page[number].subtotal_text)
