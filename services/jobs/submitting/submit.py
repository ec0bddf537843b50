"""Commits new jobs, and only then wakes the workers."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple

from sqlalchemy import Column, Connection, Label, bindparam, func, insert, select
from sqlalchemy.exc import IntegrityError

from services.core.logs import log
from services.jobs.context import Context
from services.jobs.control import COUNT_UNFINISHED, enforce_unfinished_limit
from services.jobs.job import Queue, State, new_id
from services.jobs.notifying.events import Ending, EventType, ending_of, headline_of, record_endings
from services.jobs.problems import load_problem
from services.jobs.querying.damage import CHECKED_RESULT, has_sound_summary
from services.jobs.scheduling.workers import wake_workers
from services.jobs.submitting.drafts import Draft
from services.jobs.submitting.idempotency import Idempotency
from services.kinds.registry import KINDS
from services.storage.database import AnyRow, Now
from services.storage.labels import label_columns
from services.storage.tables import batches, jobs, results


def _of_any_job(column: Column[Any]) -> Label[Any]:
    """Select a column of any one job that has the result. For EXISTS, PostgreSQL may read every job."""
    return select(column).where(jobs.c.result_id == results.c.id).limit(1).scalar_subquery().label(column.name)


_NEWEST_IN_USE = (
    select(func.max(results.c.id))
    .where(results.c.problem_key.in_(bindparam("keys", expanding=True)), results.c.summary.is_not(None))
    .where(~results.c.damaged, _of_any_job(jobs.c.number).is_not(None))
    .group_by(results.c.problem_key, results.c.audit)
    .correlate(None)
)
_PLAN_OF_ITS_SHARDS = _of_any_job(jobs.c.plan), _of_any_job(jobs.c.plan_version)
"""A job that reuses a result takes the plan that made it, so that its ledger can be rerun."""
REUSABLE = (
    select(results.c.id, results.c.audit, *CHECKED_RESULT, *_PLAN_OF_ITS_SHARDS)
    .where(results.c.id.in_(_NEWEST_IN_USE), ~results.c.retired)
    .order_by(results.c.id)
    .with_for_update(read=True)  # the sweep cannot retire them until we commit
)
INSERT_JOBS, INSERT_RESULTS = insert(jobs).inline(), insert(results)
UNFINISHED_AND_NOW = COUNT_UNFINISHED.add_columns(Now())
KEYS_PER_QUERY = 10_000

Row = dict[str, Any]


class BatchFields(NamedTuple):
    """What a request says of a batch itself. Its jobs have already taken `priority` and `keep_seconds` as defaults."""

    webhook: str | None = None
    label: str | None = None
    metadata: dict[str, str] | None = None
    priority: int = 0
    keep_seconds: float | None = None


def submit_job(context: Context, owner: str, draft: Draft, once: Idempotency | None = None) -> str:
    """Store one job, and return its id."""
    return _submit(context, owner, [draft], None, once)


def submit_batch(
    context: Context, owner: str, drafts: Sequence[Draft], batch: BatchFields, once: Idempotency | None = None
) -> str:
    """Store a batch with all of its jobs, and return its id."""
    sizes = {size for draft in drafts for size in draft.sizes}
    row = {
        **batch._asdict(),
        **label_columns(batch.label),
        "id": new_id(),
        "owner": owner,
        "keep_seconds": batch.keep_seconds or context.settings.keep_seconds,
        "job_count": len(drafts),
        "kinds": sorted({draft.request.kind for draft in drafts}),
        "smallest_size": min(sizes, default=None),
        "largest_size": max(sizes, default=None),
    }
    return _submit(context, owner, drafts, row, once)


def _submit(context: Context, owner: str, drafts: Sequence[Draft], batch: Row | None, once: Idempotency | None) -> str:
    batch_id = batch["id"] if batch else None
    try:
        with context.database.writing() as connection:
            if once and (earlier := once.recall(connection)):
                return earlier
            rows, successes = _insert(context, connection, owner, drafts, batch)
            if once:
                once.record(connection, None if batch_id else rows[0]["id"], batch_id)
            record_endings(connection, successes)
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
    return str(batch_id or rows[0]["id"])


def _insert(
    context: Context, connection: Connection, owner: str, drafts: Sequence[Draft], batch: Row | None
) -> tuple[list[Row], list[Ending]]:
    """Insert the jobs, and return their rows and the endings of those that reuse a result."""
    unfinished, now = connection.execute(UNFINISHED_AND_NOW, {"owner": owner}).one()
    reusable = _reusable_results(connection, drafts)
    job_rows, result_rows, reusing = [], [], []
    for draft in drafts:
        row = _queued_row(draft, owner, batch["id"] if batch else None, now)
        row["keep_seconds"] = draft.request.keep_seconds or context.settings.keep_seconds
        if result := _result_to_reuse(draft, reusable):
            row |= {"result_id": result.id, "reused": True, "state": State.SUCCEEDED}
            row |= {"plan": result.plan, "plan_version": result.plan_version}
            row |= {"shards_total": 0, "turn_at": None, "started_at": now, "finished_at": now}
            reusing.append((SimpleNamespace(**row), result))
        else:
            problem = {"problem": draft.work.problem, "problem_key": draft.work.problem_key}
            result_rows.append({"id": row["result_id"], "retired": False, **problem})
        job_rows.append(row)
    enforce_unfinished_limit(context, unfinished + len(result_rows))
    if batch:
        connection.execute(insert(batches), batch | {"created_at": now})
    if result_rows:
        connection.execute(INSERT_RESULTS, result_rows)
    connection.execute(INSERT_JOBS, job_rows)
    return job_rows, _successes(reusing)


def _successes(reusing: Sequence[tuple[SimpleNamespace, AnyRow]]) -> list[Ending]:
    """Describe the endings of jobs that reuse results. Each result is read once, as thousands may share a large one."""
    headlines: dict[tuple[str, int], str] = {}
    endings = []
    for job, result in reusing:
        if (result.id, job.base) not in headlines:
            problem = load_problem(KINDS[job.kind], result.problem)
            headlines[result.id, job.base] = headline_of(job, problem, json.loads(result.summary_text))
        endings.append(ending_of(job, EventType.JOB_SUCCEEDED, headline=headlines[result.id, job.base]))
    return endings


def _reusable_results(connection: Connection, drafts: Sequence[Draft]) -> dict[str, list[AnyRow]]:
    """Find, for each problem key, the newest result at each share of audit, oldest first."""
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


def _queued_row(draft: Draft, owner: str, batch_id: str | None, now: float) -> Row:
    request, work = draft.request, draft.work
    return {
        "id": new_id(),
        "owner": owner,
        "batch_id": batch_id,
        "kind": request.kind,
        **label_columns(request.label),
        "metadata": request.metadata or None,
        "priority": request.priority,
        "webhook": request.webhook,
        "base": request.base,
        "timeout_seconds": draft.timeout_seconds,
        "audit": request.audit_share,
        "result_id": new_id(),
        "reused": False,
        "state": State.QUEUED,
        "queue": work.queue,
        "fairness_group": batch_id or "",
        "turn_at": now,
        "plan": vars(work.plan),
        "plan_version": work.kind.plan_version,
        "shards_total": work.plan.shards,
        "created_at": now,
        **dict.fromkeys(("shards_made", "shards_leased", "shards_done", "entries", "cpu_seconds", "run_seconds"), 0),
        **dict.fromkeys(("started_at", "finished_at")),
    }
