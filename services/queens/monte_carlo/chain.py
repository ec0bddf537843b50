"""A random walk over the boards that hold a given number of queens, of which no two attack each other.

A board of n - h queens has h *holes*: h empty rows and h empty columns. A square is *free* if its row and its column
are empty and no queen is on its diagonals. The walk has two moves:

| Move | What it does |
|---|---|
| A slide | Moves a queen to an empty row, or to an empty column, unless she would be attacked there |
| A dip, which is rare | Removes a queen, then removes and adds queens at random until there are as many as before |

Every move is as likely as its reverse, so in the long run the walk is equally often on every board. Slides do nearly
all the work. A dip may empty the board, and so every board can be reached from every other.

The walk uses only integers, so a seed gives the same walk on every CPU. Indexes are cast to unsigned, which spares
Numba's test for a negative index.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import borrowing_kernel, inlined
from services.kernels.random_numbers import Rng, fill_with_permutation, random_below

ROWS, COLUMNS = 0, 1
DIAGONALS, ANTIDIAGONALS = 0, 1
FEWEST_SLIDES = 4
HOLES_PER_EXTRA_SLIDE = 16  # a step looks at one square for each hole, and its slides should take about as long


class Position(NamedTuple):
    """A board. It does not know how many queens it holds, so each function is told."""

    lines: NDArray[np.uint32]
    """All the rows, and all the columns. Queen `i` is on `lines[:, i]`, and the empty lines come after the queens'.

    Slides take queens and empty lines in the order of their places here. That is fair only while every order is
    equally likely, whatever the board, and each move keeps it so.
    """
    is_taken: NDArray[np.uint8]
    """1 for each diagonal, and each antidiagonal, that holds a queen."""


class Chain:
    """One walk, which begins on the empty board."""

    def __init__(self, n: int, rng: Rng) -> None:
        self.n, self.rng, self.queens = n, rng, 0
        self.position, self._chosen = _blank_position(n), _blank_position(n)
        _shuffle_lines(self.position, rng)

    def add_queen(self, steps: int) -> int:
        """Walk so many steps, and return the free squares that were seen. If there were any, add a queen.

        She is added to a board from along the way, chosen in proportion to its free squares. So if all boards were
        equally likely at the start, each board of one more queen is too, when weighted by what this returns.
        """
        found = _add_queen(self.position, self._chosen, self.rng, self.queens, steps)
        self.queens += found > 0
        return found

    def walk(self, most_steps: int, most_found: int) -> int:
        """Walk until so many free squares are seen, or the steps run out, and return how many were seen."""
        return _walk(self.position, self.rng, self.queens, most_steps, most_found)[1]

    def columns(self) -> NDArray[np.uint32]:
        """Return each row's column, with the empty rows paired with the empty columns."""
        columns = np.empty(self.n, np.uint32)
        columns[self.position.lines[ROWS]] = self.position.lines[COLUMNS]
        return columns


def _blank_position(n: int) -> Position:
    return Position(np.zeros((2, n), np.uint32), np.zeros((2, 2 * n), np.uint8))


@borrowing_kernel
def _shuffle_lines(position: Position, rng: Rng) -> None:
    fill_with_permutation(rng, position.lines[ROWS])
    fill_with_permutation(rng, position.lines[COLUMNS])


@borrowing_kernel
def _add_queen(position: Position, chosen: Position, rng: Rng, queens: int, steps: int) -> int:
    """Walk, choose one of the boards along the way, add a queen to it, and return the free squares that were seen.

    The choice is by reservoir sampling, which draws how many more free squares pass before the choice changes.
    """
    found, next_choice = 0, 1
    while steps:
        steps_taken, newly_found = _walk(position, rng, queens, steps, next_choice - found)
        steps -= steps_taken
        found += newly_found
        if found >= next_choice:
            _copy(position, chosen)
            next_choice = 1 + (found << 31) // (1 + random_below(rng, 1 << 31))
    if found:
        _copy(chosen, position)
        while not _try_to_add(position, rng, queens):
            pass
    return found


@borrowing_kernel
def _walk(position: Position, rng: Rng, queens: int, most_steps: int, most_found: int) -> tuple[int, int]:
    """Walk until the steps run out or enough free squares are seen, and return the numbers of both."""
    steps = found = 0
    while steps < most_steps and found < most_found:
        if queens:
            _slide(position, rng, queens, ROWS)
            _slide(position, rng, queens, COLUMNS)
            if _chooses_to_remove(position, rng, queens):
                _dip(position, rng, queens)
        found += _look_for_free_squares(position, rng, queens)
        steps += 1
    return steps, found


