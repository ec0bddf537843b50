"""Says which of a slot's paused shards go back to the queue, where they start again with no failure counted."""

from collections import Counter
from collections.abc import Sequence

from sqlalchemy import Connection

from services.jobs.scheduling.order import is_more_urgent
from services.jobs.scheduling.workers import is_any_slot_idle, least_urgent_running
from worker.shard_run import ShardRun

MOST_PAUSED = 16


def surplus(paused: Sequence[ShardRun], most_bytes: int) -> list[ShardRun]:
    """Choose the shards for which there is no room: of the key that has the most, the least urgent and the shortest.

    One shard always stays, whatever its size, so that the slot always finishes something.
    """
    places: Counter[str] = Counter()
    ranks = {}
    for run in sorted(paused, key=lambda run: (-run.priority, -run.seconds)):
        ranks[run] = places[run.claim.job.owner], -run.seconds
        places[run.claim.job.owner] += 1
    leaving, kept, kept_bytes = [], 1, 0
    for run in sorted(paused, key=ranks.__getitem__)[1:]:
        if kept < MOST_PAUSED and kept_bytes + run.memory <= most_bytes:
            kept, kept_bytes = kept + 1, kept_bytes + run.memory
        else:
            leaving.append(run)
    return leaving


def stranded(connection: Connection, paused: Sequence[ShardRun], has_waiting_work: bool) -> list[ShardRun]:
    """Choose the shards that another slot would compute now, since it is idle or has less urgent work of their key.

    An audit's later run is never among them, as that slot may have made the first.
    """
    movable = [run for run in paused if not run.claim.shard.runs]
    if not movable or (not has_waiting_work and is_any_slot_idle(connection)):
        return movable
    rivals = least_urgent_running(connection, {run.claim.job.owner for run in movable})
    return [run for run in movable if any(is_more_urgent(run.candidate, rival) for rival in rivals)]
