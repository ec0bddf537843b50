"""Turns a sorted run of solutions into small numbers. `unranking` turns them back.

A solution shares its first rows with the one before it. Of its own rows, those in the head of the board keep their
columns. Those in the tail give their queen's rank among the row's free squares, as the digits of one number. That
number and the count of shared rows make the solution's code. Consecutive solutions sit in the lanes of a vector.
"""

from typing import NamedTuple

import numpy as np

from services.compiled import inlined, kernel
from services.queens.frontier import Bytes, free_squares, placed
from services.queens.lanes import LANES, PACKINGS, Lanes, load, nonzero, popcount, shuffle, splat
from services.queens.more_lanes import bit_counts, load_bytes, store_bytes, times, where_less, where_zero, whole_vectors

TAIL_ROWS = 10  # their number is below 10!, which a float holds exactly
CODE_BYTES = 4

# Few numbers pass 11 bits. So the shared rows go in the second byte of a code, and its last two are nearly always zero.
LOW_BITS, SHARED_BITS = 11, 5
LOW_MASK, SHARED_MASK = 2**LOW_BITS - 1, 2**SHARED_BITS - 1


class Ranked(NamedTuple):
    codes: Bytes
    """Shape (CODE_BYTES, solutions), the low byte first."""
    heads: Bytes
    """For each row of the head, the columns of the solutions that do not share it."""


def rank(columns: Bytes) -> Ranked:
    """`columns` has shape (n, solutions)."""
    n, count = columns.shape
    width = whole_vectors(count)
    padded = np.empty((n, 1 + width), np.uint8)  # before the first solution stands one that shares nothing with it
    padded[:, 0], padded[:, 1 : 1 + count], padded[:, 1 + count :] = n, columns, columns[:, -1:]
    codes, heads = np.empty((CODE_BYTES, width), np.uint8), np.empty(n * width, np.uint8)
    used = _rank(padded, np.empty(width, np.uint8), codes, heads)
    return Ranked(codes[:, :count], heads[:used])


@inlined
def owning(shared: Lanes, row: int) -> Lanes:
    """All ones for each solution that does not share this row."""
    return where_less(shared, splat(row + 1))


@inlined
def whole_row(n: int) -> Lanes:
    return splat((1 << n) - 1)


@inlined
def code_of(shared: Lanes, number: Lanes) -> Lanes:
    upper = (number >> splat(LOW_BITS)) << splat(SHARED_BITS) | shared
    return upper << splat(LOW_BITS) | number & splat(LOW_MASK)


@inlined
def parts_of(code: Lanes) -> tuple[Lanes, Lanes]:
    upper = code >> splat(LOW_BITS)
    return upper & splat(SHARED_MASK), (upper >> splat(SHARED_BITS)) << splat(LOW_BITS) | code & splat(LOW_MASK)


@kernel
def _rank(padded: Bytes, shared_rows: Bytes, codes: Bytes, heads: Bytes) -> int:
    width, used = len(shared_rows), 0
    for at in range(0, width, LANES):
        shared = _shared_rows(padded, at)
        store_bytes(shared_rows, at, shared)
        code = code_of(shared, _tail_number(padded, at, shared))
        for byte in range(CODE_BYTES):
            store_bytes(codes, byte * width + at, code >> splat(8 * byte))
    for row in range(len(padded) - TAIL_ROWS):
        for at in range(0, width, LANES):
            own = nonzero(owning(load_bytes(shared_rows, at), row))
            store_bytes(heads, used, shuffle(_columns(padded, row, at), load(PACKINGS, own * LANES)))
            used += popcount(own)
    return used


@inlined
def _columns(padded: Bytes, row: int, at: int) -> Lanes:
    return load_bytes(padded, row * padded.shape[1] + 1 + at)


@inlined
def _shared_rows(padded: Bytes, at: int) -> Lanes:
    shared = differences = splat(0)
    for row in range(len(padded) - 1):
        differences = differences | (_columns(padded, row, at) ^ _columns(padded, row, at - 1))
        shared = shared - where_zero(differences)
    return shared


@inlined
def _tail_number(padded: Bytes, at: int, shared: Lanes) -> Lanes:
    """A shared row counts as having one free square, and so adds no digit. The last row really has only one."""
    n, one = len(padded), splat(1)
    boards, number, weight = (splat(0), splat(0), splat(0)), splat(0), one
    for row in range(n - 1):
        queens = one << _columns(padded, row, at)
        if row >= n - TAIL_ROWS:
            free = (free_squares(boards, whole_row(n)) & owning(shared, row)) | queens
            number = number + times(weight, bit_counts(free & (queens - one)))
            weight = times(weight, bit_counts(free))
        boards = placed(boards, queens, one)
    return number
