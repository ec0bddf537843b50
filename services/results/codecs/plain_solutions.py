"""Solutions of any size, row after row, as little-endian numbers of the smallest unsigned type that fits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from services.results.entries import EntryShape
from services.storage.chunk import Chunk, Codec

Solutions = NDArray[np.unsignedinteger[Any]]
"""Shape (solutions, n): each queen's column, 0-based."""

WHOLE = slice(None)


def column_type(largest: int) -> np.dtype[Any]:
    return np.min_scalar_type(largest).newbyteorder("<")


def encode(solutions: Solutions, bound: int) -> Chunk:
    """Store the solutions as a chunk. Raises ValueError unless every number is from 0 to `bound` - 1."""
    if solutions.min() < 0 or solutions.max() >= bound:
        raise ValueError(f"an entry holds a number that is not from 0 to {bound - 1}")
    narrowed = solutions.astype(column_type(bound - 1), copy=False)
    return Chunk(len(solutions), Codec.PLAIN_SOLUTIONS, narrowed.tobytes())


def decode(chunk: Chunk, shape: EntryShape, mirrored: bool = False, wanted: slice = WHOLE) -> Solutions:
    """Decode all of the chunk, or only a `wanted` run of it. If `mirrored`, give the mirror images in reverse order.

    Raises ValueError if the bytes are not of this format.
    """
    largest = shape.bound - 1
    solutions = np.frombuffer(chunk.data, column_type(largest)).reshape(chunk.entries, shape.length)[wanted]
    if solutions.max(initial=0) > largest:
        raise ValueError("a number is off the board")
    return largest - solutions[::-1] if mirrored else solutions
