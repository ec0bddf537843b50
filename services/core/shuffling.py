"""Shuffles a range of numbers without storing it, by stepping round it with a stride.

A stride that shares no factor with the total reaches every number once. With 10 numbers, a stride of 3 gives
0, 3, 6, 9, 2, 5, 8, 1, 4, 7.
"""

from itertools import count
from math import gcd


def coprime_stride(total: int, at_least: int) -> int:
    """Return the first stride from `at_least` on for which `number * stride % total` shuffles `range(total)`."""
    return next(stride for stride in count(at_least) if gcd(stride, total) == 1)
