"""The numbers in the worked join of docs/algorithms/counting.md."""

from itertools import combinations

import numpy as np

from services.queens.board import Board
from services.queens.counting.colours.count import count_units, unit_count
from services.queens.counting.colours.layout import EVEN, FIELD, LIGHT, lines_of, open_grid, row_table


def count_with_light_rows(rows):
    wrong_colour = tuple((row, col) for row, col in np.ndindex(6, 6) if ((row + col) % 2 == 0) != (row in rows))
    board = Board(6, blocked=wrong_colour)
    return count_units(board, range(unit_count(board)))


def test_four_choices_of_light_rows_give_one_solution_each():
    counts = {rows: count_with_light_rows(rows) for size in range(7) for rows in combinations(range(6), size)}
    assert {rows: count for rows, count in counts.items() if count} == dict.fromkeys(
        [(2, 3), (1, 4), (0, 1, 4, 5), (0, 2, 3, 5)], 1
    )


def test_the_shifts_put_a_queen_on_the_bits_of_the_diagram():
    grid, words = open_grid(Board(6)), np.zeros(2, np.uint32)
    for row, col in (2, 4), (3, 1):
        place = lines_of(grid, row % 2).numbers.tolist().index(row)
        _, _, *shifts = row_table(grid)[LIGHT, place + (0 if col % 2 == EVEN else FIELD)]
        words |= (1 << (col // 2)) << np.array(shifts)
    assert words.tolist() == [0b001010, 0b001100]
