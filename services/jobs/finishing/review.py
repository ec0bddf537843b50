"""Goes through a job's shards before they are merged, and puts back in line each one that cannot be trusted."""

import json
from collections import Counter
from collections.abc import Sequence

from sqlalchemy import Connection, insert, update

from services.core.logs import log
from services.jobs.finishing.audit import Run, dump_runs
from services.jobs.finishing.shard_pages import ShardPages
from services.jobs.job import LockedJob
from services.jobs.scheduling.claim import shard_place
from services.jobs.scheduling.lease import THIS_SHARD
from services.kinds.kind import Json, Plan
from services.storage.checksums import is_sound_shard
from services.storage.database import AnyRow
from services.storage.tables import shards

REOPEN = update(shards).where(THIS_SHARD).values(state="pending", subtotal=None, checksum=None, entries=0)
MAKE_AGAIN = insert(shards).values(state="pending", attempts=0, failures=0, entries=0, worker="", queue="")


def review_shards(connection: Connection, job: LockedJob, plan: Plan, pages: ShardPages) -> int:
    """Counts the job's shards and entries afresh, and returns how many shards were audited. The caller saves the job.

    A shard is run again if its row is lost or damaged, or if it rests on the word of a worker that an audit outvoted.
    """
    states: Counter[str] = Counter()
    entries = audited = 0
    for numbers, page in pages:
        reopened = []
        for shard in page.values():
            if shard.state != "done":
                states[shard.state] += 1
            elif not _is_whole(shard, plan, entries):
                log.error("a stored shard is damaged, and will be run again", job_id=job.id, shard=shard.number)
                reopened.append(_reopening(shard, runs=[]))
            elif job.outvoted and shard.worker in job.outvoted and not shard.is_audited:
                doubted = Run(shard.worker, shard.version, json.loads(shard.subtotal_text))
                reopened.append(_reopening(shard, runs=[doubted]))
            else:
                states["done"] += 1
                entries += shard.entries
                audited += shard.is_audited
        lost = [shard_place(job, plan, number) for number in numbers if number not in page]
        for statement, rows in ((REOPEN, reopened), (MAKE_AGAIN, lost)):
            if rows:
                connection.execute(statement, rows)
                pages.forget()
    job.recount(states["leased"], states["done"], entries)
    return audited


def _is_whole(shard: AnyRow, plan: Plan, entries_before: int) -> bool:
    if not is_sound_shard(shard):
        return False
    if shard.entries_in_chunks == shard.entries:
        return True
    # A plan that ends on entries drops the chunks that it does not need.
    return plan.enough_entries is not None and entries_before + shard.entries_in_chunks >= plan.enough_entries


def _reopening(shard: AnyRow, runs: Sequence[Run]) -> Json:
    return {"result": shard.result_id, "shard": shard.number, "runs": dump_runs(runs)}
