"""Cuts a list of solutions into chunks, and reads a stored one by index."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from services.core.errors import DamagedResult
from services.queens.board import Board
from services.results.codecs import plain_solutions, ranked_solutions
from services.results.codecs.plain_solutions import WHOLE, Solutions, column_type
from services.results.entries import EntryShape
from services.storage.chunk import Chunk, Chunks, Codec

Indexes = NDArray[np.int64]

ENCODERS: dict[Codec, Callable[[Solutions, EntryShape], Chunk]] = {
    Codec.PLAIN_SOLUTIONS: lambda columns, shape: plain_solutions.encode(columns.T, shape.bound),
    Codec.RANKED_SOLUTIONS: lambda columns, shape: ranked_solutions.encode(columns),
}
DECODERS: dict[int, Callable[[Chunk, EntryShape, bool, slice], Solutions]] = {
    Codec.PLAIN_SOLUTIONS: plain_solutions.decode,
    Codec.RANKED_SOLUTIONS: lambda chunk, shape, *options: ranked_solutions.decode(chunk, shape.length, *options),
}

CHUNK_SOLUTIONS = 16_000  # rows a power of two apart would all fall in one set of the CPU's cache
BACKWARD_RUN = 16 * CHUNK_SOLUTIONS  # fetched at once for the mirrored half, which reads its chunks last to first


def chunks_of(pieces: Iterable[Solutions], shape: EntryShape, codec: Codec) -> Iterator[Chunk]:
    """Encode pieces, which have an entry in each column, as chunks. Every chunk but the last is full.

    Raises ValueError for an entry that the codec could not give back unchanged.
    """
    return (ENCODERS[codec](columns, shape) for columns in in_chunk_sizes(pieces))


def in_chunk_sizes(pieces: Iterable[NDArray[Any]]) -> Iterator[NDArray[Any]]:
    """Yield the same columns in arrays of CHUNK_SOLUTIONS each, but for the last."""
    waiting: list[Solutions] = []
    room = CHUNK_SOLUTIONS
    for piece in pieces:
        while piece.shape[1] >= room:
            yield np.concatenate([*waiting, piece[:, :room]], axis=1)
            piece = piece[:, room:]
            waiting, room = [], CHUNK_SOLUTIONS
        waiting.append(piece)
        room -= piece.shape[1]
    if room < CHUNK_SOLUTIONS:
        yield np.concatenate(waiting, axis=1)


@dataclass(frozen=True)
class SolutionList:
    shape: EntryShape
    total: int
    chunks: Chunks
    half: int | None = None
    """If given, the solutions from this index on are not stored: they mirror those before it, in reverse order."""
    board: Board | None = None
    """The board that the entries solve, whose fixed queens and blocked squares their pictures show."""
    is_sorted: bool = True
    """Whether the entries are in lexicographic order, which a search by prefix needs."""
    decoded: list[tuple[int, Solutions]] = field(default_factory=list, compare=False, repr=False)
    """What `chunk_holding` has returned. The next stream is likely to begin in one of them, and then forgets them."""

    @classmethod
    def of_board(
        cls, board: Board, total: int, chunks: Chunks, half: int | None = None, is_sorted: bool = True
    ) -> Self:
        return cls(EntryShape.of_queens(board.n), total, chunks, half, board, is_sorted)

    @property
    def side(self) -> int:
        return self.shape.length

    def without_board(self) -> Self:
        """Return the list for a download to hold, as a board's blocked squares may take many megabytes."""
        return replace(self, board=None) if self.board and not self.board.is_open else self

    def stream(self, start: int, stop: int) -> Iterator[Solutions]:
        """Yield solutions `start` to `stop - 1`, in contiguous arrays of bounded size. Both lie within the list."""
        at_hand = [
            piece[start - first : stop - first] for first, piece in self.decoded if 0 <= start - first < len(piece)
        ]
        self.decoded.clear()
        if at_hand:
            start += len(at_hand[0])
            yield at_hand.pop()
        half = self._stored
        for first, chunk in self.chunks.between(start, min(stop, half)):
            yield self._decode(chunk, wanted=slice(max(0, start - first), stop - first))
        low, high = 2 * half - stop, 2 * half - max(start, half)  # the stored solutions that the rest mirror
        for first, chunk in self._backwards(low, high):
            yield self._decode(chunk, mirrored=True, wanted=slice(max(0, low - first), high - first))

    def read(self, start: int, stop: int) -> Solutions:
        return np.concatenate([self._room_for(0), *self.stream(start, stop)])

    def pick(self, indexes: Indexes) -> Solutions:
        """Return the solutions at these indexes, in the order given. Each chunk is decoded at most once."""
        mirrored = indexes >= self._stored
        places = np.where(mirrored, 2 * self._stored - 1 - indexes, indexes)
        order = np.argsort(places)
        places = places[order]
        picked = self._room_for(len(indexes))
        for first, chunk in self._covering(places):
            low, high = places.searchsorted((first, first + chunk.entries))
            if low < high:
                picked[order[low:high]] = self._decode(chunk)[places[low:high] - first]
        picked[mirrored] = self.shape.bound - 1 - picked[mirrored]
        return picked

    def chunk_holding(self, index: int) -> tuple[int, Solutions]:
        """Return all the solutions that are decoded along with this one, after the index of the first."""
        half = self._stored
        is_mirrored = index >= half
        place = (2 * half) - 1 - index if is_mirrored else index
        first, chunk = next(self.chunks.between(place, place + 1))
        if is_mirrored:
            first = (2 * half) - first - chunk.entries
        self.decoded.append((first, self._decode(chunk, is_mirrored)))
        return self.decoded[-1]

    @property
    def _stored(self) -> int:
        return self.total if self.half is None else self.half

    def _room_for(self, count: int) -> Solutions:
        return np.empty((count, self.shape.length), column_type(self.shape.bound - 1))

    def _backwards(self, start: int, stop: int) -> Iterator[tuple[int, Chunk]]:
        while start < stop:
            run = list(self.chunks.between(max(start, stop - BACKWARD_RUN), stop))
            yield from reversed(run)
            stop = run[0][0]

    def _covering(self, places: Indexes) -> Iterator[tuple[int, Chunk]]:
        """Fetch the chunks that hold these places. If many are wanted, fetching all beats a query for each."""
        if len(places) and places[-1] - places[0] < 4 * CHUNK_SOLUTIONS * len(places):
            return self.chunks.between(int(places[0]), int(places[-1]) + 1)
        return self.chunks.holding(places.tolist())

    def _decode(self, chunk: Chunk, mirrored: bool = False, wanted: slice = WHOLE) -> Solutions:
        if chunk.codec not in DECODERS:
            raise DamagedResult(f"A chunk of this list has codec {chunk.codec}, which this release cannot read.")
        try:
            return DECODERS[chunk.codec](chunk, self.shape, mirrored, wanted)
        except ValueError as error:
            raise DamagedResult(f'A stored chunk is damaged: {error}. Submit the job with "reuse": false.') from error
