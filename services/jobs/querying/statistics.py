"""The state of the whole service, in numbers."""

from typing import NamedTuple

from sqlalchemy import case, func, select

from services.jobs.job import Queue, State
from services.storage.database import Database, Now
from services.storage.tables import jobs
from services.storage.totals import Totals, read_totals

_UNCLAIMED = jobs.c.shards_total - jobs.c.shards_done - jobs.c.shards_leased
_IS_OPEN_ENDED = jobs.c.plan["enough_entries"].as_string().is_not(None)  # nobody knows how many shards it will need
BACKLOGS = (
    select(jobs.c.queue, func.sum(case((_IS_OPEN_ENDED, 1), else_=_UNCLAIMED)), Now() - func.min(jobs.c.turn_at))
    .where(jobs.c.turn_at.is_not(None))
    .group_by(jobs.c.queue)
)
BY_STATE = select(jobs.c.state, func.count()).group_by(jobs.c.state)


class Backlog(NamedTuple):
    shards: int = 0
    longest_wait_seconds: float = 0


class Statistics(NamedTuple):
    backlogs: dict[Queue, Backlog]
    jobs: dict[State, int]
    totals: Totals


def read_statistics(database: Database) -> Statistics:
    backlogs = dict.fromkeys(Queue, Backlog())
    counts = dict.fromkeys(State, 0)
    with database.reading() as connection:
        for queue, shards, wait in connection.execute(BACKLOGS):
            backlogs[queue] = Backlog(int(shards), max(0, wait))
        counts.update((state, count) for state, count in connection.execute(BY_STATE))
        return Statistics(backlogs, counts, read_totals(connection))
