"""Assigns each solution to a split of a dataset. A solution, its rotations and its mirror images share one split."""

from hashlib import sha256
from typing import Literal

from services.queens.completing.search import Numbers
from services.queens.symmetry import classify

Split = Literal["train", "validation", "test"]

TENTHS: tuple[Split, ...] = ("train",) * 8 + ("validation", "test")
SALT = b"split 356 "
"""The first that gives each split its share of the few classes of n=7, 8 and 9. A change would mix users' splits."""


def split_of(solution: Numbers) -> Split:
    """Hash the representative of the solution's symmetry class. The side of the board is at most 256."""
    representative = classify(solution.reshape(1, -1)).representatives[0]
    return TENTHS[int.from_bytes(sha256(SALT + representative.tobytes()).digest()[:8]) % len(TENTHS)]
