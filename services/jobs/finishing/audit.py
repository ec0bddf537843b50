"""Which shards are run again, by whom, and what their runs prove.

An audited shard goes back in line after each run, until two runs agree. Its `runs` column lists them all.
"""

import hashlib
import math
from collections import Counter
from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import count
from typing import Any, NamedTuple

from services.kinds.kind import Json

MOST_RUNS = 4
"""Enough for each of two workers to repeat itself. If they still differ, only a third worker can settle it."""


class Run(NamedTuple):
    worker: str
    version: str | None
    subtotal: Json


def load_runs(stored: Any) -> tuple[Run, ...]:
    """Damaged ones are forgotten, and so are run again."""
    try:
        return tuple(Run(**run) for run in stored or ())
    except TypeError:
        return ()


def dump_runs(runs: Sequence[Run]) -> list[Json] | None:
    return [run._asdict() for run in runs] or None


def is_chosen(result_id: str, shard: int, shards: int, share: float) -> bool:
    """True of `share` of the shards, rounded up: the first ones in a shuffle that the result's random id seeds."""
    if not share:
        return False
    seed = int.from_bytes(hashlib.sha256(result_id.encode()).digest())
    offset, first_stride = divmod(seed, shards)
    stride = next(stride for stride in count(first_stride) if math.gcd(stride, shards) == 1)
    place = (offset + stride * shard) % shards
    return place < Fraction(str(share)) * shards  # in floats, 0.07 * 100 is more than 7


def is_next_to_run(worker: str, runs: Sequence[Run], live_workers: Collection[str]) -> bool:
    """Whether no live worker has run the shard less often than this one."""
    times = Counter(run.worker for run in runs)
    return all(times[worker] <= times[other] for other in live_workers)


def is_settled(runs: Sequence[Run]) -> bool:
    """Whether an earlier run bears out the last. Against another worker's word, repeating oneself proves nothing."""
    agreeing = [run for run in runs if run.subtotal == runs[-1].subtotal]
    witnesses_needed = min(2, len(_workers(runs)))
    return len(agreeing) >= 2 and len(_workers(agreeing)) >= witnesses_needed


def is_first_disagreement(runs: Sequence[Run]) -> bool:
    return len(runs) == 2 and runs[0].subtotal != runs[1].subtotal


def outvoted_workers(settled: Sequence[Run]) -> set[str]:
    return {run.worker for run in settled if run.subtotal != settled[-1].subtotal}


def _workers(runs: Sequence[Run]) -> set[str]:
    return {run.worker for run in runs}
