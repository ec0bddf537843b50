"""Finds pandiagonal Latin squares with their first row in order, as exact covers by solutions of the torus.

Symbol s takes a solution whose top queen is in column s: its candidates. At n=13 each symbol has 348. A square is one
candidate for each symbol with no square in common, as n such solutions cover the board.

The search keeps a set of bits for each symbol: its candidates that meet none of those chosen. It always chooses for the
symbol with the fewest left, as Knuth's Algorithm X does, and so backtracks as soon as any symbol has none.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from services.core.checkpoint import Checkpoint, carry_on
from services.kernels.compiled import borrowing_kernel, inlined
from services.kernels.vectors.bits import lowest_bit_index, popcount
from services.queens.board import Board
from services.queens.torus.listing import solutions_in_order

Numbers = NDArray[np.int64]
Bits = NDArray[np.int64]
"""The last axis is a set of candidates, 64 to a word."""


class Candidates(NamedTuple):
    solutions: NDArray[np.uint8]
    """At `[symbol, candidate]`, the column of each row's queen."""
    disjoint: Bits
    """At `[symbol, candidate, other symbol]`, the other's candidates that share no square with this one."""


@cache
def candidates_of(n: int) -> Candidates:
    """List each symbol's candidates, and which of them are disjoint, for an n that is prime to 6.

    Shifting a solution sideways gives another, so all symbols have equally many.
    """
    solutions = np.concatenate(list(solutions_in_order(Board(n, torus=True), 0, 1, carry_on)))
    each = len(solutions) // n
    padded = -(-each // 64) * 64
    apart = np.zeros((len(solutions), n, padded), bool)
    apart[:, :, :each] = True
    for columns in solutions.T:
        apart[:, :, :each] &= columns[:, None, None] != columns.reshape(n, each)
    disjoint = np.packbits(apart, axis=-1, bitorder="little").view("<i8")
    return Candidates(solutions.reshape(n, each, n), disjoint.reshape(n, each, n, -1))


def covers_with(n: int, first: int, checkpoint: Checkpoint) -> Iterator[NDArray[np.uint8]]:
    """Yield each cover in which symbol 0 takes its candidate number `first`, as one solution for each symbol."""
    solutions, disjoint = candidates_of(n)
    left = np.zeros((n + 1, *disjoint.shape[2:]), np.int64)
    left[0, 1:] = -1
    left[0, 0, first // 64] = np.int64(1) << (first % 64)
    symbols, chosen = np.arange(n), np.empty(n, np.int64)
    depth = 0
    while True:
        checkpoint()
        depth = _next_cover(disjoint, left, symbols, chosen, depth)
        if depth < 0:
            return
        yield solutions[np.arange(n), chosen]


@borrowing_kernel
def _next_cover(disjoint: Bits, left: Bits, symbols: Numbers, chosen: Numbers, depth: int) -> int:
    """Search on until `chosen` holds a cover. Return the depth to resume at, or -1 if there is no other.

    `symbols[depth]` is the symbol to choose for at each depth, and those after it are still waiting.
    `left[depth]` holds the candidates that are left for them.
    """
    n = len(symbols)
    while depth >= 0:
        symbol = symbols[depth]
        candidate = _take_first(left[depth, symbol])
        if candidate < 0:
            depth -= 1
            continue
        chosen[symbol] = candidate
        if depth == n - 1:
            return depth
        scarcest = _narrow(left[depth], disjoint[symbol, candidate], left[depth + 1], symbols, depth + 1)
        if scarcest >= 0:
            depth += 1
            symbols[depth], symbols[scarcest] = symbols[scarcest], symbols[depth]
    return depth


@inlined
def _take_first(candidates: Bits) -> int:
    """Remove the first candidate of a set and return it, or return -1 if the set is empty."""
    for word in range(len(candidates)):
        bits = candidates[word]
        if bits:
            candidates[word] = bits & (bits - 1)
            first: int = 64 * word + lowest_bit_index(bits)
            return first
    return -1


@inlined
def _narrow(before: Bits, disjoint: Bits, after: Bits, symbols: Numbers, waiting: int) -> int:
    """Copy the disjoint candidates of `symbols[waiting:]` from `before` to `after`.

    Return the index of the symbol that has the fewest left, or -1 if one has none.
    """
    scarcest, fewest = -1, 1 << 62
    for place in range(waiting, len(symbols)):
        symbol, count = symbols[place], 0
        for word in range(before.shape[1]):
            bits = before[symbol, word] & disjoint[symbol, word]
            after[symbol, word] = bits
            count += popcount(bits)
        if count == 0:
            return -1
        if count < fewest:
            scarcest, fewest = place, count
    return scarcest
