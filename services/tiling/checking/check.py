"""Judges a grid of tile numbers, in any numbering. It shares nothing with the solvers."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from services.core.squares import Square, in_base
from services.reading.tilings import CROSSED_OUT, GridRow

BLANK = np.iinfo(np.int64).min
MOST_SQUARES_NAMED = 12

Grid = NDArray[np.int64]
Mask = NDArray[np.bool_]


class Fault(NamedTuple):
    code: str
    squares: list[list[int]]
    detail: str


class Judgement(NamedTuple):
    holes: NDArray[np.intp]
    """The row and column of each square that was taken as missing."""
    faults: Iterator[Fault]


def usual_width(rows: Sequence[GridRow]) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def judge(
    rows: Sequence[GridRow],
    missing: Sequence[Square] | None,
    base: int = 0,
    asked: tuple[int, int] | None = None,
    letters: Mapping[int, str] | None = None,
    overlaps: Sequence[Square] = (),
) -> Judgement:
    """Find the holes of a tiling, and give each fault as it is asked for.

    `asked` is the height and width that the board should have. `letters` and `overlaps` are as the reader found them.
    On a grid of the wrong shape no square's place is sure, so nothing else is judged.
    """
    height, width = len(rows), usual_width(rows)
    no_holes = np.zeros((0, 2), np.intp)
    if any(len(row) != width for row in rows):
        return Judgement(no_holes, _ragged_rows(rows, width, base))
    if asked and asked != (height, width):
        detail = f"The grid is {height:,} × {width:,}, and the board is {asked[0]:,} × {asked[1]:,}."
        return Judgement(no_holes, iter([Fault("wrong_size", [], detail)]))
    if overlaps:  # the grid shows only one tile on each, so the others would look broken
        squares = (in_base(square, base) for square in overlaps)
        return Judgement(no_holes, (Fault("overlap", [at], f"More than one tile covers {at}.") for at in squares))
    cells = (BLANK if cell is None else cell for row in rows for cell in row)
    grid = np.fromiter(cells, np.int64, height * width).reshape(height, width)
    bare, holes = _bare_squares_and_holes(grid, missing)
    if missing is None and grid.size > 1 and bare.all():
        detail = 'It has no tile. If every square is missing, list them in "missing".'
        return Judgement(no_holes, iter([Fault("no_tile", [], detail)]))
    faults = (
        _covered_holes(grid, holes & ~bare, base, letters or {}),
        _uncovered(bare & ~holes, base),
        _bad_tiles(grid, bare, base, letters or {}),
    )
    return Judgement(np.argwhere(holes), chain(*faults))


def _bare_squares_and_holes(grid: Grid, missing: Sequence[Square] | None) -> tuple[Mask, Mask]:
    """Mark the squares that have no tile, and those that are missing.

    The zeros that are not in `missing` are a tile if they have its shape, for some people count from 0.
    """
    crossed, zeros, blank = grid == CROSSED_OUT, grid == 0, grid == BLANK
    holes = np.zeros(grid.shape, np.bool_)
    for square in missing or ():
        holes[square] = True
    others = zeros & ~holes
    if others.sum() == 3 and _are_tiles(np.flatnonzero(others)[np.newaxis], grid.shape[1]):
        zeros &= holes
    if missing is None:
        holes = next((marked for marked in (crossed, zeros, blank) if marked.any()), holes)
    return crossed | zeros | blank, holes


def _are_tiles(triples: NDArray[np.intp], width: int) -> Mask:
    """Three different squares make an L when they span two rows and two columns."""
    rows, cols = np.divmod(triples, width)
    in_a_box: Mask = (np.ptp(rows, axis=1) == 1) & (np.ptp(cols, axis=1) == 1)
    return in_a_box


def _ragged_rows(rows: Sequence[GridRow], width: int, base: int) -> Iterator[Fault]:
    for at, row in enumerate(rows):
        if len(row) != width:
            detail = f"Row {at + base} has {_squares(len(row))}, and others have {width:,}. Make all rows one length."
            yield Fault("ragged_row", [in_base((at, min(len(row), width)), base)], detail)


def _covered_holes(grid: Grid, covered: Mask, base: int, letters: Mapping[int, str]) -> Iterator[Fault]:
    for at in np.flatnonzero(covered):
        square = in_base(divmod(int(at), grid.shape[1]), base)
        tile = letters.get(int(grid.flat[at]), grid.flat[at])
        yield Fault("covered_hole", [square], f"{square} is missing from the board, but tile {tile} covers it.")


def _uncovered(uncovered: Mask, base: int) -> Iterator[Fault]:
    for at in np.flatnonzero(uncovered):
        square = in_base(divmod(int(at), uncovered.shape[1]), base)
        yield Fault("uncovered_square", [square], f"No tile covers {square}, and it is not a missing square.")


def _bad_tiles(grid: Grid, bare: Mask, base: int, letters: Mapping[int, str]) -> Iterator[Fault]:
    places, bounds = _places_by_number(grid, bare)
    good = np.diff(bounds) == 3
    good[good] = _are_tiles(places[bounds[:-1][good, np.newaxis] + np.arange(3)], grid.shape[1])
    for tile in np.flatnonzero(~good):
        own = places[bounds[tile] : bounds[tile + 1]]
        squares = [in_base(divmod(int(at), grid.shape[1]), base) for at in own[:MOST_SQUARES_NAMED]]
        number = int(grid.flat[own[0]])
        yield _tile_fault(number, letters.get(number), len(own), squares)


def _places_by_number(grid: Grid, bare: Mask) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the covered squares' places in reading order, grouped by number, and the bounds of those groups."""
    places = np.argsort(grid, axis=None, kind="stable")
    places = places[~bare.ravel()[places]]
    numbers, is_bound = grid.ravel()[places], np.ones(len(places) + 1, np.bool_)
    is_bound[1:-1] = numbers[1:] != numbers[:-1]
    return places, np.flatnonzero(is_bound)


def _tile_fault(number: int, letter: str | None, size: int, squares: list[list[int]]) -> Fault:
    if size == 3:
        marked = f"lettered {letter}" if letter else f"numbered {number}"
        return Fault("not_an_l", squares, f"The three squares {marked} do not make an L.")
    mark = f"A patch of {letter}" if letter else f"Number {number}"
    detail = f"{mark} is on {_squares(size)}, and a tile covers 3."
    if size < 3:
        return Fault("too_few_squares", squares, detail)
    cure = "Give tiles that touch different letters." if letter else "Give each tile its own number."
    return Fault("too_many_squares", squares, f"{detail} {cure}")


def _squares(count: int) -> str:
    return "1 square" if count == 1 else f"{count:,} squares"
