"""Turns a run of solutions into 16-bit codes, which are few if the run is sorted. `unranking` turns them back.

The board is cut into bands of rows. A solution has a number for each band, whose digits, lowest first, are each queen's
rank among the free squares of her row. Its parent is the solution less the bottom band. Neighbours often have the same
parent, so only each distinct parent has a code for the band above, and so on up. A code is a band's number, and below
it one bit that says whether the parent is new.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import borrowing_kernel, inlined
from services.kernels.vectors.bits import popcount
from services.kernels.vectors.lanes import (
    LANES,
    Lanes,
    Scalar,
    compress,
    lane_numbers,
    load_bytes,
    load_shorts,
    minimum,
    nonzero,
    permute,
    splat,
    store_bytes,
    store_shorts,
    where_zero,
    whole_vectors,
    without,
)
from services.queens.search.boards import empty_boards, free_squares, placed, ranks_of, whole_row, with_digit
from services.queens.search.frontier import Bytes, Sizes

Numbers = NDArray[np.uint16]
"""Shape (bands, solutions), the bottom band first."""

BOTTOM_ROWS, BAND_ROWS = 7, 2  # 7! and 32 · 31 both fit 15 bits
LOW, HIGH = range(2)
EVERY_LANE = (1 << LANES) - 1


@cache
def band_edges(n: int) -> Sizes:
    """List the bands' edges from the bottom up. Band `i` is the rows from `edges[i + 1]` to `edges[i] - 1`."""
    return np.array([n, *range(n - BOTTOM_ROWS, 0, -BAND_ROWS), 0], np.int64)


def numbers_of(columns: Bytes) -> Numbers:
    """Work out each solution's number in each band. Raise ValueError for what is no solution.

    `columns` has shape (n, solutions), with at least one solution.
    """
    n, count = columns.shape
    edges = band_edges(n)
    if columns.max() < n:
        padded = _in_whole_vectors(columns, np.uint8)
        numbers = np.empty((len(edges) - 1, padded.shape[1]), np.uint16)
        if _rank(edges, padded, numbers):
            return numbers[:, :count]
    raise ValueError("the ranked codec holds only solutions of N-queens")


def codes_of(numbers: Numbers) -> tuple[Bytes, Sizes]:
    """Return the codes' low and high bytes, the bottom band's first, and how many codes each band has."""
    bands, count = numbers.shape
    codes = np.empty((2, bands * (count + LANES)), np.uint8)
    sizes = np.zeros(bands, np.int64)
    used = _code(_in_whole_vectors(numbers, np.uint16), count, codes, sizes)
    return codes[:, :used], sizes


def _in_whole_vectors(lines: NDArray[Any], dtype: type[Scalar]) -> NDArray[Scalar]:
    """Filled up with copies of the last solution, which add no code above the bottom band."""
    count = lines.shape[1]
    if count % LANES == 0:
        return np.require(lines, dtype, ["C", "W"])
    padded = np.empty((len(lines), whole_vectors(count)), dtype)
    padded[:, :count] = lines
    padded[:, count:] = lines[:, -1:]
    return padded


@borrowing_kernel
def _rank(edges: Sizes, columns: Bytes, numbers: Numbers) -> bool:
    """Take each vector of solutions from the top row down. Returns whether no queen was attacked."""
    n, width = columns.shape
    attacked = splat(0)
    for at in range(0, width, LANES):
        boards = empty_boards()
        for band in range(len(numbers) - 1, -1, -1):
            number, weight = splat(0), splat(1)
            for row in range(edges[band + 1], edges[band]):
                queens = splat(1) << load_bytes(columns, row * width + at)
                free = free_squares(boards, whole_row(n))
                attacked = attacked | without(queens, free)
                number, weight = with_digit(number, weight, free, ranks_of(queens, free))
                boards = placed(boards, queens, splat(1))
            store_shorts(numbers, band * width + at, number)
    return not nonzero(attacked)


@borrowing_kernel
def _code(numbers: Numbers, count: int, codes: Bytes, sizes: Sizes) -> int:
    """Write the codes, and return how many there are."""
    bands, width = numbers.shape
    room = codes.shape[1] // bands  # for each band, until the gaps are closed
    for at in range(0, width, LANES):
        # Not zero where the bands so far differ from those of the solution before, and for the very first solution.
        changes = where_zero(lane_numbers() + splat(at))
        for band in range(bands - 1, -1, -1):
            number = load_shorts(numbers, band * width + at)
            code = (number << splat(1)) | minimum(changes, splat(1))
            changes = changes | (number ^ _numbers_before(numbers, band, at))
            coded = nonzero(changes) if band else EVERY_LANE
            if coded:
                _store_codes(codes, band * room + sizes[band], compress(code, coded))
                sizes[band] += popcount(coded)
    sizes[0] = count
    return _close_gaps(codes, room, sizes)


@inlined
def _numbers_before(numbers: Numbers, band: int, at: int) -> Lanes:
    """Load the number of the solution before each. The first solution stands in for the one before it."""
    start = band * numbers.shape[1] + at
    if at:
        return load_shorts(numbers, start - 1)
    return permute(load_shorts(numbers, start), lane_numbers() - minimum(lane_numbers(), splat(1)))


@inlined
def _store_codes(codes: Bytes, at: int, code: Lanes) -> None:
    store_bytes(codes, LOW * codes.shape[1] + at, code)
    store_bytes(codes, HIGH * codes.shape[1] + at, code >> splat(8))


@inlined
def _close_gaps(codes: Bytes, room: int, sizes: Sizes) -> int:
    """Move the bands together, and return the end of the last.

    Every gap is a vector long, so no store reaches a code that has yet to move.
    """
    end = sizes[0]
    for band in range(1, len(sizes)):
        for plane in LOW * codes.shape[1], HIGH * codes.shape[1]:
            for at in range(0, sizes[band], LANES):
                store_bytes(codes, plane + end + at, load_bytes(codes, plane + band * room + at))
        end += sizes[band]
    return int(end)
