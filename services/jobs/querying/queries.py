"""Reads jobs, batches and shards. Another owner's are not found."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Executable, bindparam, false, func, select, true, union_all

from services.core.errors import NotFound
from services.jobs.batches import BATCH_COLUMNS
from services.jobs.job import IS_UNFINISHED
from services.jobs.notifying.webhooks.deliveries import SHOWN_DELIVERY, is_latest_delivery
from services.jobs.querying.damage import CHECKED_RESULT, fail_jobs_of, unreported_damage
from services.jobs.querying.pages import first_page, split_by_size, stored_size
from services.jobs.scheduling.reasons import WAITING_REASON
from services.storage.checksums import CHECKED_SHARD, stored_json
from services.storage.database import AnyRow, Database, Now
from services.storage.tables import batches, deleted_jobs, deliveries, jobs, results, shards

ID = re.compile(r"[0-9a-f]{28}")
JOBS_PER_FETCH = 100
SHARDS_PER_FETCH = 1000

_IDS = bindparam("ids", expanding=True, type_=jobs.c.id.type)

_NEVER_SHOWN = {"folded_label", "queue", "fairness_group", "turn_at", "shards_leased", "running_since", "outvoted"}
_OF_JOB = [column for column in jobs.c if column.name not in _NEVER_SHOWN]  # each column slows every poll
_WITH_RESULT = jobs.join(results, results.c.id == jobs.c.result_id)
_OF_RESULT = *CHECKED_RESULT, stored_json(results.c.summary), stored_json(results.c.provenance)
_WITH_DELIVERY = _WITH_RESULT.outerjoin(deliveries, is_latest_delivery("job_id", jobs))
JOBS = select(*_OF_JOB, *_OF_RESULT, *SHOWN_DELIVERY, WAITING_REASON, Now().label("now")).select_from(_WITH_DELIVERY)
_IS_OWN_JOB = (jobs.c.id == bindparam("id")) & (jobs.c.owner == bindparam("owner"))
ONE_JOB = JOBS.where(_IS_OWN_JOB)
_FOR_READING = jobs.c["id", "kind", "state", "base", "result_id", "finished_at", "error_detail"]
ONE_JOBS_RESULT = select(*_FOR_READING, *_OF_RESULT).select_from(_WITH_RESULT).where(_IS_OWN_JOB)
"""Only what reading a job's stored result needs."""
JOBS_BY_ID = JOBS.where(jobs.c.id.in_(_IDS))
JOB_SIZE = stored_size(results.c.problem, results.c.summary, jobs.c.metadata)
UNFINISHED_JOBS = select(jobs.c.id).where(jobs.c.id.in_(_IDS), IS_UNFINISHED)

BATCHES = select(*BATCH_COLUMNS, *SHOWN_DELIVERY).select_from(
    batches.outerjoin(deliveries, is_latest_delivery("batch_id", batches))
)
ONE_BATCH = BATCHES.where(batches.c.id == bindparam("id"), batches.c.owner == bindparam("owner"))
UNFINISHED_BATCHES = select(batches.c.id).where(batches.c.id.in_(_IDS), batches.c.finished_at.is_(None))
MEMBERS = union_all(
    *(
        select(*table.c["number", "id", "kind", "label"], is_deleted.label("is_deleted")).where(
            table.c.batch_id == bindparam("batch")
        )
        for table, is_deleted in ((jobs, false()), (deleted_jobs, true()))
    )
).order_by("number")
MEMBER_SIZES = select(jobs.c.id, JOB_SIZE).select_from(_WITH_RESULT).where(jobs.c.id.in_(_IDS))

_OF_SHARDS_RESULT = shards.c.result_id == bindparam("result")
SHARD_SIZES = (
    select(shards.c.number, stored_size(shards.c.subtotal, shards.c.runs))
    .where(_OF_SHARDS_RESULT, shards.c.number >= bindparam("offset"))
    .order_by(shards.c.number)
    .limit(bindparam("most"))
)
SHARDS = (
    select(*CHECKED_SHARD, *shards.c["state", "attempts", "worker", "version", "seconds"], stored_json(shards.c.runs))
    .where(_OF_SHARDS_RESULT, shards.c.number.between(bindparam("first"), bindparam("last")))
    .order_by(shards.c.number)
)


