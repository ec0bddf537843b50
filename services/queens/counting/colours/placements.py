"""Adds a row's queen to a whole list of one colour's placements, a vector at a time.

An array of placements has three equal planes, one for each word of layout.py, and a list is a span of each plane.

The new list is its own queue. It starts as each parent's first child, which is the one on its lowest free square. A
child remembers the row's untried squares, from its own upwards. So each child in turn can add its next sibling to the
end, by moving one queen. No lane is idle, and there is no branch.

    [ children that have added their siblings | children that have yet to | room ]
                                             done                        end
"""

import numpy as np

from services.kernels.compiled import inlined
from services.kernels.vectors.bits import popcount
from services.kernels.vectors.lanes import (
    LANES,
    Lanes,
    aligned,
    compress,
    load,
    nonzero,
    splat,
    store,
    where_less,
    without,
)
from services.queens.counting.colours.layout import (
    ANTIDIAGONAL_SHIFT,
    DIAGONAL_SHIFT,
    FIELD,
    INVERSION,
    KEY_BITS,
    OPEN,
    Words,
)
from services.queens.counting.colours.tallies import Bins, count_keys
from services.queens.search.boards import lowest_square

NO_ROOM = -1
"""A kernel's answer when a list might outgrow its array."""

AT_ONCE = 2048  # placements, so that their children stay in a near cache
MOST_CHILDREN = AT_ONCE * FIELD + 2 * LANES  # of so many, with room to pad them

# Added to each plane, or a power of two would put them all in the same sets of the cache. It is whole vectors.
STAGGER = 80

# A shorter queue of keys reads what has only just been written. A CPU that sees a loop do so makes all of that loop's
# loads wait for the stores before them, so the end of a queue has a loop of its own.
LONG_QUEUE = 4 * LANES

KEY_MASK = (1 << KEY_BITS) - 1
EVERY_LANE = (1 << LANES) - 1
EVERY_DIAGONAL = 0xFFFFFFFF  # a placement that holds them all has no free square

Placements = tuple[Lanes, Lanes, Lanes]
"""A vector of each word."""

Row = tuple[Lanes, Lanes, Lanes, Lanes]
"""An entry of the row table, in every lane."""


def new_placements(room: int) -> Words:
    return aligned(3 * (room + STAGGER), np.uint32)


def new_keys() -> Words:
    return aligned(MOST_CHILDREN, np.uint32)


@inlined
def put_empty(placements: Words, at: int, cols: int) -> None:
    """End the first list with a placement that has no queens yet, and this for its word of columns."""
    plane = len(placements) // 3
    placements[at] = cols
    placements[plane + at] = 0
    placements[2 * plane + at] = 0
    _pad(placements, at + 1)


@inlined
def extend(placements: Words, start: int, stop: int, entry: Words, new_start: int) -> int:
    """List every way to add a queen on the row of `entry`, from `new_start`. Return the end, or NO_ROOM."""
    row = _row(entry)
    plane = len(placements) // 3
    done = end = new_start
    while start < stop:
        if end + MOST_CHILDREN > plane:
            return NO_ROOM
        batch_stop = min(start + AT_ONCE, stop)
        while start < batch_stop:
            end = _add_first_children(placements, start, end, row)
            start += LANES
        while done + LANES <= end:
            end = _add_siblings(placements, done, end, row, EVERY_LANE)
            done += LANES
    while done < end:
        done, end = end, _add_siblings(placements, done, end, row, (1 << (end - done)) - 1)
    _pad(placements, end)
    return end


@inlined
def finish(
    colour: int, placements: Words, start: int, stop: int, entry: Words, keys: Words, bins: Bins, tally: Words
) -> int:
    """Add the last queen in every way to at most `AT_ONCE` placements, and return `count_keys` of all their keys.

    Diagonals no longer matter, so only the word of columns is queued, in `keys`, with its low half made a key as by
    `key_of`. Making keys takes the CPU's vector units and counting them its scalar ones, so one loop does both at once.
    """
    row = _row(entry)
    done = end = total = 0
    while start < stop:
        end = _add_first_keys(placements, start, keys, end, row)
        start += LANES
    while done + LONG_QUEUE <= end:
        end = _add_sibling_keys(keys, done, end, EVERY_LANE)
        total += count_keys(colour, keys, done, LANES, bins, tally)
        done += LANES
    counted = done
    while done < end:
        queued = min(LANES, end - done)
        end = _add_sibling_keys(keys, done, end, (1 << queued) - 1)
        done += queued
    return total + count_keys(colour, keys, counted, end - counted, bins, tally)


