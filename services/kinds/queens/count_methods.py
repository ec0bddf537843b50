"""The ways to count a board's solutions. They share no search, so each confirms the others."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from fractions import Fraction
from typing import Literal

from services.core.checkpoint import Checkpoint
from services.core.limits import Limits
from services.kinds.kind import Estimate
from services.queens.board import Board
from services.queens.completing.count import count_completions, estimate_completions
from services.queens.counting import backtracking, dynamic
from services.queens.counting.colours.cost import join_seconds
from services.queens.counting.colours.count import LARGEST_N, count_units, unit_count
from services.queens.search.estimates import estimate_board
from services.queens.torus import counting as torus
from services.queens.torus.estimates import estimate_torus

Method = Literal["join", "symmetry", "backtracking", "dynamic"]
Choice = Literal["auto", Method]

LANE_BITS = 32


class CountingMethod(ABC):
    """It cuts a count into units, the same on every machine."""

    has_parts = True
    """Whether it has more than one unit to share among parts."""

    def obstacle(self, board: Board) -> str | None:
        """Say in a sentence why the method cannot count this board, if it cannot."""
        return None

    def enforce(self, board: Board, limits: Limits) -> None:
        """Raise InvalidRequest past a limit of the method's own. `auto` never chooses a method that has one."""
        return

    @abstractmethod
    def seconds(self, board: Board) -> float:
        """CPU time for the whole board."""

    def estimate(self, board: Board) -> Estimate:
        """Estimate the count of the whole board."""
        effort = estimate_board(board)
        solutions = None if effort.has_died_out else effort.solutions
        return Estimate(self.seconds(board) + effort.unseen_seconds, solutions)

    @abstractmethod
    def units(self, board: Board) -> int: ...

    @abstractmethod
    def count(self, board: Board, units: range, checkpoint: Checkpoint) -> int: ...

    def count_scattered(self, board: Board, positions: range, checkpoint: Checkpoint) -> int:
        """Count as `count` does, with the units in an order in which any range is a fair sample of the whole."""
        return self.count(board, positions, checkpoint)

    def totals(self, board: Board, units: range, checkpoint: Checkpoint) -> dict[str, int]:
        """Count one shard of a whole board. Return `count`, and anything else that the method can add up."""
        return {"count": self.count(board, units, checkpoint)}

    def check(self, totals: Mapping[str, int]) -> None:
        """Raise ValueError if the sums of every shard's `totals` break an identity."""
        return


class Join(CountingMethod):
    def obstacle(self, board: Board) -> str | None:
        return f"The join counts boards up to n={LARGEST_N}." if board.n > LARGEST_N else None

    def seconds(self, board: Board) -> float:
        return join_seconds(board)

    def units(self, board: Board) -> int:
        return unit_count(board)

    def count(self, board: Board, units: range, checkpoint: Checkpoint) -> int:
        return count_units(board, units, checkpoint)


class Backtracking(CountingMethod):
    SETUP_SECONDS = 6e-4
    STRATA = 32
    """A scattered range takes the same stretch from each of so many equal runs of the tree."""

    def seconds(self, board: Board) -> float:
        return self.SETUP_SECONDS + estimate_board(board).seconds

    def units(self, board: Board) -> int:
        return backtracking.UNITS // self.STRATA

    def count(self, board: Board, units: range, checkpoint: Checkpoint) -> int:
        run = range(units.start * self.STRATA, units.stop * self.STRATA)
        return self._count_run(board, run, checkpoint)

    def count_scattered(self, board: Board, positions: range, checkpoint: Checkpoint) -> int:
        firsts = range(0, backtracking.UNITS, self.units(board))
        runs = (range(first + positions.start, first + positions.stop) for first in firsts)
        return sum(self._count_run(board, run, checkpoint) for run in runs)

    def _count_run(self, board: Board, run: range, checkpoint: Checkpoint) -> int:
        return backtracking.count_solutions(board, run, checkpoint)


class FreeRowBacktracking(Backtracking):
    """For a board whose rows do not fit a vector's lane. It searches the free rows and columns alone."""

    def seconds(self, board: Board) -> float:
        return self.estimate(board).cpu_seconds

    def estimate(self, board: Board) -> Estimate:
        seconds, solutions = estimate_completions(board)
        return Estimate(self.SETUP_SECONDS + seconds, solutions)

    def _count_run(self, board: Board, run: range, checkpoint: Checkpoint) -> int:
        checkpoint()  # setting up a large board takes a while, even for a run that holds no search
        start, stop = Fraction(run.start, backtracking.UNITS), Fraction(run.stop, backtracking.UNITS)
        return count_completions(board, start, stop, checkpoint)


class Dynamic(CountingMethod):
    """The count is one unit, as boards that were counted apart could not merge."""

    has_parts = False

    def obstacle(self, board: Board) -> str | None:
        return f"The dynamic count takes boards up to n={LANE_BITS}." if board.n > LANE_BITS else None

    def enforce(self, board: Board, limits: Limits) -> None:
        what = "For a dynamic count, the estimated memory in bytes"
        limits.enforce("max_dynamic_bytes", dynamic.dynamic_bytes(board), what, "/n")

    def seconds(self, board: Board) -> float:
        return dynamic.dynamic_seconds(board)

    def units(self, board: Board) -> int:
        return 1

    def count(self, board: Board, units: range, checkpoint: Checkpoint) -> int:
        return dynamic.count_solutions(board, checkpoint)


class TorusMethod(CountingMethod):
    def estimate(self, board: Board) -> Estimate:
        return Estimate(self.seconds(board), estimate_torus(board).solutions)


class TorusBacktracking(TorusMethod):
    def seconds(self, board: Board) -> float:
        return Backtracking.SETUP_SECONDS + estimate_torus(board).seconds

    def units(self, board: Board) -> int:
        return torus.search_units(board)

    def count(self, board: Board, units: range, checkpoint: Checkpoint) -> int:
        return torus.count_by_search(board, units, checkpoint)


class TorusSymmetry(TorusMethod):
    def obstacle(self, board: Board) -> str | None:
        if torus.has_shapes(board):
            return None
        return "The count by symmetry needs an open torus whose n is 5 or more, and no multiple of 2 or 3."

    def seconds(self, board: Board) -> float:
        return torus.shape_seconds(board.n)

    def units(self, board: Board) -> int:
        return torus.shape_units(board.n)

    def count(self, board: Board, units: range, checkpoint: Checkpoint) -> int:
        return torus.count_by_shapes(board.n, units, checkpoint)["count"]

    def totals(self, board: Board, units: range, checkpoint: Checkpoint) -> dict[str, int]:
        return dict(torus.count_by_shapes(board.n, units, checkpoint))

    def check(self, totals: Mapping[str, int]) -> None:
        torus.check_totals(totals)


Methods = dict[Method, CountingMethod]

FLAT_METHODS: Methods = {"join": Join(), "backtracking": Backtracking(), "dynamic": Dynamic()}
LARGE_BOARD_METHODS: Methods = FLAT_METHODS | {"backtracking": FreeRowBacktracking()}
TORUS_METHODS: Methods = {"symmetry": TorusSymmetry(), "backtracking": TorusBacktracking()}


def methods_for(board: Board) -> Methods:
    if board.torus:
        return TORUS_METHODS
    return FLAT_METHODS if board.n <= LANE_BITS else LARGE_BOARD_METHODS
