"""Goes through a job's shards before they are merged, and reopens each one that cannot be trusted."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from sqlalchemy import Connection, bindparam, insert, update

from services.core.logs import log
from services.jobs.finishing.audit import Run, dump_runs, is_confirmed_on_other_host, load_runs
from services.jobs.finishing.shard_pages import ShardPages
from services.jobs.job import ErrorCode, LockedJob
from services.jobs.scheduling.claim import shard_place
from services.jobs.scheduling.lease import THIS_SHARD
from services.kinds.kind import Json, Plan
from services.storage.checksums import is_sound_shard
from services.storage.database import AnyRow
from services.storage.tables import shards

AUDIT_ROUNDS = 16
STILL_INCONSISTENT = (
    "The totals are inconsistent: {cause}. Every shard gave the same subtotal twice. "
    "Resume the job to audit them all again, if you can on other machines."
)

FORGET_RUNS = update(shards).where(shards.c.result_id == bindparam("result")).values(runs=None)
REOPEN = update(shards).where(THIS_SHARD).values(state="pending", subtotal=None, checksum=None, entries=0)
MAKE_AGAIN = insert(shards).values(state="pending", attempts=0, failures=0, entries=0, worker="", queue="")


def review_shards(connection: Connection, job: LockedJob, plan: Plan, pages: ShardPages) -> Json:
    """Count the job's shards and entries afresh, and return the summary's figures for an audit.

    A shard is run again if its row is lost or damaged, or if it rests on the word of a worker that an audit outvoted.
    """
    states: Counter[str] = Counter()
    entries = audited = on_other_host = 0
    for numbers, page in pages:
        reopened = []
        for shard in page.values():
            if shard.state != "done":
                states[shard.state] += 1
            elif not _is_whole(shard, plan, entries):
                log.error("a stored shard is damaged, and will be run again", job_id=job.id, shard=shard.number)
                reopened.append(_reopening(shard, runs=[]))
            elif job.outvoted and shard.worker in job.outvoted and not shard.runs:
                reopened.append(_reopening(shard, runs=[_run_of(shard)]))
            else:
                states["done"] += 1
                entries += shard.entries
                if runs := load_runs(shard.runs):
                    audited += 1
                    on_other_host += is_confirmed_on_other_host(runs)
        lost = [shard_place(job, plan, number) for number in numbers if number not in page]
        for statement, rows in ((REOPEN, reopened), (MAKE_AGAIN, lost)):
            if rows:
                connection.execute(statement, rows)
                pages.forget()
    job.recount(states["leased"], states["done"], entries)
    return {"audited": audited, "audited_on_other_host": on_other_host}


def audit_inconsistent_totals(connection: Connection, job: LockedJob, pages: ShardPages, cause: str) -> None:
    """Put a share of the finished shards back to be run again, since a subtotal among them all must be wrong.

    The merge is tried again after each share. Once every shard has been audited in vain, the job fails.
    """
    log.error("the totals are inconsistent, so finished shards will be audited", job_id=job.id, cause=cause)
    job.inconsistency = cause
    share = math.ceil(job.shards_total / AUDIT_ROUNDS)
    if not (doubted := list(islice((shard for shard in pages.finished() if not shard.runs), share))):
        doubted = list(islice(pages.finished(), share))
        connection.execute(FORGET_RUNS, {"result": job.result_id})
        job.fail(ErrorCode.SOLVER_ERROR, STILL_INCONSISTENT.format(cause=cause))
    connection.execute(REOPEN, [_reopening(shard, runs=[_run_of(shard)]) for shard in doubted])
    job.recount(0, job.shards_done - len(doubted), job.entries - sum(shard.entries for shard in doubted))


def _is_whole(shard: AnyRow, plan: Plan, entries_before: int) -> bool:
    if not is_sound_shard(shard):
        return False
    if shard.entries_in_chunks == shard.entries:
        return True
    # A plan that ends on entries drops the chunks that it does not need.
    return plan.enough_entries is not None and entries_before + shard.entries_in_chunks >= plan.enough_entries


def _run_of(shard: AnyRow) -> Run:
    return Run(shard.worker, shard.version, json.loads(shard.subtotal_text), shard.machine)


def _reopening(shard: AnyRow, runs: Sequence[Run]) -> Json:
    return {"result": shard.result_id, "shard": shard.number, "runs": dump_runs(runs)}
