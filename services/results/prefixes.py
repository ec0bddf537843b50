"""Finds the run of a sorted list whose entries begin with given numbers.

Each step fetches and decodes a chunk, so the search takes few: it guesses the place from the numbers themselves, as
one opens a dictionary near its end for a word that begins with w.
"""

from bisect import bisect_left
from collections.abc import Sequence

from services.results.solution_list import SolutionList

GUESSES = 6  # then it halves, so that an uneven list takes only so many more steps than a binary search
DIGITS = 10  # as many of an entry's numbers as a float can tell apart


def run_beginning_with(solutions: SolutionList, prefix: Sequence[int]) -> range:
    """Return the run's indexes. If no entry begins so, the run is empty and starts where one would stand."""
    if not prefix:
        return range(solutions.total)
    following = [*prefix[:-1], prefix[-1] + 1]
    return range(_count_before(solutions, list(prefix)), _count_before(solutions, following))


def _count_before(solutions: SolutionList, wanted: list[int]) -> int:
    """Count the entries whose beginnings come before `wanted`."""
    bound = solutions.shape.bound
    low, high = 0, solutions.total
    low_place, place, high_place = 0.0, _place(wanted, bound), 1.0
    unused, steps = list(solutions.decoded), 0
    while low < high:
        if unused:
            first, entries = unused.pop()
        else:
            can_guess = steps < GUESSES and low_place < high_place
            share = (place - low_place) / (high_place - low_place) if can_guess else 0.5
            first, entries = solutions.chunk_holding(min(low + int(share * (high - low)), high - 1))
            steps += 1
        before = bisect_left(entries, wanted, key=lambda entry: entry[: len(wanted)].tolist())
        if before > 0 and first + before > low:
            low, low_place = min(first + before, high), min(place, _place(entries[before - 1, :DIGITS].tolist(), bound))
        if before < len(entries) and first + before < high:
            high, high_place = first + before, max(place, _place(entries[before, :DIGITS].tolist(), bound))
    return low


def _place(numbers: Sequence[int], bound: int) -> float:
    """Read the numbers as the digits of a fraction: where they would stand, from 0 to 1, in a list of all entries."""
    return sum(number / bound**digit for digit, number in enumerate(numbers[:DIGITS], 1))
