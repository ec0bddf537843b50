"""The ways to split the columns between the halves, less those that are images of others."""

from collections.abc import Iterator
from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np

from services.queens.halves.signatures import Numbers, square_signatures


class Splits(NamedTuple):
    """Splits with the same open squares. Each is a top's column set, a bottom's, and its number of images."""

    top_squares: Numbers
    bottom_squares: Numbers
    rows: Numbers


def rank_count(n: int) -> int:
    """A flip takes any one column to the top, and a rank chooses the rest of the top's columns."""
    return comb(n // 2 * 2 - 1, n // 2 - 1)


def splits_of(n: int, ranks: Numbers) -> Iterator[Splits]:
    """Over all ranks, these hold every solution once when each is counted with its images."""
    choices = _choices(n // 2 * 2 - 1, n // 2 - 1, ranks)
    yield _centred(n, choices)
    for middle in range(1, n // 2 if n % 2 else 0):
        yield _off_centre(n, middle, choices)


def _centred(n: int, choices: Numbers) -> Splits:
    """An even board, or an odd one with a queen on its centre. The mirror pairs off the splits."""
    middle = n // 2 if n % 2 else None
    tops = (choices if middle is None else _skipping(choices, middle - 1)) << 1 | 1
    bottoms = _other_columns(n, middle, tops)
    images = _mirrored(n, np.where(tops >> n - 1, tops, bottoms))
    rows = np.stack([tops, bottoms, np.where(tops == images, 2, 4)], axis=1)
    return Splits(_open_squares(n, middle), _open_squares(n, middle), rows[tops <= images])


def _off_centre(n: int, middle: int, choices: Numbers) -> Splits:
    """Of eight images, one has the middle row's queen on the left, and the middle column's above and further out."""
    centre = n // 2
    tops = _skipping(_skipping(choices, middle), centre) | 1 << centre
    top_squares = _open_squares(n, middle).copy()
    top_squares[middle:, centre] = 0
    rows = np.stack([tops, _other_columns(n, middle, tops), np.full_like(tops, 8)], axis=1)
    return Splits(top_squares, _open_squares(n, middle), rows)


@cache
def _open_squares(n: int, middle: int | None) -> Numbers:
    """The signature of each square of a half within its quarter, or zero if the middle row's queen attacks it."""
    rows = n // 2
    squares = np.concatenate([square_signatures(n, rows // 2), square_signatures(n, rows - rows // 2)])
    if middle is not None:
        squares[abs(np.arange(n) - middle) == np.arange(rows, 0, -1)[:, np.newaxis]] = 0
    return squares


def _choices(size: int, chosen: int, ranks: Numbers) -> Numbers:
    """The numbers with `chosen` of `size` bits set, by their rank in ascending order."""
    choices, left = np.zeros_like(ranks), np.full_like(ranks, chosen)
    for bit in reversed(range(size)):
        lower = np.array([comb(bit, count) for count in range(chosen + 1)])[left]
        is_set = (ranks >= lower).astype(np.int64)
        choices, ranks, left = choices | is_set << bit, ranks - is_set * lower, left - is_set
    return choices


def _skipping(column_sets: Numbers, col: int) -> Numbers:
    return column_sets + (column_sets >> col << col)


def _other_columns(n: int, middle: int | None, column_sets: Numbers) -> Numbers:
    return (1 << n) - 1 - (0 if middle is None else 1 << middle) - column_sets


def _mirrored(n: int, column_sets: Numbers) -> Numbers:
    cols = np.arange(n)
    mirrored: Numbers = (column_sets[:, np.newaxis] >> cols & 1) @ (1 << cols[::-1])
    return mirrored
