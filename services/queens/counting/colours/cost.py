"""Estimates the time that the join takes, for budgets, for sizing shards and for choosing a method.

It is Knuth's estimator on a sample of units: one placement stands for a whole list, and takes a random free square.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from services.kernels.compiled import inlined, kernel
from services.kernels.random_numbers import Rng, random_below, seeded_rng
from services.kernels.vectors.bits import lowest_bit_index, popcount
from services.kernels.vectors.lanes import LANES
from services.queens.board import Board
from services.queens.counting.colours.choices import LINES
from services.queens.counting.colours.join import Fields, dark_rows, light_rows, row_weight
from services.queens.counting.colours.layout import (
    ANTIDIAGONAL_SHIFT,
    DARK,
    DIAGONAL_SHIFT,
    INVERSION,
    LIGHT,
    OPEN,
    Words,
)
from services.queens.counting.colours.units import Unit, units_of

SAMPLED_UNITS = 128
PROBES = 32  # of each unit
LIST_OVERHEAD = 30  # what starting a list costs, in placements
SHARING = 0.5  # each row that follows a list halves how often it must be made anew


class Costs(NamedTuple):
    """The seconds that each kind of step takes."""

    setup: float
    unit: float
    placement: float


# Fitted on a server CPU with AVX2. The cost of a placement with 16 lanes is scaled from that, and not measured.
THIS_CPU = Costs(setup=1e-3, unit=1e-4, placement=0.5e-9 if LANES == 16 else 0.66e-9)


@lru_cache(maxsize=1024)
def join_seconds(board: Board, costs: Costs = THIS_CPU) -> float:
    """Estimate a whole board's CPU time. The sample is seeded, so the same costs give the same on every CPU."""
    units, rng = units_of(board), seeded_rng(0)
    sample = range(min(len(units), SAMPLED_UNITS))
    work = sum(_estimate_work(board.n, units.row_table, tuple(units[number]), rng) for number in sample)
    mean_work = work / max(1, len(sample))
    return costs.setup + len(units) * (costs.unit + (costs.placement * mean_work))


@kernel
def _estimate_work(n: int, row_table: Words, unit_fields: Fields, rng: Rng) -> float:
    """Estimate the placements that a unit lists, with its overheads counted as placements too."""
    unit = Unit(*unit_fields)
    even_count, odd_count, labels = len(unit.even_rows), len(unit.odd_rows), len(unit.even_cols)
    work = 0.0
    for _ in range(PROBES):
        even, odd = random_below(rng, even_count), random_below(rng, odd_count)
        if not row_weight(unit, even, odd):
            continue
        light_cols = unit.even_cols[random_below(rng, labels), LINES]
        work += _probe(row_table[LIGHT], light_rows(unit, even, odd), light_cols, labels, odd_count, rng)
        work += _probe(row_table[DARK], dark_rows(n, unit, even, odd), light_cols, labels, even_count, rng)
    return work * even_count * odd_count / PROBES


@inlined
def _probe(row_table: Words, rows: int, cols: int, labels: int, sharers: int, rng: Rng) -> float:
    """Estimate the work on one colour's rows, whose earlier lists serve up to `sharers` choices of rows."""
    diagonals = antidiagonals = 0
    size, work = float(labels), 0.0
    while rows:
        entry = row_table[lowest_bit_index(rows)]
        rows &= rows - 1
        attacked = (diagonals >> entry[DIAGONAL_SHIFT]) | (antidiagonals >> entry[ANTIDIAGONAL_SHIFT])
        free = np.int64(entry[OPEN]) & ~(attacked | (cols ^ entry[INVERSION]))
        share = max(SHARING ** popcount(rows), 1 / sharers)
        work += share * (LIST_OVERHEAD + size * max(1, popcount(free)))
        size *= popcount(free)
        for _ in range(random_below(rng, popcount(free))):
            free &= free - 1
        queen = free & -free
        cols ^= queen
        diagonals |= queen << entry[DIAGONAL_SHIFT]
        antidiagonals |= queen << entry[ANTIDIAGONAL_SHIFT]
    return work
