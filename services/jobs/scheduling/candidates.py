"""Finds the unclaimed work that could go next, with a few index probes however long the queue is."""

from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, FromClause, Select, bindparam, select, tuple_

from services.jobs.job import SELECT_JOB, Queue, is_due
from services.jobs.querying.damage import CHECKED_PROBLEM
from services.jobs.scheduling.order import Candidate, RoundRobin
from services.storage.database import AnyRow, limit_lock_waits
from services.storage.tables import jobs, results

LONGEST_LOCK_WAIT_SECONDS = 1  # a frozen worker may hold the lock, and the slot has leases to renew

CANDIDATE = "owner", "priority", "fairness_group", "turn_at"
"""A Candidate's columns. After `queue`, they are also those of the index `jobs_in_line`."""


class Excluded(NamedTuple):
    """The waiting work that a slot passes over."""

    job_ids: tuple[str, ...] = ()
    evicted: tuple[tuple[str, int], ...] = ()
    """The id and priority of each job that the slot had no room for. It may come back if its priority changes."""


class Queries:
    """The statements that find work, made once with the lists of exclusions and once without, which is quicker."""

    def __init__(self, has_exclusions: bool) -> None:
        self._has_exclusions = has_exclusions

        # The top of the index, then the top of what lies below that job's key, and so on.
        first = select(*jobs.c[CANDIDATE]).where(jobs.c.number == self._topmost(jobs.alias()).scalar_subquery())
        found, below = first.cte(recursive=True), jobs.alias()
        following = self._topmost(below).where(below.c.owner < found.c.owner).correlate(found).scalar_subquery()
        rest = select(*jobs.c[CANDIDATE]).join_from(found, jobs, jobs.c.number == following)
        self.top_of_each_key = select(found.union_all(rest))

        peers = self._is_waiting(jobs), jobs.c.owner == bindparam("owner"), jobs.c.priority == bindparam("priority")
        group, given = jobs.c.fairness_group, bindparam("group", type_=jobs.c.fairness_group.type)
        top_group = select(*jobs.c[CANDIDATE]).where(*peers).order_by(group.desc(), jobs.c.turn_at.desc()).limit(1)
        self.group_from, self.group_after = top_group.where(group <= given), top_group.where(group < given)

        with_problem = SELECT_JOB.add_columns(*CHECKED_PROBLEM).join_from(jobs, results)
        in_group = *peers, group == given
        in_order = with_problem.where(*in_group).order_by(jobs.c.turn_at).limit(bindparam("limit"))
        self.lock_free_jobs = in_order.with_for_update(of=jobs, key_share=True, skip_locked=True)
        # A query that waited for one row after another would keep each lock, and so could deadlock with a cancel.
        oldest = select(jobs.c.number).where(*in_group).order_by(jobs.c.turn_at).limit(1).correlate(None)
        only_oldest = with_problem.where(*in_group, jobs.c.number == oldest.scalar_subquery())
        self.lock_oldest_job = only_oldest.with_for_update(of=jobs, key_share=True)

    def _topmost(self, table: FromClause) -> Select[int]:
        downwards = [column.desc() for column in table.c[CANDIDATE]]
        return select(table.c.number).where(self._is_waiting(table)).order_by(*downwards).limit(1)

    def _is_waiting(self, table: FromClause) -> ColumnElement[bool]:
        due = is_due(table, bindparam("queue"))
        if not self._has_exclusions:
            return due
        is_evicted = tuple_(table.c.id, table.c.priority).in_(bindparam("evicted", expanding=True))
        return due & table.c.id.not_in(bindparam("job_ids", expanding=True)) & ~is_evicted


QUERIES = {has_exclusions: Queries(has_exclusions) for has_exclusions in (False, True)}


def waiting_candidates(
    connection: Connection, queue: Queue, round_robin: RoundRobin, excluded: Excluded
) -> list[Candidate]:
    """List, for each key with unclaimed work, the group that is next at its highest priority.

    A round goes down through the groups' names: batches from the newest to the oldest, and last the lone jobs, whose
    group is named "". So if the last turn went to batch 7 of batches 9, 7 and 3, then 3 is next. After it, 9 is.
    """
    queries, among = QUERIES[any(excluded)], {"queue": queue, **excluded._asdict()}
    candidates = []
    for row in connection.execute(queries.top_of_each_key, among).all():
        newest, later_in_round = Candidate(*row), None
        turn = round_robin.latest_turn(newest)
        is_round_over = not turn.group and turn.seconds_left <= 0
        if not is_round_over and not round_robin.is_left_in_round(newest):
            query = queries.group_from if turn.seconds_left > 0 else queries.group_after
            later_in_round = connection.execute(query, among | _parameters(newest) | {"group": turn.group}).first()
        candidates.append(newest._replace(group=later_in_round.fairness_group) if later_in_round else newest)
    return candidates


def lock_next_jobs(
    connection: Connection, queue: Queue, candidate: Candidate, excluded: Excluded, limit: int
) -> list[AnyRow]:
    """Lock the first jobs of the candidate's group, and return each as SELECT_JOB and then CHECKED_PROBLEM.

    If other workers have them all locked, this waits, since any other job would be out of order.
    """
    queries, among = QUERIES[any(excluded)], {"queue": queue, **excluded._asdict(), **_parameters(candidate)}
    if found := connection.execute(queries.lock_free_jobs, among | {"limit": limit}).all():
        return list(found)
    limit_lock_waits(connection, LONGEST_LOCK_WAIT_SECONDS)
    return list(connection.execute(queries.lock_oldest_job, among))


def _parameters(candidate: Candidate) -> dict[str, Any]:
    return {"owner": candidate.owner, "priority": candidate.priority, "group": candidate.group}
