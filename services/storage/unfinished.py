"""Reads what an unfinished result has stored from its first entry on."""

from bisect import bisect_right
from itertools import takewhile

from sqlalchemy import Connection, bindparam, func, select

from services.storage.checksums import CHECKED_SHARD, is_sound_shard
from services.storage.chunk_table import StoredChunks
from services.storage.database import Database
from services.storage.tables import shards

_OF_RESULT = shards.c.result_id == bindparam("result")
_FIRST_UNFINISHED = select(func.min(shards.c.number)).where(_OF_RESULT, shards.c.subtotal.is_(None)).correlate(None)
LEADING_SHARDS = (
    select(*CHECKED_SHARD)
    .where(_OF_RESULT, shards.c.number < func.coalesce(_FIRST_UNFINISHED.scalar_subquery(), shards.c.number + 1))
    .order_by(shards.c.number)
)


class ChunksSoFar(StoredChunks):
    """Reads the chunks of the shards that come before the first unfinished one.

    A shard's first index is stored only when the job ends, so here it is the sum of the earlier shards' entries.
    """

    def __init__(self, database: Database, result_id: str) -> None:
        super().__init__(database, result_id)
        with database.reading() as connection:
            finished = connection.execute(LEADING_SHARDS, {"result": result_id}).all()
        self._firsts = [0]
        for shard in takewhile(lambda shard: shard.number == len(self._firsts) - 1 and is_sound_shard(shard), finished):
            self._firsts.append(self._firsts[-1] + shard.entries)

    @property
    def entries(self) -> int:
        return self._firsts[-1]

    def _find_shard(self, connection: Connection, index: int) -> None:
        self._shard = bisect_right(self._firsts, index) - 1
        self._shard_entries = range(self._firsts[self._shard], self._firsts[self._shard + 1])

    def _withdraw_from_reuse(self) -> None:
        """Do nothing, since a chunk may be absent merely because its shard is being run again."""
