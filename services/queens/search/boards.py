"""A vector of partial boards, each as the next row to fill sees it. Column `c` is bit `c`.

A board is three sets of that row's squares, which the queens above attack along a column, a diagonal (row − col is
constant) or an antidiagonal (row + col is constant). With one queen on column 2, and column 0 drawn on the left:

    row 0   . . Q . .       columns     diagonals   antidiagonals
    row 1   . a c d .       {2}         {3}         {1}
    row 2   a . c . d       {2}         {4}         {0}

So for each row down, the diagonals shift up by one bit and the antidiagonals down by one.
"""

from services.kernels.compiled import inlined
from services.kernels.vectors.lanes import Lanes, nonzero, popcounts, splat, where_less, without

Boards = tuple[Lanes, Lanes, Lanes]
"""The columns, the diagonals and the antidiagonals."""

USUAL_RANKS = 3  # few rows offer more free squares, so a loop that passes this many at a time seldom repeats


@inlined
def empty_boards() -> Boards:
    return splat(0), splat(0), splat(0)


@inlined
def whole_row(n: int) -> Lanes:
    return splat((1 << n) - 1)


@inlined
def placed(boards: Boards, queens: Lanes, distance: Lanes) -> Boards:
    """Add these queens, and return the boards as the row `distance` further down sees them, which is below 32."""
    columns, diagonals, antidiagonals = boards
    return columns | queens, (diagonals | queens) << distance, (antidiagonals | queens) >> distance


@inlined
def free_squares(boards: Boards, open_squares: Lanes) -> Lanes:
    columns, diagonals, antidiagonals = boards
    untaken = without(open_squares, columns)  # a step of its own, which rows with the same open squares share
    return without(untaken, diagonals | antidiagonals)


@inlined
def lowest_square(squares: Lanes) -> Lanes:
    return squares & (splat(0) - squares)


@inlined
def ranks_of(queens: Lanes, free: Lanes) -> Lanes:
    """Count the free squares below each queen."""
    return popcounts(free & (queens - splat(1)))


@inlined
def with_digit(number: Lanes, weight: Lanes, free: Lanes, ranks: Lanes) -> tuple[Lanes, Lanes]:
    """Add a row's ranks to a number as its next digit. Return the number, and the weight of the digit after that."""
    return number + (weight * ranks), weight * popcounts(free)


@inlined
def square_of_rank(squares: Lanes, ranks: Lanes) -> Lanes:
    """Pick the square that has `rank` others below it in each lane, or none. Its time grows with the highest rank."""
    while True:
        for passed in range(USUAL_RANKS):
            minus_one_to_pass = where_less(splat(passed), ranks)
            squares = squares & (squares + minus_one_to_pass)  # x & (x - 1) clears the lowest bit
        if not nonzero(where_less(splat(USUAL_RANKS), ranks)):
            return lowest_square(squares)
        ranks = ranks - splat(USUAL_RANKS)
