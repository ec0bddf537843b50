"""Defines chunks, the pieces in which a large result is stored.

A result is a sequence of entries, such as solutions or blocks of a board. A chunk holds a run of them as bytes.
"""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple, Protocol


class Codec(IntEnum):
    """Names the format of a chunk's bytes. A number is never reused."""

    PLAIN_SOLUTIONS = 1
    RANKED_SOLUTIONS = 2
    BOARD_BLOCK = 3
    PUZZLES = 4


class Chunk(NamedTuple):
    entries: int
    codec: int
    data: bytes


class Chunks(Protocol):
    """Reads one result's chunks, each with its first entry's index. A damaged or absent one raises DamagedResult."""

    def between(self, start: int, stop: int) -> Iterator[tuple[int, Chunk]]:
        """Yield the chunks that hold entries `start` to `stop - 1`, in order, fetched a few at a time."""

    def holding(self, indexes: Iterable[int]) -> Iterator[tuple[int, Chunk]]:
        """Yield the chunks that hold these ascending indexes, each chunk once."""
