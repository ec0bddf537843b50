"""Builds many lines of text at once.

Pieces are arrays of byte strings, padded with NULs to one width, so that joining them is a copy at a fixed stride.
The padding stays inside the joined strings until `unpadded` drops it all in one pass.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Padded = NDArray[np.bytes_]


def joined(*pieces: Padded | bytes) -> Padded:
    """Put the pieces side by side, element by element. Their shapes broadcast."""
    arrays = {str(place): np.asarray(piece) for place, piece in enumerate(pieces)}
    shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
    text = np.empty(shape, [(place, array.dtype) for place, array in arrays.items()])
    for place, array in arrays.items():
        text[place] = array
    return text.view(f"S{text.itemsize}")


def comma_separated(cells: Padded) -> Padded:
    """Merge the last axis into one string, with commas between its cells."""
    text: NDArray[Any] = joined(b",", cells).view(np.uint8)
    text[..., 0] = 0  # the first comma becomes padding
    return text.view(f"S{text.shape[-1]}")[..., 0]


def unpadded(text: Padded | bytes) -> bytes:
    return np.asarray(text).tobytes().translate(None, b"\0")