def read_jobs(database: Database, query: Executable, parameters: Mapping[str, Any] | None = None) -> Sequence[AnyRow]:
    """Run a query built on JOBS. A job whose result is damaged is failed first, so no caller meets a wrong summary."""
    while True:
        with database.reading() as connection:
            found = connection.execute(query, parameters).all()
        damaged = {job.result_id: detail for job in found if (detail := unreported_damage(job))}
        if not damaged:
            return found
        for result_id, detail in damaged.items():
            with database.writing() as connection:
                fail_jobs_of(connection, result_id, detail)


def find_job(database: Database, owner: str, job_id: str, query: Executable = ONE_JOB) -> AnyRow:
    if ID.fullmatch(job_id) and (found := read_jobs(database, query, {"id": job_id, "owner": owner})):
        return found[0]
    raise NotFound("There is no such job. GET /v1/jobs lists yours.")


def find_batch(database: Database, owner: str, batch_id: str) -> AnyRow:
    if ID.fullmatch(batch_id):
        with database.reading() as connection:
            if batch := connection.execute(ONE_BATCH, {"id": batch_id, "owner": owner}).first():
                return batch
    raise NotFound("There is no such batch. GET /v1/batches lists yours.")


def jobs_by_id(database: Database, job_ids: Collection[str]) -> Sequence[AnyRow]:
    return read_jobs(database, JOBS_BY_ID, {"ids": list(job_ids)})


def batch_members(database: Database, batch_id: str) -> Sequence[AnyRow]:
    """List the `id`, `kind`, `label` and `is_deleted` of every job that a batch has had, in the request's order."""
    with database.reading() as connection:
        return connection.execute(MEMBERS, {"batch": batch_id}).all()


def member_pages(database: Database, members: Sequence[AnyRow]) -> Iterator[list[tuple[AnyRow, AnyRow | None]]]:
    """Pair each member with its job as it now stands, or with None if it is deleted, in pieces of a bounded size."""
    for start in range(0, len(members), JOBS_PER_FETCH):
        for page in _split_members(database, members[start : start + JOBS_PER_FETCH]):
            yield _with_jobs(database, page)


def _split_members(database: Database, members: Sequence[AnyRow]) -> Iterator[list[AnyRow]]:
    with database.reading() as connection:
        found = connection.execute(MEMBER_SIZES, {"ids": [member.id for member in members]})
        sizes = {job.id: job.size for job in found}
    return split_by_size(members, size_of=lambda member: sizes.get(member.id, 0))


def _with_jobs(database: Database, members: Sequence[AnyRow]) -> list[tuple[AnyRow, AnyRow | None]]:
    found = {job.id: job for job in jobs_by_id(database, [member.id for member in members])}
    return [(member, found.get(member.id)) for member in members]


def shard_page(database: Database, result_id: str, offset: int, limit: int) -> tuple[Sequence[AnyRow], int | None]:
    """Return a page of a result's started shards, and the offset of the next."""
    fitting, has_more = first_page(_shard_sizes(database, result_id, offset, limit + 1), limit)
    page = _read_shards(database, result_id, fitting) if fitting else []
    return page, fitting[-1].number + 1 if has_more else None


def all_shards_of(database: Database, result_id: str, count: int) -> Iterator[Sequence[AnyRow]]:
    """Yield the first so many shards, in pieces of a bounded size, with no connection held between them."""
    offset = 0
    while count and (sizes := _shard_sizes(database, result_id, offset, min(count, SHARDS_PER_FETCH))):
        for fitting in split_by_size(sizes):
            yield _read_shards(database, result_id, fitting)
        offset = sizes[-1].number + 1
        count -= len(sizes)


def _shard_sizes(database: Database, result_id: str, offset: int, most: int) -> Sequence[AnyRow]:
    with database.reading() as connection:
        return connection.execute(SHARD_SIZES, {"result": result_id, "offset": offset, "most": most}).all()


def _read_shards(database: Database, result_id: str, wanted: Sequence[AnyRow]) -> Sequence[AnyRow]:
    ends = {"first": wanted[0].number, "last": wanted[-1].number}
    with database.reading() as connection:
        return connection.execute(SHARDS, {"result": result_id, **ends}).all()


def count_shards(database: Database, result_id: str) -> int:
    with database.reading() as connection:
        return connection.execute(select(func.count()).where(shards.c.result_id == result_id)).scalar_one()


def unfinished_among(database: Database, job_ids: Collection[str], batch_ids: Collection[str]) -> set[str]:
    """Return the ids of those jobs and batches that exist and are not done."""
    asked = ((UNFINISHED_JOBS, job_ids), (UNFINISHED_BATCHES, batch_ids))
    with database.reading() as connection:
        return {found for query, ids in asked if ids for found in connection.scalars(query, {"ids": list(ids)})}
