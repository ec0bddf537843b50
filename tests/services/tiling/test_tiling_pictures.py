import re
from xml.etree import ElementTree

import numpy as np
import pytest

from services.formats.pictures.png import as_png
from services.formats.pictures.scene import INK, Group
from services.formats.pictures.svg import as_svg
from services.tiling.board import Board, Window
from services.tiling.pictures import ELBOW_COLOURS
from services.tiling.solving.solve import solve
from tests.pictures import has_colour, pixels_of, stamped
from tests.tilings import stored

VIEWS = [
    (Board(7, 7, ((2, 3),)), Window(0, 0, 7, 7)),
    (Board(2, 3), Window(0, 0, 2, 3)),
    (Board(128, 128, ((5, 70),)), Window(3, 61, 9, 14)),
    (Board(128, 128, ((5, 70),)), Window(50, 1, 77, 40)),
    (Board(10, 12, ((0, 0), (4, 4), (9, 11))), Window(0, 0, 10, 12)),
    (Board(4, 6, ((0, 0), (0, 1), (1, 0))), Window(0, 0, 4, 6)),
]


def view(board, window):
    """The scene, the window's numbers, and each square's colour as a look at its whole tile gives it."""
    reader = stored(board, solve(board))
    whole, cells = reader.read(reader.whole), reader.read(window)
    colours = np.full(cells.shape, INK)
    for number in np.unique(cells[cells > 0]):
        squares = np.argwhere(whole == number)
        elbow = np.median(squares, axis=0) - squares.min(axis=0)
        colours[cells == number] = ELBOW_COLOURS[tuple(elbow)]
    return reader.scene(window), cells, colours


@pytest.mark.parametrize(("board", "window"), VIEWS)
def test_a_png_colours_tiles_by_their_elbows_and_has_ink_only_between_them(board, window):
    scene, cells, colours = view(board, window)
    ((x, y, shapes),) = scene.shapes
    pixels, scale = pixels_of(as_png(scene._replace(shapes=[Group(x, y, shapes[:1])]))), scene.png_scale
    for colour in INK, *ELBOW_COLOURS.values():
        assert np.array_equal(has_colour(pixels, colour)[scale // 2 :: scale, scale // 2 :: scale], colours == colour)
    inked, is_hole = has_colour(pixels, INK), cells == 0
    assert np.array_equal(inked[scale // 2 :: scale, scale:-scale:scale], (np.diff(cells) != 0) | is_hole[:, 1:])
    assert np.array_equal(inked[scale:-scale:scale, scale // 2 :: scale], (np.diff(cells, axis=0) != 0) | is_hole[1:])


@pytest.mark.parametrize(("board", "window"), VIEWS)
def test_an_svg_has_the_same_colours_and_lines(board, window):
    scene, cells, colours = view(board, window)
    picture = ElementTree.fromstring(as_svg(scene))
    *fills, walls = picture.iterfind(".//{*}path")
    drawn = np.full_like(colours, "")
    for path in fills:
        for col, row, length in np.array(re.findall(r"M(\d+) (\d+)\.5h(\d+)", path.get("d")), int):
            drawn[row, col : col + length] = path.get("stroke")
    assert np.array_equal(drawn, colours)
    for direction, numbers in ("h", cells), ("v", cells.T):
        lines = np.zeros((len(numbers) + 1, len(numbers[0])), bool)
        for x, y, length in np.array(re.findall(rf"M(\d+) (\d+){direction}(\d+)", walls.get("d")), int):
            line, start = (y, x) if direction == "h" else (x, y)
            lines[line, start : start + length] = True
        assert np.array_equal(lines[1:-1], np.diff(numbers, axis=0) != 0)
    assert stamped(picture, "cross") == list(map(tuple, np.argwhere(cells == 0).tolist()))


def labels_of(scene):
    return ElementTree.fromstring(as_svg(scene)).findall(".//{*}text")


def test_small_pictures_number_each_tile_once_and_large_ones_none():
    scene, cells, _ = view(*VIEWS[2])
    labels = labels_of(scene)
    assert sorted(int(label.text) for label in labels) == np.unique(cells[cells > 0]).tolist()
    assert all(cells[int(label.get("y")) // 100, int(label.get("x")) // 100] == int(label.text) for label in labels)
    assert labels_of(view(*VIEWS[3])[0]) == []
