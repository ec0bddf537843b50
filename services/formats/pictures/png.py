"""Draws a scene as PNG."""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from services.formats.pictures.scene import (
    INK,
    Colour,
    Figure,
    Grid,
    Group,
    Label,
    Rectangle,
    Ring,
    Scene,
    Shape,
    Stamps,
)

OVERSAMPLING = 4
STRIP_PIXELS = 2**20  # a grid is drawn a strip at a time, as the largest has 67 million pixels


def as_png(scene: Scene) -> bytes:
    canvas = Canvas(scene)
    canvas.draw(scene.shapes, 0, 0)
    if scene.ramp:
        canvas.image.putpalette(_blended(scene.ramp))
    file = BytesIO()
    canvas.image.save(file, "PNG", compress_level=3)
    return file.getvalue()


class Canvas:
    """A pixel holds its place along the scene's ramp, or else its red, green and blue."""

    def __init__(self, scene: Scene) -> None:
        self.scale = scene.png_scale
        self.levels = dict(zip(scene.ramp, _levels(scene.ramp), strict=True))
        size = max(1, self._pixel(scene.width)), max(1, self._pixel(scene.height))
        self.image = Image.new("L" if scene.ramp else "RGB", size, self._paint(scene.background))
        self.pen = ImageDraw.Draw(self.image)
        self.font, self.stencil = cache(ImageFont.load_default), cache(_stencil)

    def draw(self, shapes: Iterable[Shape], left: float, top: float) -> None:
        """Draw shapes whose lengths count from this point."""
        for shape in shapes:
            match shape:
                case Label(x, y, height, text, colour):
                    centre = (left + x) * self.scale, (top + y) * self.scale
                    self.pen.text(centre, text, self._paint(colour), self.font(max(1, height * self.scale)), "mm")
                case Rectangle(x, y, width, height, colour):
                    box = left + x, top + y, left + x + width, top + y + height
                    self.image.paste(self._paint(colour), tuple(map(self._pixel, box)))  # type: ignore[arg-type]
                case Ring(x, y, radius, thickness, colour):
                    centre = (left + x) * self.scale, (top + y) * self.scale
                    outer = (radius + (thickness / 2)) * self.scale
                    self.pen.circle(centre, outer, outline=self._paint(colour), width=self._pixel(thickness))
                case Stamps() if shape.squares:
                    self._draw_stamps(shape, left, top)
                case Grid():
                    self._draw_grid(shape, left, top)
                case Group(x, y, members):
                    self.draw(members, left + x, top + y)

    def _draw_stamps(self, stamps: Stamps, left: float, top: float) -> None:
        stencil = self.stencil(stamps.figure, max(1, self._pixel(stamps.figure.size)))
        paint, inset = self._paint(stamps.colour), (1 - (stencil.width / self.scale)) / 2
        for row, col in stamps.squares:
            self.pen.bitmap((self._pixel(left + col + inset), self._pixel(top + row + inset)), stencil, paint)

    def _draw_grid(self, grid: Grid, left: float, top: float) -> None:
        height, width = grid.colours.shape
        paints = np.array([self._paint(colour) for colour in grid.palette], np.uint8)
        xs = self._edges(left, width, grid)
        strip = max(1, int(STRIP_PIXELS / (width * max(1, self.scale) ** 2)))
        for row in range(0, height, strip):
            cells = paints.take(grid.colours[row : row + strip], axis=0)
            ys = self._edges(top + row, len(cells), grid)
            if grid.walls:
                above, beside = grid.walls.above[row : row + strip + 1], grid.walls.left[row : row + strip]
                cells = _lattice(cells, above, beside, np.array(self._paint(INK), np.uint8))
            pixels = _stretched(_stretched(cells, xs, axis=1), ys, axis=0)
            if pixels.size:
                self.image.paste(Image.fromarray(pixels), (xs[0], ys[0]))

    def _edges(self, start: float, squares: int, grid: Grid) -> NDArray[np.int64]:
        """Return the pixels at which the squares of a line begin and end, and the walls between them too."""
        edges = start + np.arange(squares + 1.0)
        if not grid.walls:
            return np.floor((edges * self.scale) + 0.5).astype(np.int64)
        walls = np.floor(((edges - (grid.walls.thickness / 2)) * self.scale) + 0.5).astype(np.int64)
        return np.column_stack([walls, walls + self._pixel(grid.walls.thickness)]).ravel()

    def _pixel(self, length: float) -> int:
        """Round half up. Rounding to even would make equal squares differ."""
        return math.floor((length * self.scale) + 0.5)

    def _paint(self, colour: Colour) -> Any:
        return self.levels[colour] if self.levels else _channels(colour)


def _lattice(
    cells: NDArray[np.uint8], above: NDArray[np.bool_], beside: NDArray[np.bool_], ink: NDArray[np.uint8]
) -> NDArray[np.uint8]:
    """Make a pixel for each square, edge and corner. An edge with no wall has the colour of a square next to it."""
    height, width, *channels = cells.shape
    lattice = np.full(((2 * height) + 1, (2 * width) + 1, *channels), ink)
    lattice[1::2, 1::2] = cells
    lattice[::2, 1::2] = _inked(np.concatenate([cells, cells[-1:]]), above, ink)
    lattice[1::2, ::2] = _inked(np.concatenate([cells, cells[:, -1:]], axis=1), beside, ink)
    return lattice


def _inked(cells: NDArray[np.uint8], walls: NDArray[np.bool_], ink: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Put ink where there are walls. Multiplying is far quicker than choosing, as walls follow no pattern."""
    return cells + (np.expand_dims(walls, tuple(range(2, cells.ndim))) * (ink - cells))


def _stretched(cells: NDArray[np.uint8], edges: NDArray[np.int64], axis: int) -> NDArray[np.uint8]:
    pixels = np.diff(edges)
    return cells if (pixels == 1).all() else cells.repeat(pixels, axis)


def _stencil(figure: Figure, pixels: int) -> Image.Image:
    """Draw a figure as a mask. Pillow draws hard edges, so it is drawn large and scaled down."""
    side = max(400, pixels * OVERSAMPLING)
    large = Image.new("L", (side, side))
    pen, unit = ImageDraw.Draw(large), side / 100
    for polygon in figure.polygons:
        pen.polygon([(x * unit, y * unit) for x, y in polygon], fill=255)
    for x, y, radius in figure.discs:
        pen.circle((x * unit, y * unit), radius * unit, fill=255)
    return large.resize((pixels, pixels), Image.Resampling.BOX)


def _channels(colour: Colour) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour.removeprefix("#")))


def _levels(ramp: Sequence[Colour]) -> list[int]:
    return [round(level) for level in np.linspace(0, 255, len(ramp))]


def _blended(ramp: Sequence[Colour]) -> bytes:
    """Make the palette: 256 colours that fade from each of the ramp's to the next."""
    channels = zip(*map(_channels, ramp), strict=True)
    fades = [np.interp(range(256), _levels(ramp), channel) for channel in channels]
    return np.column_stack(fades).round().astype(np.uint8).tobytes()
