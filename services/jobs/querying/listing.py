"""Lists an owner's jobs and batches, a page at a time."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from operator import eq, ge, gt, lt
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, FromClause, Select, bindparam, exists, func, literal_column, select, union_all

from services.jobs.batches import COUNTS, counts_of
from services.jobs.job import State
from services.jobs.querying.pages import first_page, stored_size
from services.jobs.querying.queries import BATCHES, JOB_SIZE, JOBS, read_jobs
from services.storage.database import AnyRow, Database
from services.storage.labels import folded, label_contains
from services.storage.tables import batches, jobs, results

AnySelect = Select[*tuple[Any, ...]]

COMPARISONS = {
    "owner": (eq, "owner"),
    "kind": (eq, "kind"),
    "batch_id": (eq, "batch_id"),
    "label": (eq, "label"),
    "created_from": (ge, "created_at"),
    "created_before": (lt, "created_at"),
}
JOBS_BY_NUMBER = JOBS.where(jobs.c.number.in_(bindparam("numbers", expanding=True)))
COUNT_LONE_JOBS = (
    select(jobs.c.state, func.count().label("jobs"))
    .where(jobs.c.batch_id.is_(None), jobs.c.owner == bindparam("owner"))
    .group_by(jobs.c.state)
)
COUNT_JOBS_IN_BATCHES = select(
    *(func.coalesce(func.sum(column), 0).label(column.name) for column in (batches.c.job_count, *COUNTS))
).where(batches.c.owner == bindparam("owner"))


class JobSelection(NamedTuple):
    """The choices that shape the statement for a list of jobs."""

    states: frozenset[State] = frozenset(State)
    in_batch: bool | None = None
    one_per_batch: bool = False
    oldest_first: bool = False


class JobPage(NamedTuple):
    numbers: list[int]
    size: int
    has_more: bool


def find_job_page(
    database: Database, owner: str, selection: JobSelection, filters: Mapping[str, Any], cursor: int | None, limit: int
) -> JobPage:
    """Choose the jobs of one page, which `jobs_by_number` then reads.

    `filters` holds values for COMPARISONS, and in `q` a part of the label.
    """
    values = {"owner": owner, **filters}
    if "q" in values:
        values["q"] = folded(values["q"])
    statement = _page_statement(selection, frozenset(values), cursor is not None)
    with database.reading() as connection:
        page, has_more = first_page(
            connection.execute(statement, values | {"cursor": cursor, "most": limit + 1}), limit
        )
    return JobPage([job.number for job in page], sum(job.size for job in page), has_more)


def jobs_by_number(database: Database, numbers: Sequence[int]) -> list[AnyRow]:
    """Read the jobs in the given order, leaving out any that have just been deleted."""
    found = {job.number: job for job in read_jobs(database, JOBS_BY_NUMBER, {"numbers": numbers})}
    return [found[number] for number in numbers if number in found]


@lru_cache(maxsize=128)
def _page_statement(selection: JobSelection, filters: frozenset[str], has_cursor: bool) -> AnySelect:
    """Build the statement that selects a page's numbers and sizes. No choice of states makes it scan every job."""

    def first_of(query: AnySelect, number: ColumnElement[int]) -> AnySelect:
        return query.order_by(number if selection.oldest_first else number.desc()).limit(bindparam("most"))

    matches = select(jobs.c.number).where(*_conditions(jobs, filters))
    if selection.in_batch is not None:
        matches = matches.where(jobs.c.batch_id.is_not(None) if selection.in_batch else jobs.c.batch_id.is_(None))
    if selection.one_per_batch:
        matches = matches.where(_is_newest_match_of_batch(selection.states, filters))
    if has_cursor:
        follows = gt if selection.oldest_first else lt
        matches = matches.where(follows(jobs.c.number, bindparam("cursor")))

    if "batch_id" in filters:
        # With `+ 0`, PostgreSQL sorts the batch's jobs. Without it, it may walk through all jobs in order.
        page = first_of(matches.where(*_in_states(jobs, selection.states)), jobs.c.number + 0).subquery()
    else:
        # Each state has its own range of an index. It is written out, so that a cached plan knows how rare it is.
        by_state = [matches.where(jobs.c.state == literal_column(f"'{state}'")) for state in sorted(selection.states)]
        merged = union_all(*(first_of(each, jobs.c.number).subquery().select() for each in by_state)).subquery()
        page = first_of(merged.select(), merged.c.number).subquery()
    with_results = page.join(jobs, jobs.c.number == page.c.number).join(results, results.c.id == jobs.c.result_id)
    return first_of(select(page.c.number, JOB_SIZE).select_from(with_results), page.c.number)


def _in_states(table: FromClause, states: Collection[State]) -> list[ColumnElement[bool]]:
    """Rule out the other states, which unlike `IN` leaves the choice of an index to the other conditions."""
    return [table.c.state != state for state in State if state not in states]


def _conditions(table: FromClause, filters: Collection[str]) -> list[ColumnElement[bool]]:
    conditions = [
        compare(table.c[column], bindparam(name)) for name, (compare, column) in COMPARISONS.items() if name in filters
    ]
    if "q" in filters:
        conditions.append(label_contains(table, bindparam("q", type_=jobs.c.folded_label.type)))
    return conditions


def _is_newest_match_of_batch(states: Collection[State], filters: Collection[str]) -> ColumnElement[bool]:
    """Test that no later job of the same batch matches. That is also true of a job that is in no batch."""
    newer = jobs.alias("newer")
    is_newer = (newer.c.batch_id == jobs.c.batch_id, newer.c.number > jobs.c.number)
    return ~exists().where(*is_newer, *_in_states(newer, states), *_conditions(newer, filters))


def list_batches(
    database: Database, owner: str, q: str | None, done: bool | None, cursor: str | None, limit: int
) -> tuple[Sequence[AnyRow], str | None]:
    """Return a page of batches, newest first, and the cursor of the next."""
    wanted = [batches.c.owner == owner]
    if q:
        wanted.append(label_contains(batches, folded(q)))
    if done is not None:
        wanted.append(batches.c.finished_at.is_not(None) if done else batches.c.finished_at.is_(None))
    if cursor is not None:
        wanted.append(batches.c.id < cursor)
    newest_first = batches.c.id.desc()
    sizes = select(batches.c.id, stored_size(batches.c.metadata)).where(*wanted).order_by(newest_first)
    with database.reading() as connection:
        fitting, has_more = first_page(connection.execute(sizes.limit(limit + 1)), limit)
        ids = [batch.id for batch in fitting]
        page = connection.execute(BATCHES.where(batches.c.id.in_(ids)).order_by(newest_first)).all()
    return page, ids[-1] if has_more else None


def count_by_state(database: Database, owner: str) -> dict[State, int]:
    """Count the owner's jobs in each state. Batches store most of their counts, so few jobs are read."""
    with database.reading() as connection:
        in_batches = counts_of(connection.execute(COUNT_JOBS_IN_BATCHES, {"owner": owner}).one())
        alone = {row.state: row.jobs for row in connection.execute(COUNT_LONE_JOBS, {"owner": owner})}
    return {state: in_batches[state] + alone.get(state, 0) for state in State}
