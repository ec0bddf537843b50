"""Reads pictures back."""

from io import BytesIO

import numpy as np
from PIL import Image

HREF = "{http://www.w3.org/1999/xlink}href"


def stamped(element, figure):
    """The squares on which an SVG, or a part of it, has this figure."""
    uses = element.iterfind(".//{*}use")
    return [(int(use.get("y")), int(use.get("x"))) for use in uses if use.get(HREF) == f"#{figure}"]


def boards_of(picture):
    return picture.findall("{*}g[@transform]")


def pixels_of(png):
    return np.asarray(Image.open(BytesIO(png)).convert("RGB"))


def has_colour(pixels, colour):
    return (pixels == list(bytes.fromhex(colour[1:]))).all(axis=-1)
