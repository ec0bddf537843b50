"""Random numbers for kernels, the same for a seed on every CPU and with every NumPy. The generator is SplitMix64."""

from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import inlined

Rng = NDArray[np.uint64]


def seeded_rng(seed: int) -> Rng:
    return np.array([seed % 2**64], np.uint64)


def numbered_rng(seed: int, number: int) -> Rng:
    """Make one of a seed's independent generators, so that each piece of a job can be made without the others."""
    digest = blake2b(f"{seed} {number}".encode(), digest_size=8).digest()
    return seeded_rng(int.from_bytes(digest, "little"))


@inlined
def random_below(rng: Rng, bound: int) -> int:
    """Draw a number from 0 to `bound` - 1, where `bound` is below 2^32."""
    rng[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = rng[0]
    mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64((mixed >> np.uint64(32)) * np.uint64(bound) >> np.uint64(32))  # type: ignore[return-value]


@inlined
def fill_with_permutation(rng: Rng, numbers: NDArray[Any]) -> None:
    """Fill an array with 0 to `len(numbers)` - 1, in random order."""
    for number in range(len(numbers)):
        place = random_below(rng, number + 1)
        numbers[number] = numbers[place]
        numbers[place] = number
