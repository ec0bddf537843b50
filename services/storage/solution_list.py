"""Reads a stored list of solutions by index."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from services.storage.chunk import Chunks
from services.storage.codecs import plain_solutions
from services.storage.codecs.plain_solutions import Solutions, column_type


@dataclass(frozen=True)
class SolutionList:
    n: int
    total: int
    chunks: Chunks

    def stream(self, start: int, stop: int) -> Iterator[Solutions]:
        """Solutions `start` to `stop - 1`, in contiguous arrays of bounded size. Both lie within the list."""
        for first, chunk in self.chunks.between(start, stop):
            yield plain_solutions.decode(chunk, self.n)[max(0, start - first) : stop - first]

    def read(self, start: int, stop: int) -> Solutions:
        return np.concatenate([np.empty((0, self.n), column_type(self.n - 1)), *self.stream(start, stop)])

    def pick(self, indexes: NDArray[np.int64]) -> Solutions:
        """The solutions at these indexes, in the order given."""
        return np.concatenate([self.read(0, 0), *(self.read(index, index + 1) for index in indexes.tolist())])