@inlined
def _look_for_free_squares(position: Position, rng: Rng, queens: int) -> int:
    """Pair each empty row with an empty column, and count the free squares: on average, one in `holes` of all."""
    n: int = position.lines.shape[1]
    holes = n - queens
    column_place = queens + random_below(rng, holes)
    attacked = 0
    for row_place in range(queens, n):
        attacked += _is_attacked(position, row_place, column_place)
        column_place = _next_place(column_place, queens, n)
    return holes - attacked


@inlined
def _slide(position: Position, rng: Rng, queens: int, axis: int) -> None:
    """Offer each of a few queens an empty row, or an empty column. Only the first pair needs random numbers."""
    n = position.lines.shape[1]
    holes = n - queens
    queen = random_below(rng, queens)
    empty = queens + random_below(rng, holes)
    for _ in range(FEWEST_SLIDES + holes // HOLES_PER_EXTRA_SLIDE):
        row_place = empty if axis == ROWS else queen
        column_place = empty if axis == COLUMNS else queen
        if not _is_attacked(position, row_place, column_place):
            _mark(position, queen, 0)
            _swap(position, axis, queen, empty)
            _mark(position, queen, 1)
        queen = _next_place(queen, 0, queens)
        empty = _next_place(empty, queens, n)


@inlined
def _dip(position: Position, rng: Rng, goal: int) -> None:
    """Remove a queen, and then remove and add queens at random until there are `goal` again."""
    queens, is_removing = goal, True
    while is_removing or queens < goal:
        if is_removing:
            _remove(position, rng, queens)
            queens -= 1
        elif _try_to_add(position, rng, queens):
            queens += 1
        is_removing = 0 < queens < goal and _chooses_to_remove(position, rng, queens)


@inlined
def _chooses_to_remove(position: Position, rng: Rng, queens: int) -> bool:
    """Say yes with the chance 2 / (n × holes). Small, crowded boards need dips most, as they allow few slides."""
    n = position.lines.shape[1]
    return random_below(rng, n * (n - queens)) < 2


@inlined
def _try_to_add(position: Position, rng: Rng, queens: int) -> bool:
    """Put a queen on a random empty row and a random empty column, if that square is free."""
    holes = position.lines.shape[1] - queens
    row_place = queens + random_below(rng, holes)
    column_place = queens + random_below(rng, holes)
    if _is_attacked(position, row_place, column_place):
        return False
    _swap(position, ROWS, queens, row_place)
    _swap(position, COLUMNS, queens, column_place)
    _mark(position, queens, 1)
    return True


@inlined
def _remove(position: Position, rng: Rng, queens: int) -> None:
    """Take a random queen away. Her lines go to random places among the empty ones, so that no order is favoured."""
    queen, last = random_below(rng, queens), queens - 1
    holes = position.lines.shape[1] - last
    _mark(position, queen, 0)
    for axis in ROWS, COLUMNS:
        _swap(position, axis, queen, last)
        _swap(position, axis, last, last + random_below(rng, holes))


@inlined
def _is_attacked(position: Position, row_place: int, column_place: int) -> int:
    """Return 1 if a queen is on either diagonal of the square where these lines cross, and otherwise 0."""
    diagonal, antidiagonal = _diagonals(position, row_place, column_place)
    is_attacked: int = position.is_taken[DIAGONALS, diagonal] | position.is_taken[ANTIDIAGONALS, antidiagonal]
    return is_attacked


@inlined
def _mark(position: Position, queen: int, is_taken: int) -> None:
    diagonal, antidiagonal = _diagonals(position, queen, queen)
    position.is_taken[DIAGONALS, diagonal] = is_taken
    position.is_taken[ANTIDIAGONALS, antidiagonal] = is_taken


@inlined
def _diagonals(position: Position, row_place: int, column_place: int) -> tuple[np.uint64, np.uint64]:
    n = position.lines.shape[1]
    row = position.lines[ROWS, np.uint64(row_place)]
    column = position.lines[COLUMNS, np.uint64(column_place)]
    return np.uint64(n + row - column), np.uint64(row + column)


@inlined
def _swap(position: Position, axis: int, first_place: int, second_place: int) -> None:
    lines, first, second = position.lines, np.uint64(first_place), np.uint64(second_place)
    lines[axis, first], lines[axis, second] = lines[axis, second], lines[axis, first]


@inlined
def _next_place(place: int, start: int, stop: int) -> int:
    return place + 1 if place + 1 < stop else start


@inlined
def _copy(source: Position, target: Position) -> None:
    _copy_array(source.lines, target.lines)
    _copy_array(source.is_taken, target.is_taken)


@inlined
def _copy_array(source: NDArray[Any], target: NDArray[Any]) -> None:
    for index in range(source.size):
        target.flat[index] = source.flat[index]
