"""Numbers the join's units of work, so that any one can be found without listing the others.

A change to the units or to their order changes what a stored shard means: raise the count kind's `plan_version`.
"""

from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate
from math import ceil, comb
from typing import NamedTuple

import numpy as np

from services.core.shuffling import coprime_stride
from services.queens.board import Board
from services.queens.counting.colours.choices import CODE, GRADE, LINES, Family, families_of
from services.queens.counting.colours.layout import FIELD, Numbers, open_grid, row_table
from services.queens.counting.colours.tallies import Bins, bin_count, bins_of

VARYING_ROWS = 7  # the choices in a group differ only in these last rows, and share the work on the rows before
LARGEST_GROUP = comb(VARYING_ROWS, VARYING_ROWS // 2)
ENOUGH_BINS = 512  # a unit takes several choices of even columns until it has so many, so that lists fill vectors
GOLDEN_SECTION = 0.381966


class Unit(NamedTuple):
    """The solutions whose four choices are among these."""

    even_rows: Numbers  # a group
    odd_rows: Numbers  # a group
    even_cols: Numbers  # one or a few, in order of grade. A choice's place here is its label
    odd_cols: Numbers  # all of the family's
    bins: Bins


class Series(NamedTuple):
    """The units of one group of even rows: each of `odd_groups` with `even_cols`, taken `labels` at a time."""

    even_rows: Numbers
    odd_groups: list[Numbers]
    even_cols: Numbers
    odd_cols: Numbers
    bins: Bins
    labels: int

    @property
    def unit_count(self) -> int:
        return len(self.odd_groups) * ceil(len(self.even_cols) / self.labels)

    def unit(self, number: int) -> Unit:
        col_group, odd_group = divmod(number, len(self.odd_groups))
        first = col_group * self.labels
        even_cols = self.even_cols[first : first + self.labels]
        return Unit(self.even_rows, self.odd_groups[odd_group], even_cols, self.odd_cols, self.bins)


class Units:
    """Between them, a board's units count each of its solutions that has queens of both colours, once.

    Neighbours in a series cost alike, so the numbers visit the units scattered, and any range is a fair sample.
    """

    def __init__(self, board: Board) -> None:
        grid = open_grid(board)
        self.row_table = row_table(grid)
        self.series = [series for family in families_of(grid, board.is_open) for series in _series(board.n, family)]
        lengths = (bin_count(board.n, each.bins, each.labels, len(each.odd_cols)) for each in self.series)
        self.most_bins = max(lengths, default=0)
        self.firsts = [0, *accumulate(series.unit_count for series in self.series)]
        self.stride = coprime_stride(len(self), at_least=int(len(self) * GOLDEN_SECTION))

    def __len__(self) -> int:
        return self.firsts[-1]

    def __getitem__(self, number: int) -> Unit:
        if not 0 <= number < len(self):
            raise IndexError(f"There is no unit {number} among {len(self)}.")
        position = (number * self.stride) % len(self)
        index = bisect_right(self.firsts, position) - 1
        return self.series[index].unit(position - self.firsts[index])


units_of = lru_cache(maxsize=16)(Units)


def _series(n: int, family: Family) -> list[Series]:
    """Make a series for each group of even rows, less the choices that outgrade them all and so count nothing."""
    spare_bits = FIELD - (n // 2)  # of a key, for its label
    labels = min(max(1, ENOUGH_BINS // len(family.odd_cols)), 1 << spare_bits, len(family.even_cols))
    bins = bins_of(n, labels, family.odd_cols[:, LINES])
    even_cols = family.even_cols[np.argsort(family.even_cols[:, GRADE], kind="stable")]
    col_grades = even_cols[:, GRADE].tolist()
    odd_groups = sorted(_groups(family.odd_rows), key=_lowest_grade)
    odd_grades = list(map(_lowest_grade, odd_groups))
    series = []
    for even_rows in _groups(family.even_rows):
        highest = int(even_rows[:, GRADE].max())
        groups = odd_groups[: bisect_right(odd_grades, highest)]
        cols = even_cols[: bisect_right(col_grades, highest)]
        series.append(Series(even_rows, groups, cols, family.odd_cols, bins, labels))
    return series


def _groups(choices: Numbers) -> list[Numbers]:
    beginnings = choices[:, CODE] >> VARYING_ROWS
    return np.split(choices, np.flatnonzero(np.diff(beginnings)) + 1)


def _lowest_grade(choices: Numbers) -> int:
    return int(choices[:, GRADE].min())
