from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor

from services.formats.pictures.png import as_png
from services.formats.pictures.scene import INK
from services.formats.pictures.svg import as_svg
from services.queens.board import Board
from services.queens.showing.pictures import PAPER, SHADE, as_text
from services.queens.showing.sheets import Sheet
from tests.pictures import stamped
from tests.solution_lists import shuffled


def scene_of(solution):
    return Sheet.of_solutions(Board(len(solution)), [solution]).scene()


def colours_at_centres(picture, n):
    """Finds the board inside the frame, as a viewer would."""
    pixels = np.asarray(picture.convert("RGB"))
    frame = next(at for at in range(picture.width) if tuple(pixels[at, at]) != ImageColor.getrgb(INK))
    centres = (frame + (np.arange(n) + 0.55) * (picture.width - 2 * frame) / n).astype(int)
    return [["#{:02x}{:02x}{:02x}".format(*pixels[y, x]) for x in centres] for y in centres]


def test_text_has_a_line_for_each_row():
    assert as_text([1, 3, 0, 2]) == b". Q . .\n. . . Q\nQ . . .\n. . Q .\n"


@pytest.mark.parametrize("n", [1, 4, 30, 256])
def test_svg_puts_a_queen_on_each_square_of_the_solution(n):
    solution = shuffled(n)[0].tolist()
    assert stamped(ElementTree.fromstring(as_svg(scene_of(solution))), "queen") == list(enumerate(solution))


@pytest.mark.parametrize("n", [1, 4, 8, 30])
def test_png_shows_queens_on_a_chessboard(n):
    solution = shuffled(n)[0].tolist()
    board = [[INK if solution[row] == col else (PAPER, SHADE)[(row + col) % 2] for col in range(n)] for row in range(n)]
    assert colours_at_centres(Image.open(BytesIO(as_png(scene_of(solution)))), n) == board


def test_the_largest_png_has_a_dot_centred_on_each_queen():
    solution = shuffled(4096)[0].tolist()
    pixels = np.asarray(Image.open(BytesIO(as_png(scene_of(solution)))).convert("L"))
    border = (len(pixels) - 4096) // 2
    inked = pixels[border:-border, border:-border] < 64
    assert inked[range(4096), solution].all()
    assert inked.mean() < 0.05
