"""Counts light placements by key, and keeps those tallies until the dark placements are matched with them.

A key's place in a tally is its bin. Where a good share of all keys can occur, a key is its own bin. Elsewhere a table
numbers those that can, which costs a load for each key but keeps the tally short.

A unit has up to 1,225 tallies of 32-bit counts. Kept whole, they would fall out of the cache, and take as long to fetch
as to use. So each byte of the counts goes to a plane of its own, and only the planes that hold something are touched.
"""

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from services.kernels.compiled import inlined
from services.kernels.vectors.lanes import (
    LANES,
    load,
    load_bytes,
    load_short,
    load_word,
    nonzero,
    splat,
    store,
    store_bytes,
    whole_vectors,
)
from services.queens.counting.colours.layout import DARK, Numbers, Words, key_of

MOST_KEYS_FOR_EACH_USED = 5  # past that, a table pays

Bins = NDArray[np.uint16]
"""By key, its bin. It is empty where each key is its own bin."""

NO_PARTNER = 0
"""In a table, the bin of keys that leave the other colour a column on which it has no open square."""

Planes = NDArray[np.uint8]
"""By byte of a count, lowest first, then by tally and by bin."""


def bins_of(n: int, labels: int, odd_cols: Numbers) -> Bins:
    """Number the keys that are made of a label and one of these sets of odd columns, unless most keys are."""
    keys = key_of(n, np.arange(labels)[:, np.newaxis], odd_cols).ravel()
    key_count = key_of(n, labels, 0)
    if n % 2 == 0 and key_count <= MOST_KEYS_FOR_EACH_USED * len(keys):
        return np.empty(0, np.uint16)
    bins = np.full(key_count, NO_PARTNER, np.uint16)
    bins[keys] = 1 + np.arange(len(keys))
    if n % 2:  # the last even column has no odd one to share its bit, which a dark key therefore leaves set
        bins[keys | key_of(n, 0, 1 << (n // 2))] = bins[keys]
    return bins


@register_jitable  # type: ignore[untyped-decorator]
def bin_count(n: int, bins: Bins, labels: int, choices: int) -> int:
    """Return the length of a tally, for so many labels and choices of odd columns."""
    return int(whole_vectors(1 + labels * choices if len(bins) else key_of(n, labels, 0)))


@inlined
def bin_of(bins: Bins, key: int) -> int:
    return int(np.uint32(bins[key]) if len(bins) else np.uint32(key))


@inlined
def count_keys(colour: int, keys: Words, start: int, count: int, bins: Bins, tally: Words) -> int:
    """Add light keys to the tally, and return how many they are. For dark keys, return the sum of their tallies.

    Each key is the low half of a word of `keys`.
    """
    total = 0
    if len(bins):
        for at in range(count):
            total += _count(colour, tally, bins[load_short(keys, start + at)])
    else:
        for at in range(count):
            total += _count(colour, tally, load_short(keys, start + at))
    return total


@inlined
def _count(colour: int, tally: Words, place: int) -> int:
    if colour == DARK:
        return int(load_word(tally, place))
    tally[place] += 1
    return 1


def new_planes(tallies: int, bins: int) -> Planes:
    return np.empty((4, tallies, bins), np.uint8)


@inlined
def save_weighted(tally: Words, weights: Words, planes: Planes, number: int) -> int:
    """Save each count times its weight as tally `number`, and clear `tally`. Return how many planes that took."""
    plane = planes[0, number]
    any_bits = splat(0)
    for at in range(0, len(tally), LANES):
        counts = load(tally, at) * load(weights, at)
        any_bits = any_bits | counts
        store_bytes(plane, at, counts)
        store(tally, at, counts >> splat(8))
    used = 1
    while nonzero(any_bits >> splat(8)):
        plane = planes[used, number]
        for at in range(0, len(tally), LANES):
            store_bytes(plane, at, load(tally, at))
            store(tally, at, load(tally, at) >> splat(8))
        any_bits = any_bits >> splat(8)
        used += 1
    return used if nonzero(any_bits) else 0


@inlined
def restore(tally: Words, planes: Planes, number: int, used: int) -> None:
    """Read back tally `number`, which took `used` planes."""
    plane = planes[0, number]
    for at in range(0, len(tally), LANES):
        store(tally, at, load_bytes(plane, at))
    for byte in range(1, used):
        plane = planes[byte, number]
        for at in range(0, len(tally), LANES):
            store(tally, at, load(tally, at) | (load_bytes(plane, at) << splat(8 * byte)))
