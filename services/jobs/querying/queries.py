"""Reads jobs, batches and shards. Another owner's are not found."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

from sqlalchemy import ColumnElement, Executable, FromClause, bindparam, exists, func, select

from services.core.errors import NotFound
from services.jobs.job import HAS_UNFINISHED_JOBS, IS_UNFINISHED, State
from services.jobs.notifying.webhooks.deliveries import SHOWN_DELIVERY, is_latest_delivery
from services.jobs.querying.damage import CHECKED_RESULT, fail_jobs_of, unreported_damage
from services.storage.checksums import CHECKED_SHARD, stored_json
from services.storage.database import AnyRow, Database, Now
from services.storage.labels import label_contains
from services.storage.tables import batches, deliveries, jobs, results, shards

ID = re.compile(r"[0-9a-f]{28}")
PROBLEM_BYTES_PER_PAGE = 8 * 2**20
SHARDS_PER_FETCH = 1000

_WITH_RESULT = jobs.join(results, results.c.id == jobs.c.result_id)
_OF_RESULT = *CHECKED_RESULT, stored_json(results.c.summary), stored_json(results.c.provenance)
_WITH_DELIVERY = _WITH_RESULT.outerjoin(deliveries, is_latest_delivery("job_id", jobs))
JOBS = select(jobs, *_OF_RESULT, *SHOWN_DELIVERY, Now().label("now")).select_from(_WITH_DELIVERY)
ONE_JOB = JOBS.where(jobs.c.id == bindparam("id"), jobs.c.owner == bindparam("owner"))
SHARDS = select(
    *CHECKED_SHARD, *shards.c["state", "attempts", "worker", "version", "seconds"], stored_json(shards.c.runs)
)
ONE_BATCH = (
    select(batches, *SHOWN_DELIVERY)
    .select_from(batches.outerjoin(deliveries, is_latest_delivery("batch_id", batches)))
    .where(batches.c.id == bindparam("id"), batches.c.owner == bindparam("owner"))
)
_IDS = bindparam("ids", expanding=True, type_=jobs.c.id.type)
UNFINISHED_JOBS = select(jobs.c.id).where(jobs.c.id.in_(_IDS), IS_UNFINISHED)
UNFINISHED_BATCHES = select(batches.c.id).where(batches.c.id.in_(_IDS), HAS_UNFINISHED_JOBS)


def read_jobs(database: Database, query: Executable, parameters: Mapping[str, Any] | None = None) -> Sequence[AnyRow]:
    """Runs a query built on JOBS. A job whose result is damaged is failed first, so no caller meets a wrong summary."""
    while True:
        with database.reading() as connection:
            found = connection.execute(query, parameters).all()
        damaged = {job.result_id: detail for job in found if (detail := unreported_damage(job))}
        if not damaged:
            return found
        for result_id, detail in damaged.items():
            with database.writing() as connection:
                fail_jobs_of(connection, result_id, detail)


def find_job(database: Database, owner: str, job_id: str) -> AnyRow:
    if ID.fullmatch(job_id) and (found := read_jobs(database, ONE_JOB, {"id": job_id, "owner": owner})):
        return found[0]
    raise NotFound("There is no such job. GET /v1/jobs lists yours.")


def find_batch(database: Database, owner: str, batch_id: str) -> AnyRow:
    with database.reading() as connection:
        if ID.fullmatch(batch_id) and (
            batch := connection.execute(ONE_BATCH, {"id": batch_id, "owner": owner}).first()
        ):
            return batch
    raise NotFound("There is no such batch. A job's `batch_id` names its batch.")


def jobs_by_id(database: Database, job_ids: Collection[str]) -> Sequence[AnyRow]:
    return read_jobs(database, JOBS.where(jobs.c.id.in_(_IDS)), {"ids": list(job_ids)})


def batch_counts(database: Database, batch_id: str) -> dict[State, int]:
    by_state = select(jobs.c.state, func.count()).where(jobs.c.batch_id == batch_id).group_by(jobs.c.state)
    counts = dict.fromkeys(State, 0)
    with database.reading() as connection:
        counts.update((state, count) for state, count in connection.execute(by_state))
    return counts


def batch_members(database: Database, batch_id: str) -> Sequence[AnyRow]:
    members = select(jobs.c.id, jobs.c.kind).where(jobs.c.batch_id == batch_id).order_by(jobs.c.number)
    with database.reading() as connection:
        return connection.execute(members).all()


def matching(owner: str, filters: Mapping[str, str], among: FromClause = jobs) -> list[ColumnElement[bool]]:
    """`q` is a part of the label, and any other filter is the value of a column."""
    wanted = [label_contains(text, among) if name == "q" else among.c[name] == text for name, text in filters.items()]
    return [among.c.owner == owner, *wanted]


def _is_newest_match_of_batch(owner: str, filters: Mapping[str, str]) -> ColumnElement[bool]:
    """Also true of a job that is in no batch."""
    newer = jobs.alias("newer")
    is_newer = (newer.c.batch_id == jobs.c.batch_id, newer.c.number > jobs.c.number)
    return ~exists().where(*is_newer, *matching(owner, filters, newer))


def newest_jobs(
    database: Database, owner: str, filters: Mapping[str, str], before: int | None, limit: int, one_per_batch: bool
) -> tuple[Sequence[AnyRow], int | None]:
    """A page, cut short if its problems are huge, and the `before` of the next."""
    wanted = matching(owner, filters)
    if one_per_batch:
        wanted.append(_is_newest_match_of_batch(owner, filters))
    if filters.get("state") in (State.QUEUED, State.RUNNING):
        wanted.append(jobs.c.finished_at.is_(None))  # lets the smaller index serve
    if before is not None:
        wanted.append(jobs.c.number < before)
    sizes = select(jobs.c.number, func.length(results.c.problem)).select_from(_WITH_RESULT).where(*wanted)
    with database.reading() as connection:
        found = connection.execute(sizes.order_by(jobs.c.number.desc()).limit(limit + 1)).all()
    bytes_before = accumulate((size for _, size in found), initial=0)
    candidates = zip(found[:limit], bytes_before, strict=False)
    numbers = [row.number for row, used in candidates if used < PROBLEM_BYTES_PER_PAGE]
    page = read_jobs(database, JOBS.where(jobs.c.number.in_(numbers)).order_by(jobs.c.number.desc()))
    return page, numbers[-1] if len(found) > len(numbers) else None


def shards_of(database: Database, result_id: str, offset: int, limit: int) -> Sequence[AnyRow]:
    theirs = SHARDS.where(shards.c.result_id == result_id, shards.c.number >= offset)
    with database.reading() as connection:
        return connection.execute(theirs.order_by(shards.c.number).limit(limit)).all()


def all_shards_of(database: Database, result_id: str, count: int) -> Iterator[Sequence[AnyRow]]:
    """The first so many, in pages, with no connection held between them."""
    offset = 0
    while count and (page := shards_of(database, result_id, offset, min(count, SHARDS_PER_FETCH))):
        yield page
        offset = page[-1].number + 1
        count -= len(page)


def count_shards(database: Database, result_id: str) -> int:
    with database.reading() as connection:
        return connection.execute(select(func.count()).where(shards.c.result_id == result_id)).scalar_one()


def unfinished_among(database: Database, job_ids: Collection[str], batch_ids: Collection[str]) -> set[str]:
    asked = ((UNFINISHED_JOBS, job_ids), (UNFINISHED_BATCHES, batch_ids))
    with database.reading() as connection:
        return {found for query, ids in asked if ids for found in connection.scalars(query, {"ids": list(ids)})}
