"""Counts the tilings of a narrow board exactly, by carrying the number of ways to reach each profile along a sweep.

A count is a row of 48-bit digits in 64-bit words. A square at most triples a digit, since no more than three moves
lead to one profile, so the carries can wait for several squares.
"""

import numpy as np
from numpy.typing import NDArray

from services.core.checkpoint import Checkpoint, carry_on
from services.kernels.compiled import inlined, kernel
from services.tiling.board import Board
from services.tiling.profiles import Sweep

DIGIT_BITS = 48
SQUARES_BETWEEN_CARRIES = 8

Words = NDArray[np.int64]

MASK, BEFORE, AFTER = range(3)
"""The first fields of a `Move`, as a row of an array."""


def count_tilings(board: Board, checkpoint: Checkpoint = carry_on) -> int:
    if board.squares_to_cover % 3:
        return 0
    sweep = Sweep(board.upright())
    tally = Tally(sweep.bits)
    for square in range(sweep.squares):
        tally.advance(np.array(sweep.moves(square), np.int64))
        if square % SQUARES_BETWEEN_CARRIES == 0:
            tally.carry()
            checkpoint()
    return tally.total()


def count_seconds(board: Board) -> float:
    if board.squares_to_cover % 3:
        return 0
    squares = board.rows * board.cols
    profiles = 2.0 ** min(board.rows, board.cols)
    return squares * (18e-6 + profiles * (14e-9 + squares * 6e-12))


class Tally:
    """The profiles that the sweep has reached, each with its count. The arrays come in pairs: now, and next."""

    def __init__(self, bits: int) -> None:
        # Tiles cover squares in threes, so all profiles at a square have the same number of set bits, modulo 3.
        most = (2**bits // 3) + 1
        self.profiles, self.next_profiles = np.zeros((2, most), np.int64)
        self.counts, self.next_counts = np.zeros((2, most, 1), np.int64)
        self.positions = np.zeros(2**bits, np.int32)
        self.reached = 1  # the empty profile
        self.counts[0, 0] = 1

    def advance(self, moves: Words) -> None:
        profiles, counts = self.profiles, self.counts
        self.reached = _advance(
            moves, profiles[: self.reached], counts, self.next_profiles, self.next_counts, self.positions
        )
        self.profiles, self.next_profiles = self.next_profiles, profiles
        self.counts, self.next_counts = self.next_counts, counts

    def carry(self) -> None:
        largest_top_digit = _carry(self.counts[: self.reached])
        if largest_top_digit >= 1 << DIGIT_BITS:
            self.counts = np.pad(self.counts, ((0, 0), (0, 1)))
            self.next_counts = np.empty_like(self.counts)
            _carry(self.counts[: self.reached])

    def total(self) -> int:
        rows = self.counts[: self.reached].tolist()
        return sum(digit << (DIGIT_BITS * place) for digits in rows for place, digit in enumerate(digits))


@kernel
def _advance(
    moves: Words, profiles: Words, counts: Words, next_profiles: Words, next_counts: Words, positions: NDArray[np.int32]
) -> int:
    """Pass one square, and return how many profiles follow.

    `positions` has each profile's index in `next_profiles`. It is never cleared, so an index counts only if the
    profile is really there.
    """
    reached = 0
    for at, profile in enumerate(profiles):
        for move in range(len(moves)):
            if (profile & moves[move, MASK]) != moves[move, BEFORE]:
                continue
            following = profile - moves[move, BEFORE] + moves[move, AFTER]
            position = positions[following]
            if position < reached and next_profiles[position] == following:
                _add(counts, at, next_counts, position)
            else:
                positions[following] = reached
                next_profiles[reached] = following
                _copy(counts, at, next_counts, reached)
                reached += 1
    return reached


@inlined
def _add(counts: Words, at: int, next_counts: Words, position: int) -> None:
    for place in range(counts.shape[1]):
        next_counts[position, place] += counts[at, place]


@inlined
def _copy(counts: Words, at: int, next_counts: Words, position: int) -> None:
    for place in range(counts.shape[1]):
        next_counts[position, place] = counts[at, place]


@kernel
def _carry(counts: Words) -> int:
    """Carry into the top digits, and return the largest of them."""
    top = counts.shape[1] - 1
    largest = 0
    for at in range(len(counts)):
        for place in range(top):
            counts[at, place + 1] += counts[at, place] >> DIGIT_BITS
            counts[at, place] &= (1 << DIGIT_BITS) - 1
        largest = max(largest, counts[at, top])
    return largest
