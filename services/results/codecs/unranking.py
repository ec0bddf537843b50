"""Turns the codes of `ranking` back into solutions, a band at a time from the top.

A level is the partial boards that one band's codes stand for: a line for each field, and a column for each board.
Its boards are made a strip at a time, in a level of that size, which stays in the CPU's first cache.
"""

import numpy as np

from services.kernels.compiled import borrowing_kernel, inlined
from services.kernels.vectors.bits import popcount
from services.kernels.vectors.lanes import (
    LANES,
    Lanes,
    aligned,
    bit_indexes,
    lane_numbers,
    load,
    load_bytes,
    nonzero,
    permute,
    popcounts,
    quotients,
    scatter,
    splat,
    store,
    where_zero,
    whole_vectors,
)
from services.queens.search.boards import Boards, free_squares, placed, square_of_rank, whole_row
from services.queens.search.frontier import Bytes, Sizes, Words
from services.results.codecs.ranking import HIGH, LOW, band_edges

STRIP = 256

COLUMNS, DIAGONALS, ANTIDIAGONALS, QUEENS = range(4)
"""A level's fields. From QUEENS on, each holds the queens' columns of four rows, a byte each, the top row's lowest."""

NUMBER, RANK = range(2)
"""A strip's digits: what is still unread of each code's number, and the digit last read."""


def unrank(codes: Bytes, n: int, count: int, wanted: range, mirrored: bool) -> Bytes:
    """Return the wanted solutions, a row for each, for n ≥ 4. If `mirrored`, return their mirror images in reverse.

    `codes` are the low and the high bytes of `count` solutions. Raises ValueError if they are not.
    """
    if not wanted:
        return np.empty((0, n), np.uint8)
    edges = band_edges(n)
    starts, sizes = np.zeros((2, len(edges) - 1), np.int64)
    padded = np.zeros((2, codes.shape[1] + LANES), np.uint8)
    padded[:, :-LANES] = codes
    most_parents = _find_bands(padded, count, wanted.start, wanted.stop, starts, sizes)
    if not most_parents:
        raise ValueError("its codes spell no solutions")

    fields = QUEENS + (n + 3) // 4
    levels = np.empty((2, fields, whole_vectors(most_parents) + 2 * LANES), np.uint32)
    levels[0, :, 0] = 0  # the empty board
    space = aligned((fields + 2) * STRIP, np.uint32).reshape(-1, STRIP)
    strip, digits = space[:fields], space[fields:]
    rows = np.empty((whole_vectors(len(wanted)), n), np.uint8)
    if not _unrank(edges, starts, sizes, padded, (levels[0], levels[1]), strip, digits, mirrored, rows):
        raise ValueError("its codes spell no solutions")
    return rows[-len(wanted) :] if mirrored else rows[: len(wanted)]


@borrowing_kernel
def _find_bands(codes: Bytes, count: int, first: int, stop: int, starts: Sizes, sizes: Sizes) -> int:
    """Fill in the start and the size of the run of codes, in each band, that solutions `first` to `stop - 1` need.

    A band has a code for each new parent in the band below it. Each run's first code is marked as having a new parent.
    Return the most parents that any run has, or 0 if the codes do not fit.
    """
    total = codes.shape[1] - LANES
    most_parents = band_start = 0
    for band in range(len(starts)):
        if band_start + count > total or not (codes[LOW, band_start] & 1):
            return 0
        starts[band], sizes[band] = band_start + first, stop - first
        low_bytes = codes[LOW, band_start : band_start + count]
        band_start += count
        first_parent = _new_parents(low_bytes[: first + 1]) - 1
        low_bytes[first] |= 1
        parents = _new_parents(low_bytes[first:stop])
        count = first_parent + parents + _new_parents(low_bytes[stop:])
        first, stop = first_parent, first_parent + parents
        most_parents = max(most_parents, parents)
    return most_parents if count == 1 and band_start == total else 0


@inlined
def _new_parents(low_bytes: Bytes) -> int:
    count = 0
    for at in range(len(low_bytes)):
        count += low_bytes[at] & 1
    return count


@borrowing_kernel
def _unrank(
    edges: Sizes,
    starts: Sizes,
    sizes: Sizes,
    codes: Bytes,
    levels: tuple[Words, Words],
    strip: Words,
    digits: Words,
    mirrored: bool,
    rows: Bytes,
) -> bool:
    """Fill `rows`, or return False if a row had no free square. The two levels take turns, from the empty board."""
    n = edges[0]
    parents, level = levels
    for band in range(len(edges) - 2, -1, -1):
        size = sizes[band]
        parents_used = 0
        for first in range(0, size, STRIP):
            count = min(STRIP, size - first)
            parents_used = _inherit(codes, starts[band] + first, count, parents, parents_used, strip, digits)
            for row in range(edges[band + 1], edges[band]):
                _read_digits(strip, digits, count, n)
                _place_queens(strip, digits, count, n, row)
            if band:
                _copy(strip, count, level, first)
            elif _are_full(strip, count, n):
                _write_rows(strip, count, mirrored, rows, first)
            else:
                return False
        parents, level = level, parents
    return True


