"""A signature is the set of diagonals that some queens hold, as the bits of one number.

A square `height` rows above the last row of its part of the board has bit `col + height` of one field and bit
`n - 1 - col + height` of the other. So moving a part up is a shift, and queens attack when their signatures meet.
The bottom half is drawn upside down, with its last row at the cut too.
"""

import numpy as np
from numpy.typing import NDArray

from services.compiled import inlined
from services.queens.lanes import LANES, append_where_zero, load_wide, reverse_bits, splat_wide, store_wide

Numbers = NDArray[np.int64]

SPARE_BITS = 3  # always zero, so that a few bits extracted with them are already the offset of a vector
FIELD_BITS = 30
LARGEST_N = 25  # its quarters have six rows, whose 30 diagonals fill a field

PADDING = 1
"""A spare bit. It marks the vector that follows every list, so that loops need no last, partial step."""


def square_signatures(n: int, rows: int) -> Numbers:
    """By row and column, for a part of the board with so many rows."""
    cols, heights = np.arange(n), np.arange(rows)[::-1, np.newaxis]
    return (1 << cols | 1 << FIELD_BITS + n - 1 - cols) << heights + SPARE_BITS


@inlined
def first_diagonals(count: int) -> int:
    """The lowest bits of both fields."""
    field = (1 << count) - 1
    return (field | field << FIELD_BITS) << SPARE_BITS


@inlined
def facing_bit(bit: int, crossing: int) -> int:
    """The same diagonal as the other half numbers it, when `crossing` of each direction reach both halves."""
    return 2 * SPARE_BITS + FIELD_BITS + crossing - 1 - bit


@inlined
def facing(signature: int, crossing: int) -> int:
    return int(reverse_bits(signature) >> 63 - facing_bit(0, crossing))


@inlined
def pad(signatures: Numbers, stop: int) -> int:
    """End a list, and return where the next may start."""
    store_wide(signatures, stop, splat_wide(PADDING))
    return (stop + 2 * LANES - 1) & -LANES


@inlined
def append_joined(source: Numbers, start: int, stop: int, other: int, kept: int, target: Numbers, at: int) -> int:
    """Append the `kept` bits of the union of `other` with each signature that avoids it, and return the new end."""
    for read in range(start, stop, LANES):
        signatures = load_wide(source, read)
        joined = (signatures | splat_wide(other)) & splat_wide(kept)
        at = append_where_zero(target, at, joined, signatures & splat_wide(other | PADDING))
    return at
