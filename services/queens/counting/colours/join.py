"""Counts one unit: first tally its light placements, then match each dark placement with the tally.

A colour first fills its rows on even columns. Those columns are given, so the dead ends come early, while the lists
are short. Its other rows may take any odd columns, and a placement's key says which of them are light.

Both kernels take a step for each pair of the unit's even and odd rows. They go on from step `done` until a checkpoint
is due or a list lacks room, and return the solutions found and the steps now done.
"""

from typing import Any, NamedTuple

from services.kernels.compiled import borrowing_kernel, inlined
from services.kernels.vectors.bits import lowest_bit_index, popcount
from services.kernels.vectors.lanes import whole_vectors
from services.queens.counting.colours.choices import GRADE, IMAGES, LINES, precedence
from services.queens.counting.colours.layout import DARK, FIELD, LIGHT, Numbers, Words, key_of, label_shift
from services.queens.counting.colours.placements import AT_ONCE, NO_ROOM, extend, finish, put_empty
from services.queens.counting.colours.tallies import Planes, bin_count, bin_of, restore, save_weighted
from services.queens.counting.colours.units import Unit

PLACEMENTS_BETWEEN_CHECKPOINTS = 40_000_000

Fields = tuple[Any, ...]
"""A named tuple made plain, as Numba takes microseconds over each named one that Python passes it."""


class Space(NamedTuple):
    """One thread's working space."""

    placements: Words  # a stack of lists, each with one more queen than the one before
    stops: Numbers  # of those lists
    keys: Words  # of the placements last finished
    tally: Words  # by bin, the light placements on the rows in hand
    col_weights: Words  # by bin, for the even rows in hand
    planes: Planes  # the tally of each pair of rows, times the weights of its columns
    planes_used: Numbers  # by pair of rows; zero where there is nothing to match


