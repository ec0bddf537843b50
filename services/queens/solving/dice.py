"""Random numbers for kernels, the same for a seed on every CPU and with every NumPy. The generator is SplitMix64."""

import numpy as np
from numpy.typing import NDArray

from services.compiled import inlined

Dice = NDArray[np.uint64]


def seeded_dice(seed: int) -> Dice:
    return np.array([seed % 2**64], np.uint64)


@inlined
def roll(dice: Dice, sides: int) -> int:
    """A number from 0 to `sides` - 1, where `sides` is below 2^32."""
    dice[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = dice[0]
    mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64((mixed >> np.uint64(32)) * np.uint64(sides) >> np.uint64(32))  # type: ignore[return-value]
