"""Commits new jobs, and only then wakes the workers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, exists, func, insert, select
from sqlalchemy.exc import IntegrityError

from services.core.logs import log
from services.jobs.context import Context
from services.jobs.control import enforce_unfinished_limit
from services.jobs.job import Queue, State, new_id
from services.jobs.notifying.events import Ending, EventType, record_endings
from services.jobs.querying.damage import CHECKED_RESULT, has_sound_summary
from services.jobs.scheduling.workers import wake_workers
from services.jobs.submitting.drafts import Draft
from services.jobs.submitting.idempotency import Idempotency
from services.storage.database import NOW, AnyRow
from services.storage.labels import folded
from services.storage.tables import batches, jobs, results

_NEWEST_IN_USE = (
    select(func.max(results.c.id))
    .where(results.c.problem_key.in_(bindparam("keys", expanding=True)), results.c.summary.is_not(None))
    .where(~results.c.damaged, exists().where(jobs.c.result_id == results.c.id))
    .group_by(results.c.problem_key, results.c.audit)
    .correlate(None)
)
_PLAN_OF_ITS_SHARDS = [
    select(column).where(jobs.c.result_id == results.c.id).limit(1).scalar_subquery().label(column.name)
    for column in (jobs.c.plan, jobs.c.plan_version)
]
"""A job that reuses a result takes the plan that made it, so that its ledger can be rerun."""
REUSABLE = (
    select(results.c.id, results.c.audit, *CHECKED_RESULT, *_PLAN_OF_ITS_SHARDS)
    .where(results.c.id.in_(_NEWEST_IN_USE), ~results.c.retired)
    .order_by(results.c.id)
    .with_for_update(read=True)  # the sweep cannot retire them until we commit
)
INSERT_JOBS, INSERT_RESULTS = insert(jobs).inline(), insert(results)
KEYS_PER_QUERY = 10_000


class NewBatch(NamedTuple):
    id: str
    webhook: str | None


def submit_job(context: Context, owner: str, draft: Draft, once: Idempotency | None = None) -> str:
    return _submit(context, owner, [draft], None, once)


def submit_batch(
    context: Context, owner: str, drafts: Sequence[Draft], once: Idempotency | None = None, webhook: str | None = None
) -> str:
    return _submit(context, owner, drafts, NewBatch(new_id(), webhook), once)


def _submit(
    context: Context, owner: str, drafts: Sequence[Draft], batch: NewBatch | None, once: Idempotency | None
) -> str:
    batch_id = batch.id if batch else None
    try:
        with context.database.writing() as connection:
            if once and (earlier := once.recall(connection)):
                return earlier
            rows = _insert(context, connection, owner, drafts, batch)
            if once:
                once.record(connection, None if batch_id else rows[0]["id"], batch_id)
            if reused := [_ending(row) for row in rows if row["reused"]]:
                record_endings(connection, reused, now=rows[0]["created_at"])
    except IntegrityError:
        with context.database.reading() as connection:
            if once and (twin := once.recall(connection)):  # the same request, committed while ours was under way
                return twin
        raise
    shards: Counter[Queue] = Counter()
    for row in rows:
        shards[row["queue"]] += row["shards_total"]
    wake_workers(context, shards)
    if batch_id:
        log.info("batch submitted", batch_id=batch_id, jobs=len(rows))
    else:
        log.info("job submitted", job_id=rows[0]["id"], kind=rows[0]["kind"])
    return batch_id or rows[0]["id"]


def _insert(
    context: Context, connection: Connection, owner: str, drafts: Sequence[Draft], batch: NewBatch | None
) -> list[dict[str, Any]]:
    now = connection.execute(NOW).scalar_one()
    reusable = _reusable_results(connection, drafts)
    job_rows, result_rows = [], []
    for draft in drafts:
        row = _queued_row(draft, owner, batch.id if batch else None, now)
        row["keep_seconds"] = draft.request.keep_seconds or context.settings.keep_seconds
        if result := _result_to_reuse(draft, reusable):
            row |= {"result_id": result.id, "reused": True, "state": State.SUCCEEDED}
            row |= {"plan": result.plan, "plan_version": result.plan_version}
            row |= {"shards_total": 0, "turn_at": None, "started_at": now, "finished_at": now}
        else:
            problem = {"problem": draft.work.problem, "problem_key": draft.work.problem_key}
            result_rows.append({"id": row["result_id"], "retired": False, **problem})
        job_rows.append(row)
    enforce_unfinished_limit(context, connection, owner, adding=len(result_rows))
    if batch:
        connection.execute(insert(batches), {**batch._asdict(), "owner": owner, "created_at": now})
    if result_rows:
        connection.execute(INSERT_RESULTS, result_rows)
    connection.execute(INSERT_JOBS, job_rows)
    return job_rows


def _ending(row: dict[str, Any]) -> Ending:
    return Ending(EventType.JOB_SUCCEEDED, row["id"], row["owner"], row["batch_id"], row["webhook"])


def _reusable_results(connection: Connection, drafts: Sequence[Draft]) -> dict[str, list[AnyRow]]:
    """For each problem key, the newest result at each share of audit, oldest first."""
    keys = list({draft.work.problem_key for draft in drafts if draft.request.reuse})
    reusable = defaultdict(list)
    for start in range(0, len(keys), KEYS_PER_QUERY):
        for result in connection.execute(REUSABLE, {"keys": keys[start : start + KEYS_PER_QUERY]}):
            if has_sound_summary(result):
                reusable[result.problem_key].append(result)
    return reusable


def _result_to_reuse(draft: Draft, reusable: dict[str, list[AnyRow]]) -> AnyRow | None:
    candidates = reusable.get(draft.work.problem_key, []) if draft.request.reuse else []
    for result in reversed(candidates):
        if result.problem == draft.work.problem and result.audit >= draft.request.audit_share:
            return result
    return None


def _queued_row(draft: Draft, owner: str, batch_id: str | None, now: float) -> dict[str, Any]:
    request, work = draft.request, draft.work
    return {
        "id": new_id(),
        "owner": owner,
        "batch_id": batch_id,
        "kind": request.kind,
        "label": request.label,
        "folded_label": None if request.label is None else folded(request.label),
        "priority": request.priority,
        "webhook": request.webhook,
        "base": request.base,
        "timeout_seconds": draft.timeout_seconds,
        "audit": request.audit_share,
        "result_id": new_id(),
        "reused": False,
        "state": State.QUEUED,
        "queue": work.queue,
        "line": batch_id or "",
        "turn_at": now,
        "plan": vars(work.plan),
        "plan_version": work.kind.plan_version,
        "shards_total": work.plan.shards,
        "created_at": now,
        **dict.fromkeys(("shards_made", "shards_leased", "shards_done", "entries", "cpu_seconds", "run_seconds"), 0),
        **dict.fromkeys(("started_at", "finished_at")),
    }
