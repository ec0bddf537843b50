"""Draws a scene as SVG."""

from collections.abc import Iterable, Iterator
from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray

from services.formats.decimal import decimal
from services.formats.padded import Padded, joined, unpadded
from services.formats.pictures.scene import INK, Figure, Grid, Group, Label, Rectangle, Ring, Scene, Shape, Stamps

NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
TEXT_SCALE = 100  # text is drawn large and scaled down, as browsers round or raise a font size below one pixel
BASELINE = 0.35  # how far below its centre a line of text stands, as a share of its height


def as_svg(scene: Scene) -> bytes:
    drawing = Drawing()
    elements = list(drawing.elements(scene.shapes))
    size = f'width="{round(scene.width * scene.svg_scale)}" height="{round(scene.height * scene.svg_scale)}"'
    view = f'viewBox="0 0 {scene.width:g} {scene.height:g}"'
    lines = [
        f'<svg {NAMESPACES} role="img" {size} {view} font-family="sans-serif" text-anchor="middle">',
        f"<title>{escape(scene.title)}</title>",
        "<defs>",
        *drawing.figures.values(),
        *(definition for _, definition in drawing.grids.values()),
        "</defs>",
        _rectangle(Rectangle(0, 0, scene.width, scene.height, scene.background)),
        *elements,
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


class Drawing:
    """It defines each figure and each grid once, as a sheet uses the same ones for every board."""

    def __init__(self) -> None:
        self.figures: dict[str, str] = {}
        self.grids: dict[int, tuple[str, str]] = {}

    def elements(self, shapes: Iterable[Shape]) -> Iterator[str]:
        for shape in shapes:
            match shape:
                case Label():
                    yield _label(shape)
                case Rectangle():
                    yield _rectangle(shape)
                case Ring(x, y, radius, thickness, colour):
                    stroke = f'stroke="{colour}" stroke-width="{thickness:g}"'
                    yield f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}" fill="none" {stroke}/>'
                case Stamps(figure, squares, colour) if squares:
                    use = f'<use xlink:href="#{self._figure_id(figure)}"'
                    yield f'<g fill="{colour}">'
                    yield from (f'{use} x="{col}" y="{row}"/>' for row, col in squares)
                    yield "</g>"
                case Grid():
                    yield f'<use xlink:href="#{self._grid_id(shape)}"/>'
                case Group(x, y, members):
                    yield f'<g transform="translate({x:g} {y:g})">'
                    yield from self.elements(members)
                    yield "</g>"

    def _figure_id(self, figure: Figure) -> str:
        if figure.name not in self.figures:
            self.figures[figure.name] = _figure(figure)
        return figure.name

    def _grid_id(self, grid: Grid) -> str:
        if id(grid) not in self.grids:
            name = f"grid{len(self.grids)}"
            self.grids[id(grid)] = name, "\n".join([f'<g id="{name}">', *_fills(grid), *_walls(grid), "</g>"])
        return self.grids[id(grid)][0]


def _rectangle(rectangle: Rectangle) -> str:
    x, y, width, height, colour, tooltip = rectangle
    opening = f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" fill="{colour}"'
    return f"{opening}><title>{escape(tooltip)}</title></rect>" if tooltip else f"{opening}/>"


def _label(label: Label) -> str:
    x, y, height, text, colour = label
    place = f'x="{TEXT_SCALE * x:.0f}" y="{TEXT_SCALE * (y + (BASELINE * height)):.0f}"'
    style = f'font-size="{TEXT_SCALE * height:.0f}" fill="{colour}" transform="scale({1 / TEXT_SCALE})"'
    return f"<text {place} {style}>{escape(text)}</text>"


def _figure(figure: Figure) -> str:
    outlines = (" ".join(f"{x:g},{y:g}" for x, y in polygon) for polygon in figure.polygons)
    shapes = [f'<polygon points="{outline}"/>' for outline in outlines]
    shapes += [f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}"/>' for x, y, radius in figure.discs]
    corner = (1 - figure.size) / 2
    transform = f"translate({corner:g} {corner:g}) scale({figure.size / 100:g})"
    return f'<g id="{figure.name}" transform="{transform}">{"".join(shapes)}</g>'


def _fills(grid: Grid) -> Iterator[str]:
    """Yield a path for each colour. A run of squares in a row is one stroke, as thick as the row."""
    rows, cols, lengths = _runs(grid.colours)
    strokes = _strokes(cols, rows, b".5h", lengths)
    colours = grid.colours[rows, cols]
    order = np.argsort(colours, kind="stable")
    used, starts = np.unique(colours[order], return_index=True)
    for colour, own in zip(used, np.split(strokes[order], starts[1:]), strict=True):
        yield f'<path stroke="{grid.palette[colour]}" shape-rendering="crispEdges" d="{unpadded(own).decode()}"/>'


def _walls(grid: Grid) -> Iterator[str]:
    if not grid.walls:
        return
    above, left, thickness = grid.walls
    rows, cols, lengths = _runs(above)
    across = _strokes(cols, rows, b"h", lengths)[above[rows, cols]]
    cols, rows, lengths = _runs(left.T)
    down = _strokes(cols, rows, b"v", lengths)[left[rows, cols]]
    path = (unpadded(across) + unpadded(down)).decode()
    yield f'<path stroke="{INK}" stroke-width="{thickness:g}" stroke-linecap="square" d="{path}"/>'


def _runs(values: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """Return the row, the first column and the length of each run of equal values along a row."""
    is_start = np.ones(values.shape, np.bool_)
    is_start[:, 1:] = values[:, 1:] != values[:, :-1]
    starts = np.flatnonzero(is_start)
    rows, cols = np.divmod(starts, values.shape[1])
    return rows, cols, np.diff(starts, append=values.size)


def _strokes(xs: NDArray[np.intp], ys: NDArray[np.intp], direction: bytes, lengths: NDArray[np.intp]) -> Padded:
    return joined(b"M", decimal(xs), b" ", decimal(ys), direction, decimal(lengths))
