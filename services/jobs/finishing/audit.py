"""Which shards are run again, by whom, and what their runs prove.

An audited shard goes back in line after each run, until two runs agree. Its `runs` column lists them all.
"""

import hashlib
from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any, NamedTuple

from services.core.shuffling import coprime_stride
from services.kinds.kind import Json

MOST_RUNS = 4
"""Enough for each of two workers to repeat itself. If they still differ, only a third worker can settle it."""


Worker = tuple[str, str | None]
"""Its name, which is HOST:PID, and the id of its machine."""


class Run(NamedTuple):
    worker: str
    version: str | None
    subtotal: Json
    machine: str | None = None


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
    stride = coprime_stride(shards, at_least=first_stride)
    place = (offset + stride * shard) % shards
    return place < Fraction(str(share)) * shards  # in floats, 0.07 * 100 is more than 7


def is_next_to_run(worker: Worker, runs: Sequence[Run], live_workers: Collection[Worker]) -> bool:
    """Say whether no live worker has run the shard less often than this one, counting by host and then by name."""

    def times_run(candidate: Worker) -> tuple[int, int]:
        on_its_host = [run for run in runs if _share_a_host(candidate, (run.worker, run.machine))]
        return len(on_its_host), sum(run.worker == candidate[0] for run in on_its_host)

    return all(times_run(worker) <= times_run(other) for other in live_workers)


def is_settled(runs: Sequence[Run], witnesses: Collection[str]) -> bool:
    """Say whether an earlier run bears out the last. Against another witness, repeating oneself is no proof."""
    agreeing = _agreeing(runs)
    return len(agreeing) >= 2 and len({run.worker for run in agreeing}) >= min(2, len(witnesses))


def is_confirmed_on_other_host(settled: Sequence[Run]) -> bool:
    workers = [(run.worker, run.machine) for run in _agreeing(settled)]
    return any(not _share_a_host(one, other) for one, other in combinations(workers, 2))


def is_first_disagreement(runs: Sequence[Run]) -> bool:
    return len(runs) == 2 and runs[0].subtotal != runs[1].subtotal


def outvoted_workers(settled: Sequence[Run]) -> set[str]:
    return {run.worker for run in settled if run.subtotal != settled[-1].subtotal}


def _agreeing(runs: Sequence[Run]) -> list[Run]:
    return [run for run in runs if run.subtotal == runs[-1].subtotal]


def _share_a_host(one: Worker, other: Worker) -> bool:
    """Compare both signs, since a container has a host name of its own, and a restart changes a machine's id."""
    (name, machine), (other_name, other_machine) = one, other
    is_same_name = name.partition(":")[0] == other_name.partition(":")[0]
    return is_same_name or machine == other_machine or None in (machine, other_machine)
