"""A model of the time that the join takes, for budgets and for sizing shards."""

from functools import cache
from math import factorial, prod

from services.queens.halves.splits import rank_count

# Between a recent and an older server CPU.
SHARD_SECONDS = 2e-4
SUBSET_SECONDS = 3e-8
HALF_SECONDS = 6e-9
PAIR_SECONDS = 2e-11
SIEVE_EXPONENT = 0.75


@cache
def join_seconds(n: int) -> float:
    """CPU time for the whole board."""
    if n == 1:
        return SHARD_SECONDS
    rows = n // 2
    halves = factorial(rows) * prod(_at_peace(n, distance) ** (rows - distance) for distance in range(1, rows))
    if n % 2 == 0:
        return SHARD_SECONDS + rank_count(n) / 2 * _split_seconds(rows, halves, halves)
    halves *= prod(_at_peace(n, distance) for distance in range(1, rows + 1))
    off_centre = sum(_split_seconds(rows, halves * middle / rows, halves) for middle in range(1, rows))
    return SHARD_SECONDS * rows + rank_count(n) * (off_centre + _split_seconds(rows, halves, halves) / 2)


def _at_peace(n: int, distance: int) -> float:
    """The chance that queens so many rows apart, on different columns, share no diagonal."""
    return 1 - 2 * (n - distance) / (n * (n - 1))


def _split_seconds(rows: int, tops: float, bottoms: float) -> float:
    return float(
        SUBSET_SECONDS * 2**rows + HALF_SECONDS * (tops + bottoms) + PAIR_SECONDS * tops * bottoms**SIEVE_EXPONENT
    )
