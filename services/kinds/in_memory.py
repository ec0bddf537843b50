"""Runs a job in this process, with no database or queue: to warm kernels, and to try a kind by itself."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from services.core.checkpoint import Checkpoint, carry_on
from services.core.limits import Limits
from services.kinds.kind import Json, Kind, Output, Plan, Stored
from services.storage.chunk import Chunk


class ChunksInMemory:
    def __init__(self, chunks: Sequence[Chunk]) -> None:
        self.chunks = chunks
        self.firsts = list(accumulate((chunk.entries for chunk in chunks), initial=0))

    def between(self, start: int, stop: int) -> Iterator[tuple[int, Chunk]]:
        return self._numbered(range(self._number(start), self._number(stop - 1) + 1) if start < stop else ())

    def holding(self, indexes: Iterable[int]) -> Iterator[tuple[int, Chunk]]:
        return self._numbered(sorted(set(map(self._number, indexes))))

    def _number(self, index: int) -> int:
        return bisect_right(self.firsts, index) - 1

    def _numbered(self, numbers: Iterable[int]) -> Iterator[tuple[int, Chunk]]:
        return ((self.firsts[number], self.chunks[number]) for number in numbers)


@dataclass(frozen=True)
class Solved:
    plan: Plan
    result: Json
    reader: Any


def solve_in_memory(kind: Kind[Any, Any], fields: Json, checkpoint: Checkpoint = carry_on) -> Solved:
    request = _request(kind, fields)
    problem = kind.problem(request, Limits())
    plan = kind.plan(problem, kind.estimate(problem))
    outputs = list(_run_shards(kind, problem, plan, checkpoint))
    chunks = ChunksInMemory([chunk for output in outputs for chunk in output.chunks])
    stored = Stored(chunks.firsts[-1], sum(len(chunk.data) for chunk in chunks.chunks))
    summary = kind.merge(problem, [output.subtotal for output in outputs], stored)
    reader = kind.stored.open(problem, summary, chunks) if kind.stored else None
    return Solved(plan, kind.result(problem, summary, request.base), reader)


def run_shard_in_memory(kind: Kind[Any, Any], fields: Json, limits: Limits, plan: Plan, shard: int) -> Json:
    """Run one shard with no database, and return its subtotal."""
    output = kind.run(kind.problem(_request(kind, fields), limits), plan, shard, carry_on)
    for _ in output.chunks:  # the subtotal is complete only after the last
        pass
    return output.subtotal


def _request(kind: Kind[Any, Any], fields: Json) -> Any:
    return kind.request_type.model_validate({"kind": kind.name, **fields})


def _run_shards(kind: Kind[Any, Any], problem: Any, plan: Plan, checkpoint: Checkpoint) -> Iterator[Output]:
    entries = 0
    for shard in range(plan.shards):
        yield (output := kind.run(problem, plan, shard, checkpoint).collected())
        entries += sum(chunk.entries for chunk in output.chunks)
        if plan.enough_entries is not None and entries >= plan.enough_entries:
            return