@inlined
def _add_first_children(placements: Words, at: int, end: int, row: Row) -> int:
    """Append the first child of each of a vector of parents, and return the new end."""
    (cols, diagonals, antidiagonals), free = _parents(placements, at, row)
    parents = cols | (free << splat(KEY_BITS)), diagonals, antidiagonals
    return _append(placements, end, _flipped(parents, lowest_square(free), row), nonzero(free))


@inlined
def _add_siblings(placements: Words, at: int, end: int, row: Row, queued_lanes: int) -> int:
    """Append the next sibling of each of a vector of children, and return the new end."""
    cols, diagonals, antidiagonals = _load(placements, at)
    cols, move, has_sibling = _next_move(cols)
    return _append(placements, end, _flipped((cols, diagonals, antidiagonals), move, row), has_sibling & queued_lanes)


@inlined
def _add_first_keys(placements: Words, at: int, keys: Words, end: int, row: Row) -> int:
    (cols, _, _), free = _parents(placements, at, row)
    key = (cols ^ lowest_square(free)) >> splat(1)
    return _append_columns(keys, end, key | (free << splat(KEY_BITS)), nonzero(free))


@inlined
def _add_sibling_keys(keys: Words, at: int, end: int, queued_lanes: int) -> int:
    words, move, has_sibling = _next_move(load(keys, at))
    return _append_columns(keys, end, words ^ (move >> splat(1)), has_sibling & queued_lanes)


@inlined
def _row(entry: Words) -> Row:
    return splat(entry[0]), splat(entry[1]), splat(entry[2]), splat(entry[3])


@inlined
def _parents(placements: Words, at: int, row: Row) -> tuple[Placements, Lanes]:
    """Return a vector of placements, less the untried squares of their last row, and their free squares in this one."""
    cols, diagonals, antidiagonals = _load(placements, at)
    attacked = (diagonals >> row[DIAGONAL_SHIFT]) | (antidiagonals >> row[ANTIDIAGONAL_SHIFT])
    free = without(row[OPEN], attacked | (cols ^ row[INVERSION]))
    return (cols & splat(KEY_MASK), diagonals, antidiagonals), free


@inlined
def _next_move(words: Lanes) -> tuple[Lanes, Lanes, int]:
    """Return the words less their lowest untried square, that square with the next, and the lanes that have a next."""
    one = splat(1 << KEY_BITS)
    later = words & (words - one)
    move = (words ^ (later & (later - one))) >> splat(KEY_BITS)
    return later, move, nonzero(where_less(splat(KEY_MASK), later))


@inlined
def _flipped(words: Placements, squares: Lanes, row: Row) -> Placements:
    """Put a queen on each of these squares that has none, and take her off each that has one."""
    cols, diagonals, antidiagonals = words
    return (
        cols ^ squares,
        diagonals ^ (squares << row[DIAGONAL_SHIFT]),
        antidiagonals ^ (squares << row[ANTIDIAGONAL_SHIFT]),
    )


@inlined
def _append(placements: Words, end: int, words: Placements, mask: int) -> int:
    """Write the lanes of `mask` from `end`, and return the new end. Each plane needs `LANES` spare elements."""
    plane = len(placements) // 3
    store(placements, plane + end, compress(words[1], mask))
    store(placements, 2 * plane + end, compress(words[2], mask))
    return _append_columns(placements, end, words[0], mask)


@inlined
def _append_columns(array: Words, end: int, cols: Lanes, mask: int) -> int:
    store(array, end, compress(cols, mask))
    return end + int(popcount(mask))


@inlined
def _load(placements: Words, at: int) -> Placements:
    plane = len(placements) // 3
    return load(placements, at), load(placements, plane + at), load(placements, 2 * plane + at)


@inlined
def _pad(placements: Words, stop: int) -> None:
    """End a list with placements that no queen can join, so that loops need no last, partial step."""
    store(placements, len(placements) // 3 + stop, splat(EVERY_DIAGONAL))
