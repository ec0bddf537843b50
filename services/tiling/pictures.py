"""A window of a tiling as a scene. A tile's colour shows which way it faces, so it is the same in every window."""

from collections.abc import Iterator
from statistics import median_low

import numpy as np
from numpy.typing import NDArray

from services.core.squares import Square
from services.formats.pictures.scene import (
    CROSS,
    INK,
    PNG_PIXELS,
    Grid,
    Group,
    Label,
    Ring,
    Scene,
    Shape,
    Stamps,
    Walls,
)
from services.tiling.board import Cells

PAPER = "#ffffff"
ELBOW_COLOURS = {(0, 0): "#77aadd", (0, 1): "#ee8866", (1, 0): "#eedd88", (1, 1): "#44bb99"}
"""A tile's colour, by the corner of its 2 × 2 box that holds its elbow. They are of Paul Tol's "light" scheme."""
PALETTE = (INK, *ELBOW_COLOURS.values())

LARGEST_NUMBERED_SIDE = 32
LARGEST_SIDE_WITHOUT_RINGS = 64
LARGEST_SIDE_WITH_CROSSES = 133  # where a square of the PNG has 12 pixels
SMALLEST_DIGIT = 1 / 120  # of the picture's side
WALL = 0.07  # in squares

SVG_PIXELS, MOST_PNG_PIXELS = 800, 8192
CLEAR_SQUARE_PIXELS, LARGEST_SVG_SQUARE_PIXELS, LARGEST_PNG_SQUARE_PIXELS = 6, 100, 160


def tiling_scene(framed: Cells) -> Scene:
    """Draw a window of a tiling.

    `framed` is the window and one more square on every side, to show where tiles go on. Off the board it is 0.
    """
    cells = framed[1:-1, 1:-1]
    height, width = cells.shape
    side = max(height, width)
    svg_scale = max(CLEAR_SQUARE_PIXELS, min(LARGEST_SVG_SQUARE_PIXELS, SVG_PIXELS // side))
    clear_scale = max(CLEAR_SQUARE_PIXELS, min(LARGEST_PNG_SQUARE_PIXELS, PNG_PIXELS // side))
    png_scale = max(2, min(clear_scale, MOST_PNG_PIXELS // side))
    wall = max(1, round(WALL * png_scale)) / png_scale
    labels = _labels(cells) if side <= LARGEST_NUMBERED_SIDE else []
    shapes = [_tiles(framed, wall), *_hole_marks(cells), *labels]
    return Scene(
        f"{height} × {width} squares, tiled with L-trominoes",
        width + wall,
        height + wall,
        PAPER,
        [Group(wall / 2, wall / 2, shapes)],
        svg_scale,
        png_scale,
        ramp=() if labels else (PAPER, *PALETTE),
    )


def _tiles(framed: Cells, wall: float) -> Grid:
    joins_below, joins_right = framed[:-1] == framed[1:], framed[:, :-1] == framed[:, 1:]
    rows, cols = framed.shape[0] - 1, framed.shape[1] - 1  # of the boxes
    colours: NDArray[np.uint8] = np.zeros(framed.shape, np.uint8)
    for colour, (down, across) in enumerate(ELBOW_COLOURS, 1):
        is_tile = joins_right[down : down + rows] & joins_below[:, across : across + cols]
        paint = is_tile * np.uint8(colour)
        for row, col in (down, across), (down, 1 - across), (1 - down, across):
            colours[row : row + rows, col : col + cols] += paint
    colours *= framed != 0  # holes that touch are no tile
    return Grid(colours[1:-1, 1:-1], PALETTE, Walls(~joins_below[:, 1:-1], ~joins_right[1:-1], wall))


def _hole_marks(cells: Cells) -> Iterator[Shape]:
    """Cross the holes. A lone one that is too small to catch the eye gets a ring."""
    side = max(cells.shape)
    holes = [divmod(place, cells.shape[1]) for place in np.flatnonzero(cells == 0).tolist()]
    if side <= LARGEST_SIDE_WITH_CROSSES:
        yield Stamps(CROSS, holes, PAPER)
    if side > LARGEST_SIDE_WITHOUT_RINGS and len(holes) == 1:
        (row, col), radius = holes[0], side / 40
        yield Ring(col + 0.5, row + 0.5, radius, radius / 2, PAPER)
        yield Ring(col + 0.5, row + 0.5, radius, radius / 4, INK)


def _labels(cells: Cells) -> list[Label]:
    """Number each tile, unless the digits would be too small to read."""
    height = min(0.46, 1.3 / len(str(cells.max())))
    if height < max(cells.shape) * SMALLEST_DIGIT:
        return []
    tiles: dict[int, list[Square]] = {}
    for (row, col), number in np.ndenumerate(cells):
        tiles.setdefault(int(number), []).append((row, col))
    elbows = {tile: _elbow(squares) for tile, squares in tiles.items() if tile}
    return [Label(col + 0.5, row + 0.5, height, str(tile)) for tile, (row, col) in elbows.items()]


def _elbow(squares: list[Square]) -> Square:
    """Return a tile's elbow, which has its median row and column. Of a cut tile, this is the first square."""
    rows, cols = zip(*squares, strict=True)
    return median_low(rows), median_low(cols)
