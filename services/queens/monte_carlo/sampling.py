"""Draws solutions uniformly and independently, from a walk over the boards that lack one queen.

A step at which the last square is free is a *visit* to a solution. Every solution has n such boards, so in the long
run all are visited equally often. The first visit is not uniform, as it favours solutions that are easy to reach, and
nor is the first visit after a fixed number of steps. So the gap between samples is counted in visits.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from services.core.checkpoint import Checkpoint
from services.kernels.random_numbers import numbered_rng
from services.queens.board import Board
from services.queens.monte_carlo.chain import Chain
from services.queens.solving.verification import is_solution

CHAIN_SAMPLES = 100
"""Each chain gives so many of a list's samples, and then a new one begins."""
MEMORIES_IN_A_GAP = 20
STEPS_BETWEEN_CHECKPOINTS = 200_000


def memory_visits(n: int) -> int:
    """Return the visits within which the queens that two samples share, beyond chance, fall by a factor of e."""
    return 20 + n // 8


def gap_visits(n: int) -> int:
    """Return how many visits lie between one sample and the next."""
    return MEMORIES_IN_A_GAP * memory_visits(n)


def samples(n: int, seed: int, number: int, gap: int, checkpoint: Checkpoint) -> Iterator[NDArray[np.uint32]]:
    """Yield verified solutions, `gap` visits apart, from the chain with this number. The board must have some."""
    chain, board = Chain(n, numbered_rng(seed, number)), Board(n)
    while chain.queens < n - 1:
        checkpoint()
        chain.add_queen(steps=1)
    while True:
        visits = 0
        while visits < gap:
            checkpoint()
            visits += chain.walk(STEPS_BETWEEN_CHECKPOINTS, gap - visits)
        columns = chain.columns()
        if not is_solution(board, columns):
            raise RuntimeError("the chain gave a board that is not a solution")
        yield columns


def sampling_seconds(n: int, count: int) -> float:
    """Estimate the CPU time to draw so many samples."""
    chains = -(-count // CHAIN_SAMPLES)
    start_seconds = 100e-6 + (4e-6 * n) + (2.5e-9 * n * n)
    sample_seconds = 200e-6 + (1.1e-6 * n)
    return (chains * start_seconds) + (count * sample_seconds)
