"""Frees the results of deleted jobs, in transactions small enough to delay nobody and to fit on a full disk."""

import time
from functools import partial

from sqlalchemy import ColumnElement, Connection, Select, delete, exists, select, tuple_, update

from services.jobs.context import Context
from services.storage.chunk_table import remove_chunks
from services.storage.database import Now
from services.storage.tables import chunks, jobs, results, shards

ROWS_PER_STEP = 200

UNUSED = ~exists().where(jobs.c.result_id == results.c.id)
WITHOUT_CHUNKS = ~exists().where(chunks.c.result_id == results.c.id)
WITH_ONE_SHARD_AT_MOST = ~exists().where(shards.c.result_id == results.c.id, shards.c.number > 0)


def sweep_results(context: Context, seconds: float = 0.5) -> None:
    """Free the results that no job has, for so many seconds and at least one step.

    The grace period lets downloads that are under way finish.
    """
    database = context.database
    due = results.c.orphaned_at <= Now() - context.settings.delete_grace_seconds
    deadline = time.monotonic() + seconds
    while True:
        with database.reading() as connection:  # finding nothing takes no write lock
            is_any_due = connection.scalar(_oldest(due)) is not None
        has_swept = is_any_due and database.freeing(partial(_sweep_step, due))
        has_shrunk = database.shrink()
        while has_shrunk and time.monotonic() < deadline:  # SQLite searches its unused pages, so keep them few
            has_shrunk = database.shrink()
        if not has_swept or time.monotonic() >= deadline:
            return


def _oldest(due: ColumnElement[bool]) -> Select[str]:
    return select(results.c.id).where(due).order_by(results.c.orphaned_at).limit(1)


def _sweep_step(due: ColumnElement[bool], connection: Connection) -> bool:
    """Free a little, and return False if nothing was left to do.

    Reuse takes a share of these locks, so no new job can get a result unseen.
    """
    if _delete_small_results(connection, due):
        return True
    result_id = connection.scalar(_oldest(due).with_for_update(skip_locked=True))
    if result_id is None:
        return False
    this = results.c.id == result_id
    if connection.scalar(select(exists().where(jobs.c.result_id == result_id))):
        connection.execute(update(results).where(this).values(orphaned_at=None))
    elif _delete_some_chunks(connection, result_id) or _delete_some_shards(connection, result_id):
        connection.execute(update(results).where(this).values(retired=True))
    else:
        connection.execute(delete(results).where(this))
    return True


def _delete_small_results(connection: Connection, due: ColumnElement[bool]) -> bool:
    """Delete many results of one shard at once, since a deleted batch of counts leaves thousands."""
    oldest = _oldest(due).limit(ROWS_PER_STEP).correlate(None)
    small = select(results.c.id).where(results.c.id.in_(oldest), UNUSED, WITHOUT_CHUNKS, WITH_ONE_SHARD_AT_MOST)
    locked = connection.scalars(small.with_for_update(skip_locked=True)).all()
    return connection.execute(delete(results).where(results.c.id.in_(locked), UNUSED)).rowcount > 0


def _delete_some_chunks(connection: Connection, result_id: str) -> bool:
    """Delete the result's first chunks, and say whether more remain."""
    place = (chunks.c.shard, chunks.c.first)
    in_order = select(*place).where(chunks.c.result_id == result_id).order_by(*place)
    first_kept = connection.execute(in_order.offset(ROWS_PER_STEP).limit(1)).first()
    if first_kept is None:
        remove_chunks(connection, result_id)
        return False
    remove_chunks(connection, result_id, tuple_(*place) < tuple(first_kept))
    return True


def _delete_some_shards(connection: Connection, result_id: str) -> bool:
    """Delete the result's first shards, and say whether more remain. The last few go with the result."""
    of_result = shards.c.result_id == result_id
    in_order = select(shards.c.number).where(of_result).order_by(shards.c.number)
    first_kept = connection.scalar(in_order.offset(ROWS_PER_STEP).limit(1))
    if first_kept is None:
        return False
    connection.execute(delete(shards).where(of_result, shards.c.number < first_kept))
    return True
