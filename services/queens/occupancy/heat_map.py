"""An occupancy as SVG or PNG. A square is darker the more solutions use it, and blank if none does."""

from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from services.queens.board import Board
from services.queens.occupancy.tally import Cells
from services.queens.showing.pictures import INK, PAPER, PNG_PIXELS, SVG_PIXELS

RAMP = ("#dbe8f1", "#5d93bd", INK)
DARK_FROM = 0.55  # along the ramp: where a label changes from ink to paper
LARGEST_COUNT_SHOWN = 9999  # with a longer one on the board, all labels are percentages
LABEL_HEIGHT = 0.3  # in squares
CAPTION_HEIGHT = 0.06  # as a share of the board's side


class Occupancy(NamedTuple):
    board: Board
    cells: Cells
    """The number of solutions that have a queen on each square."""


class Patch(NamedTuple):
    row: int
    col: int
    solutions: int
    colour: str
    label: str
    label_colour: str


def as_svg(cells: Cells) -> bytes:
    n, pixels = len(cells), SVG_PIXELS / len(cells)
    band = SVG_PIXELS * CAPTION_HEIGHT
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{SVG_PIXELS}" height="{SVG_PIXELS + band:g}" '
        f'viewBox="0 0 {SVG_PIXELS} {SVG_PIXELS + band:g}" font-family="sans-serif" text-anchor="middle">',
        f"<title>The solutions through each square of the {n} × {n} board</title>",
        f'<rect width="100%" height="100%" fill="{PAPER}"/>',
    ]
    for patch in _patches(cells):
        left, top = patch.col * pixels, patch.row * pixels
        lines += [
            f"<g><title>{patch.solutions:,}</title>",
            f'<rect x="{left:g}" y="{top:g}" width="{pixels:g}" height="{pixels:g}" fill="{patch.colour}" '
            f'stroke="{PAPER}"/>',
            _svg_text(patch.label, left + (pixels / 2), top + (pixels / 2), pixels * LABEL_HEIGHT, patch.label_colour),
            "</g>",
        ]
    lines += [_svg_text(_caption(cells), SVG_PIXELS / 2, SVG_PIXELS + (band / 2), band * 0.4, INK), "</svg>\n"]
    return "\n".join(lines).encode()


def as_png(cells: Cells) -> bytes:
    pixels = PNG_PIXELS // len(cells)
    side = pixels * len(cells)
    band = round(side * CAPTION_HEIGHT)
    picture = Image.new("RGB", (side, side + band), PAPER)
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(pixels * LABEL_HEIGHT)
    for patch in _patches(cells):
        left, top = patch.col * pixels, patch.row * pixels
        pen.rectangle((left, top, left + pixels - 1, top + pixels - 1), patch.colour, outline=PAPER)
        pen.text((left + (pixels / 2), top + (pixels / 2)), patch.label, patch.label_colour, font, anchor="mm")
    pen.text((side / 2, side + (band / 2)), _caption(cells), INK, ImageFont.load_default(band * 0.4), anchor="mm")
    file = BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def _svg_text(text: str, x: float, y: float, size: float, colour: str) -> str:
    """Centred on the point."""
    return f'<text x="{x:g}" y="{y:g}" dy="0.35em" font-size="{size:g}" fill="{colour}">{text}</text>'


def _patches(cells: Cells) -> Iterator[Patch]:
    """The ramp runs from the least used square to the most used, leaving out those that no solution uses."""
    most, solutions = int(cells.max()), int(cells[0].sum())
    least = int(cells.min(initial=most, where=cells > 0))
    for row, col in np.argwhere(cells).tolist():
        count = int(cells[row, col])
        heat = (count - least) / (most - least) if most > least else 1
        label = str(count) if most <= LARGEST_COUNT_SHOWN else f"{100 * count / solutions:.1f}"
        yield Patch(row, col, count, _colour(heat), label, PAPER if heat >= DARK_FROM else INK)


def _colour(heat: float) -> str:
    channels = zip(*map(ImageColor.getrgb, RAMP), strict=True)
    stops = np.linspace(0, 1, len(RAMP))
    return "#" + bytes(round(np.interp(heat, stops, channel)) for channel in channels).hex()


def _caption(cells: Cells) -> str:
    unit = "Solutions" if cells.max() <= LARGEST_COUNT_SHOWN else "Percentage of solutions"
    return f"{unit} with a queen on each square, out of {cells[0].sum():,}"
