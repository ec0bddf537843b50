"""A signature is the set of diagonals that some queens hold, as the bits of one number.

It has a field for each direction. A square `height` rows from the cut has bit `col + height` of the first field and bit
`n - 1 - col + height` of the second. The bottom half is drawn upside down, so that both halves are listed alike.
"""

import numpy as np
from numpy.typing import NDArray

from services.compiled import inlined
from services.queens.lanes import LANES, reverse_bits, splat_wide, store_wide

Numbers = NDArray[np.int64]

SPARE_BITS = 3  # always zero, so that a few bits extracted with them are already the offset of a vector
FIELD_BITS = 24
LARGEST_N = FIELD_BITS + 1

PADDING = 1
"""A spare bit. It marks the vector that follows a list of halves, so that loops need no last, partial step."""

NO_ROOM = -1
"""A kernel's answer when a list would outgrow its array."""


def square_signatures(n: int) -> Numbers:
    """By column and height. Diagonals that leave the board before the cut wrap round to bits that their side lacks."""
    cols, heights = np.arange(n)[:, np.newaxis], np.arange(n // 2)
    first, second = (cols + heights) % (n - 1), (n - 1 - cols + heights) % (n - 1)
    signatures: Numbers = (1 << first | 1 << FIELD_BITS + second) << SPARE_BITS
    return signatures


@inlined
def wrapped_bits(n: int, side: int) -> int:
    """Where the diagonals of the left (0) or right (1) quarter wrap round to."""
    return (1 << n // 2) - 1 << SPARE_BITS + (1 - side) * FIELD_BITS


@inlined
def facing_bit(bit: int, crossing: int) -> int:
    """The same diagonal as the other half numbers it, when `crossing` of each direction reach both halves."""
    return 2 * SPARE_BITS + FIELD_BITS + crossing - 1 - bit


@inlined
def facing(signature: int, crossing: int) -> int:
    """Of the diagonals that reach the other half, that half's signature."""
    field = (1 << crossing) - 1 << SPARE_BITS
    return int(reverse_bits(signature & (field | field << FIELD_BITS)) >> 63 - facing_bit(0, crossing))


@inlined
def pad(halves: Numbers, stop: int) -> int:
    """End a list, and return where the next may start."""
    store_wide(halves, stop, splat_wide(PADDING))
    return (stop + 2 * LANES - 1) & -LANES
