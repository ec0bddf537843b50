"""Reads a stored list of puzzles by index."""

from collections.abc import Iterator
from dataclasses import dataclass

from services.core.errors import DamagedResult
from services.queens.puzzles.making import Puzzle
from services.results.codecs import puzzles
from services.storage.chunk import Chunks

CHUNK_PUZZLES = 256


@dataclass(frozen=True)
class PuzzleList:
    n: int
    total: int
    chunks: Chunks

    def stream(self, indexes: range) -> Iterator[list[Puzzle]]:
        """Yield a run that lies within the list, a chunk at a time."""
        for first, chunk in self.chunks.between(indexes.start, indexes.stop):
            try:
                decoded = puzzles.decode(chunk, self.n)
            except ValueError as error:
                detail = f'A stored chunk is damaged: {error}. Submit the job with "reuse": false.'
                raise DamagedResult(detail) from error
            yield decoded[max(0, indexes.start - first) : indexes.stop - first]
