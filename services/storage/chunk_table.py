"""Writes, finds and removes chunks in SQL."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from zlib import crc32

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, insert, select, update

from services.core.errors import DamagedResult, Unavailable
from services.storage.checksums import CHECKED_SHARD, is_sound_shard
from services.storage.chunk import Chunk
from services.storage.database import Database
from services.storage.tables import chunks, results, shards
from services.storage.totals import Totals, add_to_totals

CHUNKS_PER_FETCH = 64

SHARD_HOLDING = (
    select(*CHECKED_SHARD)
    .where(shards.c.result_id == bindparam("result"), shards.c.first_entry <= bindparam("index"))
    .order_by(shards.c.first_entry.desc())
    .limit(1)
)
_IN_SHARD = (chunks.c.result_id == bindparam("result")) & (chunks.c.shard == bindparam("shard"))
_FIRST_WANTED = select(func.max(chunks.c.first)).where(_IN_SHARD, chunks.c.first <= bindparam("start")).correlate(None)
CHUNKS_BETWEEN = (
    select(chunks.c.first, chunks.c.checksum, chunks.c.entries, chunks.c.codec, chunks.c.data)
    .where(_IN_SHARD, chunks.c.first >= _FIRST_WANTED.scalar_subquery(), chunks.c.first < bindparam("stop"))
    .order_by(chunks.c.first)
    .limit(CHUNKS_PER_FETCH)
)
WRITE = insert(chunks)


def checksum(shard: int, first: int, chunk: Chunk) -> int:
    """Compute a checksum of the chunk's place and its bytes, so that a sound chunk in the wrong place is caught."""
    return crc32(chunk.data, crc32(struct.pack("<4q", shard, first, chunk.entries, chunk.codec)))


def chunk_rows(result_id: str, shard: int, start: int, written: Sequence[Chunk]) -> list[dict[str, object]]:
    """Make the table's rows for consecutive chunks. `start` is their first entry, counted within the shard."""
    firsts = accumulate((chunk.entries for chunk in written), initial=start)
    return [
        {"result_id": result_id, "shard": shard, "first": first, "checksum": checksum(shard, first, chunk)}
        | {"entries": chunk.entries, "codec": int(chunk.codec), "data": chunk.data}
        for first, chunk in zip(firsts, written, strict=False)
    ]


def remove_chunks(connection: Connection, result_id: str, *conditions: ColumnElement[bool]) -> int:
    """Delete the result's chunks that meet the conditions, and return how many bytes they held."""
    which = (chunks.c.result_id == result_id, *conditions)
    if (size := connection.scalar(select(func.sum(func.length(chunks.c.data))).where(*which))) is not None:
        connection.execute(delete(chunks).where(*which))
        add_to_totals(connection, Totals(stored_bytes=-size))
    return size or 0


class StoredChunks:
    """The chunks of a succeeded result. It holds no connection between fetches, however slow its reader."""

    def __init__(self, database: Database, result_id: str) -> None:
        self.database, self.result_id = database, result_id
        self._shard, self._shard_entries = 0, range(0)

    def between(self, start: int, stop: int) -> Iterator[tuple[int, Chunk]]:
        try:
            yield from self._between(start, stop)
        except DamagedResult:
            self._withdraw_from_reuse()
            raise

    def _withdraw_from_reuse(self) -> None:
        with suppress(Unavailable), self.database.writing() as connection:
            connection.execute(update(results).where(results.c.id == self.result_id).values(damaged=True))

    def _between(self, start: int, stop: int) -> Iterator[tuple[int, Chunk]]:
        while start < stop:
            for first, chunk in self._fetch(start, stop):
                if not first <= start < first + chunk.entries:
                    raise _damaged(start, "missing")
                yield first, chunk
                start = first + chunk.entries

    def holding(self, indexes: Iterable[int]) -> Iterator[tuple[int, Chunk]]:
        covered = 0
        for index in map(int, indexes):
            if index >= covered:
                first, chunk = next(self.between(index, index + 1))
                yield first, chunk
                covered = first + chunk.entries

    def _fetch(self, start: int, stop: int) -> list[tuple[int, Chunk]]:
        with self.database.reading() as connection:
            if start not in self._shard_entries:
                self._find_shard(connection, start)
            offset = self._shard_entries.start
            place = {"result": self.result_id, "shard": self._shard}
            rows = connection.execute(CHUNKS_BETWEEN, place | {"start": start - offset, "stop": stop - offset}).all()
        if not rows:
            raise _damaged(start, "missing")
        found = []
        for first, stored_checksum, entries, codec, data in rows:
            chunk = Chunk(entries, codec, data)
            if checksum(self._shard, first, chunk) != stored_checksum:
                raise _damaged(offset + first, "damaged")
            found.append((offset + first, chunk))
        return found

    def _find_shard(self, connection: Connection, index: int) -> None:
        if not (shard := connection.execute(SHARD_HOLDING, {"result": self.result_id, "index": index}).first()):
            raise _damaged(index, "missing")
        if not is_sound_shard(shard):
            raise _damaged(index, "damaged")
        self._shard, self._shard_entries = shard.number, range(shard.first_entry, shard.first_entry + shard.entries)


def _damaged(index: int, how: str) -> DamagedResult:
    return DamagedResult(f"The stored chunk that holds entry {index} is {how}. Submit the job again.")
