"""The walk, against a plain list of every partly filled board."""

from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pytest

from services.kernels.random_numbers import numbered_rng
from services.queens.monte_carlo.chain import Chain
from tests.uniformity import SUSPICIOUS, frequency_score


def naive_boards(n, queens):
    boards = [
        tuple(zip(rows, columns, strict=True))
        for rows in combinations(range(n), queens)
        for columns in permutations(range(n), queens)
    ]
    return [board for board in boards if all(abs(a - c) != abs(b - d) for (a, b), (c, d) in combinations(board, 2))]


def board_of(chain):
    return tuple(sorted(map(tuple, chain.position.lines.T[: chain.queens].tolist())))


@pytest.mark.parametrize(("n", "queens"), [(4, 3), (5, 2), (5, 3), (6, 5)])
def test_the_walk_is_equally_often_on_every_board(n, queens):
    chain, boards = Chain(n, numbered_rng(0, 0)), naive_boards(n, queens)
    while chain.queens < queens:
        chain.add_queen(steps=1)
    seen = []
    for _ in range(10_000):
        chain.walk(most_steps=200, most_found=10**9)
        seen.append(board_of(chain))
    assert set(seen) == set(boards)
    assert frequency_score(np.array(seen), len(boards)) < SUSPICIOUS


@pytest.mark.parametrize("steps", [1, 4])
def test_even_the_shortest_runs_give_every_board_the_weight_one(steps):
    """This is why an estimate has no bias, however poorly its walks have mixed."""
    n, queens, runs = 5, 4, 20_000
    weights, squares = Counter(), Counter()
    for number in range(runs):
        chain, weight = Chain(n, numbered_rng(steps, number)), 1.0
        for placed in range(queens):
            if weight:
                weight *= chain.add_queen(steps) * (n - placed) / (steps * (placed + 1))
        if weight:
            weights[board_of(chain)] += weight
            squares[board_of(chain)] += weight * weight
    assert weights.keys() == set(naive_boards(n, queens))
    errors = np.array([(weights[board] - runs) / np.sqrt(squares[board] - runs) for board in weights])
    assert abs(errors.mean()) < SUSPICIOUS / np.sqrt(len(errors))
    assert errors.std() < 1.3
