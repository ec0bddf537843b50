"""Recovers from a database clock that has been stepped back.

A step leaves stored times in the future, and whatever waits for one of them would wait for the whole step. Each such
time can rightly be only so far ahead. One that is further ahead is brought back, so no step needs to be detected.
"""

from typing import Any, NamedTuple

from sqlalchemy import Column, ColumnElement, Connection, case, select, tuple_, update

from services.core.logs import log
from services.core.settings import Settings
from services.jobs.context import Context
from services.jobs.job import LEAVE_FOR_NEWER_WORKER_SECONDS
from services.jobs.scheduling.lease import LONGEST_BACKOFF_SECONDS
from services.storage.database import Now
from services.storage.tables import deliveries, jobs, results, shards, workers

ROWS_PER_PASS = 10_000
SLACK_SECONDS = 1  # a statement may see a row that was committed just after it read the clock

_MAY_BE_BACKING_OFF = jobs.c.shards_made > jobs.c.shards_leased + jobs.c.shards_done
_LONGEST_DELAY = case((_MAY_BE_BACKING_OFF, LONGEST_BACKOFF_SECONDS), else_=LEAVE_FOR_NEWER_WORKER_SECONDS)


class StoredTime(NamedTuple):
    column: Column[Any]
    most_ahead: ColumnElement[Any] | float = 0
    corrected_ahead: float = 0


def correct_future_times(context: Context) -> None:
    for stored in _awaited_times(context.settings):
        is_too_late = stored.column > Now() + stored.most_ahead + SLACK_SECONDS
        with context.database.reading() as connection:
            found = connection.scalar(select(stored.column).where(stored.column.is_not(None), is_too_late).limit(1))
        if found is not None:
            with context.database.writing() as connection:
                rows = _bring_back(connection, stored, is_too_late)
            log.warning("the database's clock went back", corrected=str(stored.column), rows=rows)


def _awaited_times(settings: Settings) -> list[StoredTime]:
    return [
        StoredTime(jobs.c.turn_at, most_ahead=_LONGEST_DELAY),
        StoredTime(shards.c.lease_expires_at, settings.lease_seconds, corrected_ahead=settings.lease_seconds),
        StoredTime(workers.c.heartbeat_at),
        StoredTime(results.c.orphaned_at),
        StoredTime(deliveries.c.due_at, most_ahead=deliveries.c.delay),
    ]


def _bring_back(connection: Connection, stored: StoredTime, is_too_late: ColumnElement[bool]) -> int:
    """Correct the times that are too late, and return how many there were.

    Rows that others have locked are left for the next pass, so this cannot deadlock.
    """
    table = stored.column.table
    late = select(*table.primary_key).where(is_too_late).limit(ROWS_PER_PASS).correlate(None)
    unlocked = late.with_for_update(key_share=True, skip_locked=True)
    correction = update(table).where(tuple_(*table.primary_key).in_(unlocked))
    return connection.execute(correction.values({stored.column: Now() + stored.corrected_ahead})).rowcount
