"""Uniform samples that a seed reproduces in every release, so they rest on SHAKE-128 and on no library's generator."""

from hashlib import shake_128

import numpy as np
from numpy.typing import NDArray

Indexes = NDArray[np.int64]


def sample_indexes(total: int, size: int, seed: int) -> Indexes:
    """Draw `size` different indexes below `total`, or all of them if there are no more, in ascending order."""
    if 2 * size <= total:
        return np.sort(_first_distinct(total, size, seed))
    # Draws mostly repeat by the end of so large a sample, so draw the indexes to leave out.
    return np.delete(np.arange(total), _first_distinct(total, max(0, total - size), seed))


def _first_distinct(total: int, size: int, seed: int) -> Indexes:
    attempts = 2 * size
    while True:
        draws = _draws(total, attempts, seed)
        _, firsts = np.unique(draws, return_index=True)
        if len(firsts) >= size:
            return draws[np.sort(firsts)[:size]]
        attempts += size


def _draws(total: int, attempts: int, seed: int) -> Indexes:
    """Draw indexes, dropping those past the list, as wrapping would be biased. More attempts only add to the end."""
    words = np.frombuffer(shake_128(b"%d" % seed).digest(8 * attempts), "<i8")
    draws: Indexes = words & ((1 << (total - 1).bit_length()) - 1)
    return draws[draws < total]