@borrowing_kernel
def tally_light(n: int, row_table: Words, unit_fields: Fields, space_fields: Fields, done: int) -> tuple[int, int]:
    """Save a tally for each pair of rows. It finds no solutions yet."""
    unit, space = Unit(*unit_fields), Space(*space_fields)
    odd_count = len(unit.odd_rows)
    steps = len(unit.even_rows) * odd_count
    tally = space.tally[: bin_count(n, unit.bins, len(unit.even_cols), len(unit.odd_cols))]
    tally[:] = 0
    _start_lists(n, unit.even_cols, space)
    previous = work = 0
    for step in range(done, steps):
        if work > PLACEMENTS_BETWEEN_CHECKPOINTS:
            return 0, step
        even, odd = divmod(step, odd_count)
        if odd == 0 or step == done:
            _weigh_columns(n, unit, unit.even_rows[even, GRADE], space.col_weights)
        space.planes_used[step] = 0
        if not row_weight(unit, even, odd):
            continue
        rows = light_rows(unit, even, odd)
        start, stop, last_rows = _fill_shared(row_table[LIGHT], rows, previous, n // 2, space)
        placed = _fill_rest(LIGHT, start, stop, row_table[LIGHT], last_rows, unit, space)
        if placed == NO_ROOM:
            return 0, step
        if placed:
            space.planes_used[step] = save_weighted(tally, space.col_weights, space.planes, step)
        previous = rows
        work += stop
    return 0, steps


@borrowing_kernel
def match_dark(n: int, row_table: Words, unit_fields: Fields, space_fields: Fields, done: int) -> tuple[int, int]:
    """Count the solutions. `tally_light` must have done all its steps on this unit."""
    unit, space = Unit(*unit_fields), Space(*space_fields)
    even_count, odd_count = len(unit.even_rows), len(unit.odd_rows)
    steps = odd_count * even_count
    tally = space.tally[: bin_count(n, unit.bins, len(unit.even_cols), len(unit.odd_cols))]
    _start_lists(n, unit.even_cols, space)
    found = previous = work = 0
    for step in range(done, steps):
        if work > PLACEMENTS_BETWEEN_CHECKPOINTS:
            return found, step
        odd, even = divmod(step, even_count)
        light_step = even * odd_count + odd
        if not space.planes_used[light_step]:
            continue
        rows = dark_rows(n, unit, even, odd)
        start, stop, last_rows = _fill_shared(row_table[DARK], rows, previous, (n + 1) // 2, space)
        if start < stop:
            restore(tally, space.planes, light_step, space.planes_used[light_step])
        matches = _fill_rest(DARK, start, stop, row_table[DARK], last_rows, unit, space)
        if matches == NO_ROOM:
            return found, step
        found += row_weight(unit, even, odd) * matches
        previous = rows
        work += stop
    return found, steps


@inlined
def row_weight(unit: Unit, even: int, odd: int) -> int:
    """Return these two choices' factor of a solution's weight, or zero if all the unit's columns outgrade them."""
    grade = unit.even_rows[even, GRADE]
    if unit.even_cols[0, GRADE] > grade:
        return 0
    return int(unit.even_rows[even, IMAGES] * precedence(grade, unit.odd_rows[odd, GRADE]))


@inlined
def light_rows(unit: Unit, even: int, odd: int) -> int:
    """Return the rows of these two choices, as layout.py draws them."""
    return int(unit.even_rows[even, LINES] | (unit.odd_rows[odd, LINES] << FIELD))


@inlined
def dark_rows(n: int, unit: Unit, even: int, odd: int) -> int:
    """Return the rows that the two choices leave. Here it is the odd rows that have their queens on even columns."""
    every_even = (1 << ((n + 1) // 2)) - 1
    every_odd = (1 << (n // 2)) - 1
    even_rows = unit.even_rows[even, LINES] ^ every_even
    odd_rows = unit.odd_rows[odd, LINES] ^ every_odd
    return int(odd_rows | (even_rows << FIELD))


@inlined
def _weigh_columns(n: int, unit: Unit, grade: int, weights: Words) -> None:
    """Weigh each bin by the precedence that even rows of this grade have over its columns."""
    even_cols, odd_cols = unit.even_cols, unit.odd_cols
    weights[:] = 0
    for label in range(len(even_cols)):
        for choice in range(len(odd_cols)):
            rival = max(even_cols[label, GRADE], odd_cols[choice, GRADE])
            place = bin_of(unit.bins, key_of(n, label, odd_cols[choice, LINES]))
            weights[place] = even_cols[label, IMAGES] * precedence(grade, rival)


@inlined
def _start_lists(n: int, even_cols: Numbers, space: Space) -> None:
    """Make the first list, which has an empty placement for each label."""
    for label in range(len(even_cols)):
        put_empty(space.placements, label, (label << label_shift(n)) | even_cols[label, LINES])
    space.stops[0] = len(even_cols)


@inlined
def _fill_shared(row_table: Words, rows: int, previous: int, line_count: int, space: Space) -> tuple[int, int, int]:
    """Fill `rows` as far as another choice could share. Return the list's start, its stop or NO_ROOM, and the rest.

    The rest is the last row, or all of a run that ends with the last of the `line_count` rows on odd columns.

    The stack must hold the lists of the `previous` rows, which are none, or as many as `rows` but not the same.
    The lists for the rows that both begin with are kept.
    """
    stops = space.stops
    differences = rows ^ previous
    first_difference = differences & -differences
    unfilled = rows & -first_difference
    depth = popcount(rows ^ unfilled)
    while True:
        start = whole_vectors(stops[depth - 1]) if depth else 0
        stop = stops[depth]
        row = unfilled & -unfilled
        if unfilled == row or unfilled + row == 1 << (FIELD + line_count) or stop == NO_ROOM:
            return start, stop, unfilled
        entry = row_table[lowest_bit_index(row)]
        stops[depth + 1] = extend(space.placements, start, stop, entry, whole_vectors(stop))
        unfilled ^= row
        depth += 1


@inlined
def _fill_rest(colour: int, start: int, stop: int, row_table: Words, rows: int, unit: Unit, space: Space) -> int:
    """Finish a list on these rows. Return the light placements or the dark ones' solutions, or NO_ROOM.

    A piece of the list goes through all the rows before the next piece starts, so that it stays in the cache.
    """
    if stop == NO_ROOM:
        return NO_ROOM
    total = 0
    for piece in range(start, stop, AT_ONCE):
        first, end, unfilled = piece, min(piece + AT_ONCE, stop), rows
        while popcount(unfilled) > 1:
            above = whole_vectors(max(end, stop))
            first, end = above, extend(space.placements, first, end, row_table[lowest_bit_index(unfilled)], above)
            if end == NO_ROOM:
                return NO_ROOM
            unfilled &= unfilled - 1
        last_row = row_table[lowest_bit_index(unfilled)]
        for at in range(first, end, AT_ONCE):
            batch_end = min(at + AT_ONCE, end)
            total += finish(colour, space.placements, at, batch_end, last_row, space.keys, unit.bins, space.tally)
    return total
