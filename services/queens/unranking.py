"""Turns the numbers of `ranks` back into solutions.

It goes down the board a row at a time. Each solution that owns the row works out its queen, and each that shares it
takes the queen of the nearest owner before it. A row is several short loops, which a CPU overlaps better than one long.
"""

import numpy as np

from services.compiled import inlined, kernel
from services.queens.frontier import Boards, Bytes, Words, free_squares, nth_square, placed
from services.queens.lanes import LANES, aligned, load, minimum, nonzero, popcount, shuffle, splat, store
from services.queens.more_lanes import (
    bit_counts,
    bit_indexes,
    load_bytes,
    quotients,
    scatter,
    store_bytes,
    times,
    where_zero,
    whole_vectors,
)
from services.queens.ranks import CODE_BYTES, LOW_BITS, SHARED_MASK, TAIL_ROWS, Ranked, owning, parts_of, whole_row

FIELDS = 7
COLUMNS, RIGHTS, LEFTS, SHARED, NUMBER, SQUARES, RANKS = range(0, FIELDS * LANES, LANES)
"""The state of a vector of solutions. SQUARES are the candidates for the row's queens, and then the queens."""

REPEAT = np.frombuffer((SHARED_MASK << LOW_BITS).to_bytes(CODE_BYTES, "little"), np.uint8)[:, None]
"""The code that repeats the solution before."""

_MASKS_UP_TO = [mask & (2 << lane) - 1 for mask in range(1 << LANES) for lane in range(LANES)]
SPREADINGS = np.array([max(0, mask.bit_count() - 1) for mask in _MASKS_UP_TO], np.uint32)
"""At `mask * LANES`, the order that undoes a packing."""
FILLINGS = np.array([max(0, mask.bit_length() - 1) for mask in _MASKS_UP_TO], np.uint32)
"""At `mask * LANES`, the order that gives each lane the nearest of `mask` at or before it, or else lane 0."""


def unrank(ranked: Ranked, n: int) -> Bytes:
    """Shape (n, solutions), the last one repeated to fill a vector. Raises ValueError unless all are solutions."""
    count = ranked.codes.shape[1]
    width = whole_vectors(count)
    codes, heads = np.empty((CODE_BYTES, width), np.uint8), np.zeros(len(ranked.heads) + LANES, np.uint8)
    codes[:, :count], codes[:, count:], heads[:-LANES] = ranked.codes, REPEAT, ranked.heads
    columns = np.empty((n, width), np.uint8)
    if not _unrank(codes, heads, aligned(FIELDS * width, np.uint32), columns):
        raise ValueError("its numbers spell no solutions")
    return columns


def as_rows(columns: Bytes, mirrored: bool) -> Bytes:
    """The transpose of what `unrank` gives, for n ≥ 4. If `mirrored`, the mirror images in reverse order."""
    rows = np.empty(columns.shape[::-1], np.uint8)
    _transpose(columns, mirrored, rows)
    return rows


@kernel
def _unrank(codes: Bytes, heads: Bytes, states: Words, columns: Bytes) -> bool:
    n, used, faults = len(columns), 0, 0
    _start(codes, states)
    for row in range(n):
        if row < n - TAIL_ROWS:
            used = _take_heads(heads, used, row, states)
        else:
            _take_digits(n, row, states)
            _choose_squares(n - 1 - row, states)
        faults |= _place_queens(row, states, columns)
    return used == len(heads) - LANES and not faults


@inlined
def _start(codes: Bytes, states: Words) -> None:
    width = codes.shape[1]
    for at in range(0, width, LANES):
        code = splat(0)
        for byte in range(CODE_BYTES):
            code = code | load_bytes(codes, byte * width + at) << splat(8 * byte)
        shared, number = parts_of(code)
        store(states, FIELDS * at + SHARED, shared)
        store(states, FIELDS * at + NUMBER, number)


@inlined
def _take_heads(heads: Bytes, used: int, row: int, states: Words) -> int:
    for at in range(0, len(states), FIELDS * LANES):
        own = nonzero(owning(load(states, at + SHARED), row))
        columns = shuffle(load_bytes(heads, min(used, len(heads) - LANES)), load(SPREADINGS, own * LANES))
        store(states, at + SQUARES, splat(1) << minimum(columns, splat(31)))
        used += popcount(own)
    return used


@inlined
def _take_digits(n: int, row: int, states: Words) -> None:
    for at in range(0, len(states), FIELDS * LANES):
        free = free_squares(_boards(states, at), whole_row(n)) & owning(load(states, at + SHARED), row)
        number, radix = load(states, at + NUMBER), bit_counts(free) - where_zero(free)
        rest = quotients(number, radix)
        store(states, at + NUMBER, rest)
        store(states, at + SQUARES, free)
        store(states, at + RANKS, number - times(rest, radix))


@inlined
def _choose_squares(highest_rank: int, states: Words) -> None:
    for at in range(0, len(states), FIELDS * LANES):
        store(states, at + SQUARES, nth_square(load(states, at + SQUARES), load(states, at + RANKS), highest_rank))


@inlined
def _place_queens(row: int, states: Words, columns: Bytes) -> int:
    """Returns nonzero if a queen is missing, attacked or off the board."""
    n, width = columns.shape
    before = faults = splat(0)
    for first in range(0, width, LANES):
        at = FIELDS * first
        boards, owners = _boards(states, at), owning(load(states, at + SHARED), row)
        queens = shuffle(load(states, at + SQUARES) & owners, load(FILLINGS, nonzero(owners) * LANES))
        queens = queens | before & where_zero(queens)
        before = shuffle(queens, splat(LANES - 1))
        faults = faults | where_zero(queens & free_squares(boards, whole_row(n)))
        store_bytes(columns, row * width + first, bit_indexes(queens))
        taken, rights, lefts = placed(boards, queens, splat(1))
        store(states, at + COLUMNS, taken)
        store(states, at + RIGHTS, rights)
        store(states, at + LEFTS, lefts)
    return int(nonzero(faults))


@inlined
def _boards(states: Words, at: int) -> Boards:
    return load(states, at + COLUMNS), load(states, at + RIGHTS), load(states, at + LEFTS)


@kernel
def _transpose(columns: Bytes, mirrored: bool, rows: Bytes) -> None:
    """Four rows make a word. Where four does not divide n, the last word overlaps the one before."""
    n, width = columns.shape
    origin, stride = ((width - 1) * n, -n) if mirrored else (0, n)
    last_columns = splat((n - 1) * 0x01010101)
    for at in range(0, width, LANES):
        for wanted in range(0, n, 4):
            top, words = min(wanted, n - 4), splat(0)
            for byte in range(4):
                words = words | load_bytes(columns, (top + byte) * width + at) << splat(8 * byte)
            scatter(rows, origin + at * stride + top, stride, last_columns - words if mirrored else words)
