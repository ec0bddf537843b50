from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from services.latin.construction import latin_square, magic_square
from tests.pictures import pixels_of


def build(client, **fields):
    return client.solve({"kind": "latin.solve", **fields})["links"]["self"]


def test_numbers_start_at_1_in_either_base(client):
    for base in 0, 1:
        assert client.read(f"{build(client, n=5, base=base)}/board")["cells"][:2] == [[1, 2, 3, 4, 5], [3, 4, 5, 1, 2]]


def test_files_and_windows_cross_blocks(client):
    job, cells = build(client, n=259, magic=True), magic_square(259)
    assert np.array_equal(np.load(BytesIO(client.get(f"{job}/board.npy").data)), cells)
    assert np.array_equal(np.loadtxt(BytesIO(client.get(f"{job}/board.csv").data), delimiter=","), cells)
    assert client.read(f"{job}/board?top=254&left=250")["cells"] == cells[254:, 250:].tolist()


@pytest.mark.parametrize("magic", [False, True])
def test_each_colour_of_a_picture_is_one_symbol(client, magic):
    job, symbols = build(client, n=13, magic=magic), latin_square(13)
    picture = np.array(Image.open(BytesIO(client.get(f"{job}/board.png").data)))
    scale = len(picture) // 13
    colours = [tuple(colour) for colour in picture[::scale, ::scale].reshape(-1, 3)]
    assert len(set(colours)) == len(set(zip(colours, symbols.flat, strict=True))) == 13

    drawing = ElementTree.fromstring(client.get(f"{job}/board.svg").data)
    paths = {path.get("stroke"): path.get("d").count("M") for path in drawing.findall(".//{*}path")}
    assert list(paths.values()) == [13] * 13
    numbers = [int(text.text) for text in drawing.findall(".//{*}text")]
    assert numbers == (magic_square(13) if magic else symbols).ravel().tolist()


@pytest.mark.parametrize("n", [251, 257])
def test_a_large_picture_keeps_every_symbol_apart(client, n):
    picture = pixels_of(client.get(f"{build(client, n=n)}/board.png").data)
    scale = len(picture) // n
    colours = [tuple(colour) for colour in picture[::scale, ::scale].reshape(-1, 3).tolist()]
    assert len(set(colours)) == len(set(zip(colours, latin_square(n).ravel().tolist(), strict=True))) == n


def test_a_square_has_no_tiles_and_an_impossible_one_no_board(client):
    assert client.get(f"{build(client, n=5)}/tiles").json["code"] == "wrong_kind"
    reply = client.get(f"{build(client, n=6)}/board.png")
    assert reply.status_code == 404
    assert "Pólya" in reply.json["detail"]
