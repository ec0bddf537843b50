"""The kernels that use vectors, on this process's target. `test_targets` runs this again on the others."""

import hashlib
import os
from fractions import Fraction

import numpy as np
import pytest
import zstandard

from services.core.checkpoint import carry_on
from services.kernels.vectors.lanes import LANES
from services.kernels.vectors.targets.chosen import TARGET
from services.queens.board import Board
from services.queens.counting.backtracking import count_solutions
from services.queens.counting.colours.count import count_units, unit_count
from services.queens.listing.selection import Selection
from services.results.codecs import ranked_solutions
from services.results.codecs.key_ranking import numbers_of_keys
from services.results.codecs.ranking import numbers_of
from tests.naive_queens import naive_solutions, part_solved
from tests.published import SOLUTIONS

SPARSE = Board(13, blocked=tuple((row, col) for row in range(5, 13) for col in range(13) if (row + 2 * col) % 4 == 0))

RELEASED_CONTENTS = [
    (Board(4), 2, "9f07a1d473ac7214"),
    (Board(9), 352, "b4bd065eec807f0b"),
    (Board(11), 2680, "10c4293942c82c8e"),
    (Board(12), 5000, "7c6c1fc56082c020"),
    (Board(13), 5000, "41eeb0086df2e087"),
    (Board(19), 500, "3a412640496739d1"),
    (part_solved(32, 15, seed=1), 160, "74bb449233a69011"),
]
"""For a board's first solutions, the start of the SHA-256 of what the first release put in their zstd frame."""


class Whole(Selection):
    is_halved = False


def first_solutions(board, count):
    columns = np.empty((board.n, 0), np.uint8)
    for piece in Whole(board).pieces(Fraction(0), Fraction(1), carry_on):
        columns = np.hstack([columns, piece])
        if columns.shape[1] >= count:
            break
    return columns[:, :count]


def test_the_target_is_the_one_asked_for():
    target = f"{TARGET.__name__.rpartition('.')[2]}-{32 * LANES}"
    assert target == os.environ.get("EXPECTED_TARGET", target)
    assert target in {"avx512-512", "avx2-256", "neon-256", "portable-256", "portable-512"}


@pytest.mark.parametrize("n", [1, 2, 5, 8, 13])
def test_the_search_and_the_join_count_what_is_published(n):
    board = Board(n)
    assert count_solutions(board) == count_units(board, range(unit_count(board))) == SOLUTIONS[n]


@pytest.mark.parametrize(("n", "count"), [(20, 5_524_178), (21, 12_466_344), (24, 172_147_522)])
def test_the_join_s_first_units_count_what_they_did_when_released(n, count):
    """Stored shards and parts rely on it. If this must change, so must the count kind's `plan_version`."""
    assert count_units(Board(n), range(3)) == count


@pytest.mark.parametrize("board", [Board(9), Board(11, fixed=((4, 2),)), part_solved(32, 9, seed=2)], ids=range(3))
def test_a_list_is_what_a_naive_search_finds(board):
    assert first_solutions(board, 10**6).T.tolist() == list(naive_solutions(board))


def test_a_list_is_right_where_most_seeds_have_no_solution():
    columns = first_solutions(Board(13), SOLUTIONS[13])
    is_allowed = np.all([columns[row] != col for row, col in SPARSE.blocked], axis=0)
    assert 0 < is_allowed.sum() == count_units(SPARSE, range(unit_count(SPARSE)))
    assert np.array_equal(first_solutions(SPARSE, 10**6), columns[:, is_allowed])


@pytest.mark.parametrize(("board", "count", "digest"), RELEASED_CONTENTS, ids=range(len(RELEASED_CONTENTS)))
def test_a_chunk_holds_what_the_first_release_stored_and_reads_back(board, count, digest):
    columns = first_solutions(board, count)
    chunk = ranked_solutions.encode(columns)
    assert hashlib.sha256(zstandard.decompress(chunk.data)).hexdigest().startswith(digest)
    assert np.array_equal(ranked_solutions.decode(chunk, board.n), columns.T)
    assert np.array_equal(ranked_solutions.decode(chunk, board.n, mirrored=True), board.n - 1 - columns.T[::-1])


@pytest.mark.parametrize(
    ("board", "start", "length"),
    [
        (Board(10), 0, 1),
        (Board(11), 0, 1),
        (Board(12), Fraction(1, 7), Fraction(2, 3)),
        (Board(13, blocked=((0, 3), (2, 5))), 0, 1),
        (SPARSE, 0, 1),
        (Board(18), Fraction(3, 7), Fraction(1, 10**5)),
        (Board(25), Fraction(4, 7), Fraction(1, 10**11)),
    ],
    ids=range(7),
)
def test_keys_give_the_numbers_that_columns_do(board, start, length):
    span = Fraction(start), Fraction(start + length), carry_on
    from_keys = [numbers_of_keys(run) for run in Whole(board).runs(*span)]
    from_columns = [numbers_of(piece) for piece in Whole(board).pieces(*span)]
    assert np.array_equal(np.hstack(from_keys), np.hstack(from_columns))
