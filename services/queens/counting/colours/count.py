"""Counts a board's solutions, any of its units at a time."""

from collections.abc import Iterable

import numpy as np

from services.core.checkpoint import Checkpoint, carry_on
from services.kernels.vectors.lanes import aligned
from services.queens.board import Board
from services.queens.counting.colours.join import Space, match_dark, tally_light
from services.queens.counting.colours.placements import MOST_CHILDREN, new_keys, new_placements
from services.queens.counting.colours.tallies import new_planes
from services.queens.counting.colours.units import LARGEST_GROUP, Unit, Units, units_of

LARGEST_N = 28
FIRST_ROOM = 2 * MOST_CHILDREN


def unit_count(board: Board) -> int:
    """Return the number of a board's units, which is at least one, and the same on every machine."""
    return max(1, len(units_of(board)))


def count_units(board: Board, units: Iterable[int], checkpoint: Checkpoint = carry_on) -> int:
    """Return the part of the count that belongs to `units`, which are numbers below `unit_count(board)`.

    The board must be no torus, and no larger than LARGEST_N.
    """
    numbered = units_of(board)
    if not numbered:  # a lone queen is the only solution that leaves a colour empty
        return sum(board.n == 1 and not board.blocked for _ in units)
    counter = UnitCounter(board.n, numbered, FIRST_ROOM)
    return sum(counter.count(numbered[number], checkpoint) for number in units)


class UnitCounter:
    """Owns one thread's working space, and makes more room for placements whenever the kernel finds too little."""

    def __init__(self, n: int, units: Units, room: int) -> None:
        self.n, self.row_table, self.room = n, units.row_table, room
        bins = units.most_bins
        self.space = Space(
            placements=new_placements(room),
            stops=np.empty(n, np.int64),
            keys=new_keys(),
            tally=aligned(bins, np.uint32),
            col_weights=aligned(bins, np.uint32),
            planes=new_planes(LARGEST_GROUP**2, bins),
            planes_used=np.empty(LARGEST_GROUP**2, np.int64),
        )

    def count(self, unit: Unit, checkpoint: Checkpoint) -> int:
        total = 0
        steps = len(unit.even_rows) * len(unit.odd_rows)
        for run_steps in tally_light, match_dark:
            done = 0
            while done < steps:
                checkpoint()
                found, reached = run_steps(self.n, self.row_table, tuple(unit), tuple(self.space), done)
                if reached == done:
                    self.room *= 4
                    self.space = self.space._replace(placements=new_placements(self.room))
                total += found
                done = reached
        return total
