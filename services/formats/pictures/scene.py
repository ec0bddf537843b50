"""What a picture shows, whatever its format. Lengths are in squares of a board, from the top left."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from services.core.squares import Square

INK = "#17233b"
SVG_PIXELS, PNG_PIXELS = 720, 1600
"""The usual width of a picture."""
LONGEST_RAMP = 256

Colour = str
Outline = tuple[tuple[float, float], ...]


class Rectangle(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: Colour
    tooltip: str = ""


class Ring(NamedTuple):
    x: float
    y: float
    radius: float
    thickness: float
    colour: Colour


class Label(NamedTuple):
    """A label is text that is centred on a point."""

    x: float
    y: float
    height: float
    text: str
    colour: Colour = INK


class Figure(NamedTuple):
    """A figure is made of polygons and discs in a box of 100 by 100. A disc is its centre and its radius."""

    name: str
    polygons: tuple[Outline, ...] = ()
    discs: tuple[tuple[float, float, float], ...] = ()
    size: float = 1
    """The side of its box, in squares."""


class Stamps(NamedTuple):
    """Stamps are copies of a figure, each centred on a square."""

    figure: Figure
    squares: Sequence[Square]
    colour: Colour = INK


class Walls(NamedTuple):
    """Walls are lines of ink on the edges of a grid's squares. At least one must touch every corner."""

    above: NDArray[np.bool_]
    """Whether each square has a wall above it. One more row gives the bottom edge."""
    left: NDArray[np.bool_]
    """Whether each square has a wall to its left. One more column gives the right edge."""
    thickness: float


class Grid(NamedTuple):
    """A grid is a rectangle of coloured squares, each given by its colour's place in the palette."""

    colours: NDArray[np.uint8] | NDArray[np.uint32]
    palette: Sequence[Colour]
    walls: Walls | None = None


class Group(NamedTuple):
    """A group's shapes count their lengths and squares from its point."""

    x: float
    y: float
    shapes: Sequence["Shape"]


Shape = Rectangle | Ring | Label | Stamps | Grid | Group


class Scene(NamedTuple):
    """A scene's shapes are drawn in order, over its background."""

    title: str
    width: float
    height: float
    background: Colour
    shapes: Sequence[Shape]
    svg_scale: float
    png_scale: float
    """The pixels along one square."""
    ramp: Sequence[Colour] = ()
    """If given, these are all of the scene's colours, and its PNG takes one byte a pixel in place of four.

    The soft edge of a figure or a label passes through the colours that lie between its own and its background's.
    """


CROSS = Figure("cross", polygons=(((26, 33), (33, 26), (74, 67), (67, 74)), ((67, 26), (74, 33), (33, 74), (26, 67))))
"""It marks a square that is blocked or missing."""
