"""Several boards as one picture."""

from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from services.queens.board import Board
from services.queens.showing.pictures import FIXED, SHADE
from services.queens.showing.sheets import Sheet
from tests.pictures import boards_of, has_colour, pixels_of, stamped
from tests.solution_lists import all_solutions, listed, solved


def drawn(reply):
    picture = ElementTree.fromstring(reply.data)
    boards = [[col for _, col in stamped(board, "queen")] for board in boards_of(picture)]
    return picture, boards, [text.text for text in picture.iterfind(".//{*}text")]


def test_the_twelve_unique_solutions_go_on_one_slide(client):
    path = listed(client, n=8, unique=True)
    picture, boards, texts = drawn(client.get(f"{path}.svg?size=1200"))
    assert boards == client.read(path)["solutions"]
    assert texts == [str(index) for index in range(12)]
    assert int(picture.get("height")) < int(picture.get("width")) == 1200


def test_a_sheet_of_some_solutions_says_how_many_there_are(client):
    _, boards, texts = drawn(client.get(f"{listed(client, n=9)}.svg"))
    assert (boards, texts[-1]) == (all_solutions(9)[:100], "100 of 352")


def test_a_png_sheet_has_each_queen_on_her_square(client):
    solutions = all_solutions(6)
    pixels = np.asarray(Image.open(BytesIO(client.get(f"{listed(client, n=6)}.png?size=900").data)).convert("L"))
    sheet = Sheet.of_solutions(Board(6), solutions, captions="0123")
    scale = pixels.shape[1] / sheet.extent[0]
    assert pixels.shape[1] == 900
    for (left, top), solution in zip(sheet.corners(), solutions, strict=True):
        ys, xs = (((start + np.arange(6) + 0.55) * scale).astype(int) for start in (top, left))
        assert np.array_equal(pixels[np.ix_(ys, xs)] < 64, np.eye(6, dtype=bool)[solution])


def test_one_board_takes_a_size_and_coordinates(client):
    path = f"{listed(client, n=4)}/0"
    _, boards, texts = drawn(client.get(f"{path}.svg?coordinates=true"))
    assert (boards, sorted(texts)) == ([[1, 3, 0, 2]], list("1234abcd"))
    assert Image.open(BytesIO(client.get(f"{path}.png?size=64").data)).size == (64, 64)


@pytest.mark.parametrize(
    ("query", "status"), [("limit=101", 422), ("sample=101", 422), ("size=4097", 422), ("offset=92", 404)]
)
def test_a_sheet_that_cannot_be_drawn_is_refused(client, query, status):
    assert client.get(f"{listed(client, n=8)}.png?{query}").status_code == status


@pytest.mark.parametrize(
    ("kind", "picture"), [("enumerate", "solutions"), ("enumerate", "solutions/0"), ("occupancy", "occupancy")]
)
def test_a_picture_shows_fixed_queens_and_blocked_squares(client, kind, picture):
    job = client.solve({"kind": f"queens.{kind}", "n": 4, "fixed": [[0, 1]], "blocked": [[3, 0], [3, 3]]})
    path = f"{job['links']['self']}/{picture}"
    drawing = ElementTree.fromstring(client.get(f"{path}.svg").data)
    assert stamped(drawing, "cross") == [(3, 0), (3, 3)]
    (fixed,) = drawing.iterfind(f".//{{*}}rect[@fill='{FIXED}']")
    assert [round(float(fixed.get(axis))) for axis in "yx"] == [0, 1]

    pixels = pixels_of(client.get(f"{path}.png").data)
    ys, xs = np.nonzero(has_colour(pixels, FIXED))
    side = np.ptp(xs)
    crossed = [pixels[ys.min() + int(3.5 * side), xs.min() + int((col - 0.5) * side)].max() < 64 for col in (0, 1, 3)]
    assert crossed == [True, False, True]


def test_a_large_board_shows_them_too(client):
    path = solved(client, n=400, fixed=[[100, 300]], blocked=[[399, col] for col in range(200)])
    pixels = pixels_of(client.get(f"{path}/0.png").data)
    border = (len(pixels) - 1600) // 2
    centres = pixels[border + 2 : -border : 4, border + 2 : -border : 4]
    assert np.argwhere(has_colour(centres, FIXED)).mean(axis=0) == pytest.approx([100, 300], abs=1)
    assert has_colour(centres[399], SHADE)[:200].mean() > 0.9 > has_colour(centres[398], SHADE)[:200].mean()
