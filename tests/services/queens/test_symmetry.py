from collections import Counter

import numpy as np
import pytest

from services.queens.symmetry import SYMMETRIES, classify
from tests import published
from tests.solution_lists import all_solutions, as_array, class_of, shuffled


def classes_of(solutions):
    representatives, symmetries, sizes = classify(solutions)
    return list(zip(representatives.tolist(), [SYMMETRIES[code] for code in symmetries], sizes.tolist(), strict=True))


@pytest.mark.parametrize("n", range(1, 9))
def test_every_solution_is_classed_as_turning_the_board_would(n):
    assert classes_of(as_array(all_solutions(n), n)) == [class_of(solution) for solution in all_solutions(n)]


@pytest.mark.parametrize("n", [3, 4, 256, 257])
def test_so_is_any_permutation(n):
    boards = shuffled(n, 30)
    assert classes_of(boards) == [class_of(board) for board in boards.tolist()]


@pytest.mark.parametrize("n", range(4, 10))
def test_the_classes_have_their_published_sizes(n):
    _, symmetries, sizes = classify(as_array(all_solutions(n), n))
    expected = {2: published.CLASSES_OF_2[n], 4: published.CLASSES_OF_4[n], 8: published.CLASSES_OF_8[n]}
    assert Counter(sizes[symmetries == 0].tolist()) == Counter(expected)


def test_a_huge_board_shares_its_representative_with_its_mirror_image():
    board = shuffled(1_000_000)
    representatives = classify(np.concatenate([board, board[:, ::-1]])).representatives
    assert np.array_equal(*representatives)


@pytest.mark.parametrize("col", [-1, 2])
def test_a_queen_off_the_board_is_an_error(col):
    with pytest.raises(ValueError, match="off the board"):
        classify(np.array([[0, col]]))