@inlined
def _get(level: Words, field: int, at: int) -> Lanes:
    return load(level, field * level.shape[1] + at)


@inlined
def _set(level: Words, field: int, at: int, value: Lanes) -> None:
    store(level, field * level.shape[1] + at, value)


@inlined
def _boards(level: Words, at: int) -> Boards:
    return _get(level, COLUMNS, at), _get(level, DIAGONALS, at), _get(level, ANTIDIAGONALS, at)


@inlined
def _inherit(codes: Bytes, start: int, count: int, parents: Words, used: int, strip: Words, digits: Words) -> int:
    """Give each code its number and a copy of its parent. `used` counts the parents taken so far, and is returned."""
    later_lanes_up_to_own = (splat(2) << lane_numbers()) - splat(2)
    for at in range(0, count, LANES):
        low = load_bytes(codes, LOW * codes.shape[1] + start + at)
        high = load_bytes(codes, HIGH * codes.shape[1] + start + at)
        _set(digits, NUMBER, at, (high << splat(7)) | (low >> splat(1)))

        new_parents = nonzero(low & splat(1))
        first_parent = used - 1 + (new_parents & 1)
        offsets = popcounts(splat(new_parents) & later_lanes_up_to_own)
        for field in range(len(strip)):
            _set(strip, field, at, permute(_get(parents, field, first_parent), offsets))
        used += popcount(new_parents)
    return used


@inlined
def _read_digits(strip: Words, digits: Words, count: int, n: int) -> None:
    """Read each code's next rank in a loop of its own, as a CPU overlaps two short loops better than a long one."""
    for at in range(0, count, LANES):
        free = free_squares(_boards(strip, at), whole_row(n))
        radix = popcounts(free) - where_zero(free)  # at least one, even for a damaged code
        number = _get(digits, NUMBER, at)
        rest = quotients(number, radix)
        _set(digits, NUMBER, at, rest)
        _set(digits, RANK, at, number - (rest * radix))


@inlined
def _place_queens(strip: Words, digits: Words, count: int, n: int, row: int) -> None:
    field = QUEENS + row // 4
    shift = splat(8 * (row % 4))
    for at in range(0, count, LANES):
        boards = _boards(strip, at)
        queens = square_of_rank(free_squares(boards, whole_row(n)), _get(digits, RANK, at))
        _set(strip, field, at, _get(strip, field, at) | (bit_indexes(queens) << shift))
        columns, diagonals, antidiagonals = placed(boards, queens, splat(1))
        _set(strip, COLUMNS, at, columns)
        _set(strip, DIAGONALS, at, diagonals)
        _set(strip, ANTIDIAGONALS, at, antidiagonals)


@inlined
def _copy(strip: Words, count: int, level: Words, first: int) -> None:
    for field in range(len(strip)):
        for at in range(0, count, LANES):
            _set(level, field, first + at, _get(strip, field, at))


@inlined
def _are_full(strip: Words, count: int, n: int) -> bool:
    """Say whether every board has all its queens. A row with no free square got none, and left a column empty."""
    every_column = np.uint32((1 << n) - 1)
    always_taken = every_column
    for at in range(count):
        always_taken &= strip[COLUMNS, at]
    return bool(always_taken == every_column)


@inlined
def _write_rows(strip: Words, count: int, mirrored: bool, rows: Bytes, first: int) -> None:
    """Four columns at a time. The last four may overlap those before them."""
    n = rows.shape[1]
    origin = (len(rows) - 1) * n if mirrored else 0
    stride = -n if mirrored else n
    last_columns = splat((n - 1) * 0x01010101)
    for field_row in range(0, n, 4):
        row = min(field_row, n - 4)
        for at in range(0, count, LANES):
            columns = _four_columns(strip, row, at)
            if mirrored:
                columns = last_columns - columns
            scatter(rows, origin + (first + at) * stride + row, stride, columns)


@inlined
def _four_columns(strip: Words, row: int, at: int) -> Lanes:
    """Return the queens' columns in `row` and the next three rows, which may lie across two fields."""
    field = QUEENS + row // 4
    shift = 8 * (row % 4)
    if not shift:
        return _get(strip, field, at)
    return (_get(strip, field, at) >> splat(shift)) | (_get(strip, field + 1, at) << splat(32 - shift))
