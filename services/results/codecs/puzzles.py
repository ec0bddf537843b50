"""Puzzles as records of one size: the effort, and a byte for each row's column, whose top bit marks a given queen."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from services.queens.puzzles.making import Puzzle
from services.storage.chunk import Chunk, Codec

GIVEN = 0x80


def encode(puzzles: Sequence[Puzzle]) -> Chunk:
    """Store puzzles of one size, which is at most 128, as a chunk."""
    solutions, is_given, efforts = (np.array(field) for field in zip(*puzzles, strict=True))
    records = np.empty(len(puzzles), _record(solutions.shape[1]))
    records["effort"] = efforts
    records["rows"] = solutions | (is_given * GIVEN)
    return Chunk(len(puzzles), Codec.PUZZLES, records.tobytes())


def decode(chunk: Chunk, n: int) -> list[Puzzle]:
    """Read a chunk's puzzles. Raises ValueError if the chunk is not of this format."""
    if chunk.codec != Codec.PUZZLES:
        raise ValueError(f"this release cannot read puzzles of codec {chunk.codec}")
    records = np.frombuffer(chunk.data, _record(n)).reshape(chunk.entries)
    is_given, solutions = np.divmod(records["rows"], GIVEN)
    if solutions.max() >= n:
        raise ValueError("a queen is off the board")
    return list(map(Puzzle, solutions.tolist(), is_given.astype(bool).tolist(), records["effort"].tolist()))


def record_bytes(n: int) -> int:
    return _record(n).itemsize


def _record(n: int) -> np.dtype[Any]:
    return np.dtype([("effort", "<u8"), ("rows", np.uint8, (n,))])
