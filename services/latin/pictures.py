"""A square of symbols as a scene. Each symbol has a colour, so the squares of one colour are a queens solution."""

from colorsys import hls_to_rgb

import numpy as np

from services.formats.pictures.scene import INK, LONGEST_RAMP, PNG_PIXELS, Colour, Grid, Label, Scene, Shape
from services.latin.verification import Cells

LIGHTNESSES, SATURATION = (0.68, 0.88, 0.78), 0.75  # all light enough to read ink on
SVG_PIXELS, LARGEST_SQUARE_PIXELS = 800, 160
LARGEST_NUMBERED_SIDE = 32


def square_scene(n: int, numbers: Cells, symbols: Cells) -> Scene:
    """Draw a window of a square of order n. Each number is written on the colour of its symbol, from 1 to n."""
    height, width = numbers.shape
    side = max(height, width)
    palette = [INK, *(_colour(symbol, n) for symbol in range(1, n + 1))]
    shapes: list[Shape] = [Grid(symbols, palette)]
    if side <= LARGEST_NUMBERED_SIDE:
        size = min(0.5, 1.4 / len(str(numbers.max())))
        shapes += [Label(col + 0.5, row + 0.5, size, str(number)) for (row, col), number in np.ndenumerate(numbers)]
    title = f"A pandiagonal square of order {n}, in which each colour is a queens solution"
    svg_scale, png_scale = (max(1, min(LARGEST_SQUARE_PIXELS, pixels // side)) for pixels in (SVG_PIXELS, PNG_PIXELS))
    ramp = palette if side > LARGEST_NUMBERED_SIDE and len(palette) <= LONGEST_RAMP else ()
    return Scene(title, width, height, INK, shapes, svg_scale, png_scale, ramp)


def _colour(symbol: int, n: int) -> Colour:
    """Choose a symbol's colour. Hues go once round the wheel, and neighbours differ in lightness too."""
    channels = hls_to_rgb(symbol / n, LIGHTNESSES[symbol % 3], SATURATION)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()
