"""Cuts a list of solutions into chunks, and reads a stored one by index."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from services.storage.chunk import Chunk, Chunks
from services.storage.codecs import plain_solutions
from services.storage.codecs.plain_solutions import Solutions, column_type

CHUNK_SOLUTIONS = 2**13
MIRROR_RUN = 2**18  # the mirrored half is read backwards, so many solutions at a time


def chunks_of(batches: Iterable[NDArray[np.uint8]]) -> Iterator[Chunk]:
    """`batches` have shape (n, solutions). Every chunk but the last is full."""
    waiting, count = [], 0
    for batch in batches:
        waiting.append(batch)
        if (count := count + batch.shape[1]) >= CHUNK_SOLUTIONS:
            *full, rest = np.hsplit(np.hstack(waiting), range(CHUNK_SOLUTIONS, count + 1, CHUNK_SOLUTIONS))
            yield from map(_encode, full)
            waiting, count = [rest], rest.shape[1]
    if count:
        yield _encode(np.hstack(waiting))


def _encode(columns: NDArray[np.uint8]) -> Chunk:
    return plain_solutions.encode(columns.T)


@dataclass(frozen=True)
class SolutionList:
    n: int
    total: int
    chunks: Chunks
    half: int | None = None
    """If given, the solutions from this index on are not stored: they mirror those before it, in reverse order."""

    def stream(self, start: int, stop: int) -> Iterator[Solutions]:
        """Solutions `start` to `stop - 1`, in contiguous arrays of bounded size. Both lie within the list."""
        half = self.total if self.half is None else self.half
        for first, chunk in self.chunks.between(start, min(stop, half)):
            yield self._decode(chunk)[max(0, start - first) : stop - first]
        for at in range(max(start, half), stop, MIRROR_RUN):
            yield self.n - 1 - self.read(2 * half - min(stop, at + MIRROR_RUN), 2 * half - at)[::-1]

    def read(self, start: int, stop: int) -> Solutions:
        return np.concatenate([np.empty((0, self.n), column_type(self.n - 1)), *self.stream(start, stop)])

    def pick(self, indexes: NDArray[np.int64]) -> Solutions:
        """The solutions at these indexes, in the order given."""
        return np.concatenate([self.read(0, 0), *(self.read(index, index + 1) for index in indexes.tolist())])

    def _decode(self, chunk: Chunk) -> Solutions:
        return plain_solutions.decode(chunk, self.n)
