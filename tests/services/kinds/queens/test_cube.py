from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor

from services.core.errors import InvalidRequest
from services.core.limits import Limits
from services.formats.pictures.png import as_png
from services.formats.pictures.scene import INK
from services.kinds.in_memory import solve_in_memory
from services.kinds.queens.cube import KIND
from tests.pictures import boards_of, stamped

SVG = "{http://www.w3.org/2000/svg}"


def problem(**fields):
    return KIND.problem(KIND.request_type(kind=KIND.name, **fields), Limits())


@pytest.mark.parametrize(
    ("fields", "expected", "headline"),
    [
        ({"n": 5}, (13, True, 13, "complete_search"), "13 queens, the most possible"),
        ({"n": 11}, (121, True, 121, "lattice"), "121 queens, the most possible"),
        ({"n": 4, "dimensions": 5}, (32, True, 32, "local_search"), "32 queens, the most possible"),
        ({"n": 7}, (32, False, 49, "lattice"), "32 queens, of at most 49"),
    ],
)
def test_optimal_is_true_only_with_a_proof(fields, expected, headline, monkeypatch):
    monkeypatch.setattr("services.queens.cubes.most_queens.WORK", 1 << 25)
    result = solve_in_memory(KIND, fields).result
    KIND.result_type.model_validate(result)
    assert (result["queens"], result["optimal"], result["upper_bound"], result["method"]) == expected
    assert KIND.wording.headline(problem(**fields), result) == headline


def test_positions_are_sorted_and_in_the_base():
    from_0, from_1 = (solve_in_memory(KIND, {"n": 4, "base": base}).result["positions"] for base in (0, 1))
    assert from_0 == sorted(from_0) == (np.array(from_1) - 1).tolist()


@pytest.mark.parametrize(("dimensions", "longest"), [(3, 64), (4, 22), (5, 12), (6, 8)])
def test_a_cube_past_the_limit_is_refused(dimensions, longest):
    problem(n=longest, dimensions=dimensions)
    for n in (longest + 1, 10**15):
        with pytest.raises(InvalidRequest, match="BEZZEL_MAX_CUBE_SQUARES"):
            problem(n=n, dimensions=dimensions)


@pytest.mark.parametrize("fields", [{"n": 1}, {"n": 4, "base": 1}, {"n": 3, "dimensions": 4}])
def test_the_text_and_the_svg_show_each_queen_in_her_layer(client, fields):
    job = client.solve({"kind": KIND.name, **fields})
    base, positions = job["base"], job["result"]["positions"]

    drawn = []
    for layer in client.get(job["links"]["txt"]).text.split("\n\n"):
        heading, *rows = layer.splitlines()
        outer = [int(number) for number in heading.removeprefix("Layer ").split(", ")]
        queens = np.argwhere(np.array([row.split() for row in rows]) == "Q") + base
        drawn += [[*outer, *queen] for queen in queens.tolist()]
    assert drawn == positions

    picture = ElementTree.fromstring(client.get(job["links"]["svg"]).data)
    drawn = [
        [*map(int, caption.text.split(", ")), row + base, col + base]
        for board, caption in zip(boards_of(picture), picture.iter(f"{SVG}text"), strict=True)
        for row, col in stamped(board, "queen")
    ]
    assert drawn == positions


def test_the_png_has_ink_on_just_the_squares_with_queens():
    solved = solve_in_memory(KIND, {"n": 3, "dimensions": 4})
    picture, sheet = Image.open(BytesIO(as_png(solved.reader.scene(0)))).convert("RGB"), solved.reader.sheet(0)
    scale = picture.width / sheet.extent[0]
    inked = [
        [*divmod(layer, 3), row, col]
        for layer, (left, top) in enumerate(sheet.corners())
        for row, col in np.ndindex(3, 3)
        if picture.getpixel(((left + col + 0.5) * scale, (top + row + 0.6) * scale)) == ImageColor.getrgb(INK)
    ]
    assert inked == solved.result["positions"]


def test_another_kind_has_no_layers(client):
    job = client.solve({"kind": "queens.solve", "n": 4})
    assert client.get(f"{job['links']['self']}/layers.txt").json["code"] == "wrong_kind"
