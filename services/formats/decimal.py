"""Whole numbers as decimal digits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import inlined, kernel

Bytes = NDArray[np.uint8]
ZERO = ord("0")
TENS, UNITS = ZERO + np.array(np.divmod(range(100), 10), np.uint8)


def widest(numbers: NDArray[np.integer[Any]], base: int = 0) -> int:
    """Return the most digits that any of the numbers has, once `base` is added."""
    return len(str(int(numbers.max(initial=0)) + base))


def decimal(numbers: NDArray[np.integer[Any]]) -> NDArray[np.bytes_]:
    """Return an array of the same shape that holds the digits of each number. None may be negative."""
    width = widest(numbers)
    text = np.zeros(numbers.shape, f"S{width}")
    _put_each(numbers.astype(np.int64).ravel(), width, text.reshape(-1).view(np.uint8))
    return text


@kernel
def _put_each(numbers: NDArray[np.int64], width: int, text: Bytes) -> None:
    for at in range(len(numbers)):
        put_number(text, at * width, numbers[at])


@inlined
def put_number(text: Bytes, at: int, number: int) -> int:
    """Write the digits from `at` on, and return where they end. `number` is not negative, and `text` has room.

    The indexes are unsigned, so that Numba does not check them for counting from the end.
    """
    if number < 100:
        # Whether a column has one digit or two cannot be predicted, so the units overwrite a leading zero.
        last = at + (number >= 10)
        text[np.uintp(at)] = TENS[np.uintp(number)]
        text[np.uintp(last)] = UNITS[np.uintp(number)]
        return last + 1
    end = at + _digit_count(number)
    rest = np.uint64(number)
    for place in range(end - 1, at - 1, -1):
        text[np.uintp(place)] = np.uint64(ZERO) + (rest % np.uint64(10))
        rest //= np.uint64(10)
    return end


@inlined
def _digit_count(number: int) -> int:
    count = 1
    bound = np.uint64(10)
    while np.uint64(number) >= bound:
        count += 1
        bound *= np.uint64(10)
    return count
