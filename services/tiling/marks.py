"""A tiling before it is numbered.

A tile is a 2 × 2 box less one corner, its gap. No two tiles share a box, so a tiling is an array that marks the
top-left square of each tile's box with its gap.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from services.tiling.blocks import Pattern

Marks = NDArray[np.uint8]


class Gap(IntEnum):
    TOP_LEFT = 1
    TOP_RIGHT = 2
    BOTTOM_LEFT = 3
    BOTTOM_RIGHT = 4


CORNERS = {Gap.TOP_LEFT: (0, 0), Gap.TOP_RIGHT: (0, 1), Gap.BOTTOM_LEFT: (1, 0), Gap.BOTTOM_RIGHT: (1, 1)}
TILE_SQUARES = {gap: [CORNERS[corner] for corner in Gap if corner != gap] for gap in Gap}
TRANSPOSED_GAP = np.array([0, Gap.TOP_LEFT, Gap.BOTTOM_LEFT, Gap.TOP_RIGHT, Gap.BOTTOM_RIGHT], np.uint8)


def transposed(marks: Marks) -> Marks:
    return TRANSPOSED_GAP[marks.T]


def numbered(marks: Marks) -> Pattern:
    """Number the tiles in the reading order of their boxes."""
    boxes = np.flatnonzero(marks)
    gaps = marks.ravel()[boxes]
    numbers = np.arange(1, len(boxes) + 1, dtype=np.uint32)
    cells = np.zeros(marks.size, np.uint32)
    for corner, (down, across) in CORNERS.items():
        covers = gaps != corner.value
        cells[boxes[covers] + down * marks.shape[1] + across] = numbers[covers]
    return Pattern(cells.reshape(marks.shape))
