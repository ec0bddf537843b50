from fractions import Fraction
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from PIL import Image

from services.core.checkpoint import carry_on
from services.kinds.in_memory import solve_in_memory
from services.kinds.kind import Stored
from services.kinds.queens.occupancy import KIND
from services.queens.board import Board
from services.queens.listing.selection import Selection
from services.queens.occupancy.tally import tally
from tests.naive_queens import naive_solutions, small_boards
from tests.published import BY_FIRST_COLUMN, SOLUTIONS

SVG = "{http://www.w3.org/2000/svg}"


@pytest.mark.parametrize("n", BY_FIRST_COLUMN)
def test_the_first_row_is_as_published(n):
    result = solve_in_memory(KIND, {"n": n}).result
    assert (result["cells"][0], result["count"]) == (BY_FIRST_COLUMN[n], SOLUTIONS[n])


@given(small_boards())
def test_every_square_matches_the_naive_twin(board):
    cells = np.zeros((board.n, board.n), int)
    for solution in naive_solutions(board):
        cells[range(board.n), solution] += 1
    fields = {"n": board.n, "fixed": list(map(list, board.fixed)), "blocked": list(map(list, board.blocked))}
    assert solve_in_memory(KIND, fields).result["cells"] == cells.tolist()


@pytest.mark.parametrize("n", range(1, 15))
def test_an_open_board_s_anchors_give_what_all_its_solutions_do(n):
    selection = Selection(Board(n))
    cells = tally(n, selection.pieces(Fraction(0), Fraction(len(selection.roots())), carry_on))
    if selection.is_halved:
        cells = cells + np.fliplr(cells)
    result = solve_in_memory(KIND, {"n": n}).result
    assert (result["cells"], result["count"]) == (cells.tolist(), SOLUTIONS[n])


def test_shards_add_up_and_store_no_solution(client):
    job = client.solve({"kind": "queens.occupancy", "n": 16})
    assert job["result"]["count"] == SOLUTIONS[16]
    assert job["progress"]["shards_total"] > 1
    assert client.sql("SELECT * FROM chunks") == []


def test_a_tally_that_does_not_add_up_is_no_result():
    with pytest.raises(ValueError, match="add up"):
        KIND.merge(Board(2, blocked=((0, 0),)), [{"cells": [[0, 1], [0, 1]]}], Stored(0, 0))
    with pytest.raises(ValueError, match="symmetric"):
        KIND.merge(Board(2, torus=True), [{"cells": [[1, 0], [0, 0]]}], Stored(0, 0))
    with pytest.raises(ValueError, match="whole solutions"):
        KIND.merge(Board(2), [{"cells": [[1, 0], [0, 0]]}], Stored(0, 0))


def test_the_tables_and_pictures_show_the_cells(client):
    job = client.solve({"kind": "queens.occupancy", "n": 8, "blocked": ["b4"]})
    links, cells = job["links"], np.array(job["result"]["cells"])
    assert np.array_equal(np.loadtxt(BytesIO(client.get(links["csv"]).data), delimiter=","), cells)
    assert np.array_equal(np.loadtxt(BytesIO(client.get(links["txt"]).data)), cells)

    drawn = np.zeros_like(cells)
    for square in ElementTree.fromstring(client.get(links["svg"]).data).iterfind(f"{SVG}rect[{SVG}title]"):
        drawn[tuple(round(float(square.get(axis))) for axis in "yx")] = int(square.find(f"{SVG}title").text)
    assert np.array_equal(drawn, cells)
    labels = ElementTree.fromstring(client.get(links["svg"]).data).findall(f"{SVG}text")[:-1]
    assert [int(label.text) for label in labels] == cells[cells > 0].tolist()

    picture = Image.open(BytesIO(client.get(links["png"]).data)).convert("L")
    step = picture.width // 8
    lightness = np.asarray(picture)[10 : 8 * step : step, 10::step]
    by_use = lightness.ravel()[np.argsort(cells.ravel())].tolist()
    assert by_use == sorted(by_use, reverse=True)
    assert len(set(by_use)) == len(np.unique(cells))


@pytest.mark.parametrize("fields", [{"n": 1}, {"n": 3}, {"n": 5}, {"n": 8, "fixed": ["a1", "b2"]}, {"n": 13}])
def test_every_occupancy_can_be_drawn(client, fields):
    job = client.solve({"kind": "queens.occupancy", **fields})
    assert ("reason" in job["result"]) == (job["result"]["count"] == 0)
    assert [client.get(job["links"][name]).status_code for name in ("svg", "png")] == [200, 200]


@pytest.mark.parametrize(("fields", "pointer"), [({"n": 34, "torus": True}, "/n"), ({"n": 33}, "/n")])
def test_what_is_not_served_is_refused(client, fields, pointer):
    reply = client.post("/v1/jobs", json={"kind": "queens.occupancy", **fields})
    assert reply.json["errors"][0]["pointer"] == pointer
