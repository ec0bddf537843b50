import pytest

from api.files.downloads import BROKEN_OFF


def check(client, **body):
    return client.post("/v1/tiling/check", json=body)


@pytest.mark.parametrize("board", [[[7, 7], [7, None]], "My tiling\r\n7;7\r\n7;-1\r\n", ["7 7", "7 0"]])
def test_a_valid_tiling_in_each_form(client, board):
    verdict = check(client, board=board).json
    assert "took 1 square with no tile as missing: [1, 1]" in verdict.pop("read_as")
    assert verdict == {"valid": True, "faults": [], "holes": [[1, 1]]}


@pytest.mark.parametrize(
    ("body", "codes"),
    [
        ({"board": "1 1\n1 0", "size": 8, "missing": [5, 5]}, ["wrong_size"]),
        ({"board": "1 1 2\n1 2 2", "rows": 3, "cols": 2}, ["wrong_size"]),
        ({"board": "1 1 2\n1 2 2", "rows": 2, "cols": 3}, []),
        ({"board": "0 0\n0 0"}, ["no_tile"]),
        ({"board": "x x\nx x"}, ["no_tile"]),
        ({"board": "0 0\n0 0", "missing": [[0, 0], [0, 1], [1, 0], [1, 1]]}, []),
        ({"board": "0 1 2 2\n1 1 0 2\n3 0 0 4\n3 3 4 4", "missing": [0, 0]}, []),
    ],
)
def test_a_tiling_is_held_to_the_question(client, body, codes):
    assert [fault["code"] for fault in check(client, **body).json["faults"]] == codes


def test_our_own_exports_are_valid(client):
    job = client.solve({"kind": "tiling.solve", "rows": 7, "cols": 10, "missing": [3, 3]})["links"]["self"]
    for extension in "txt", "csv":
        assert check(client, board=client.get(f"{job}/board.{extension}").text, missing=[3, 3]).json["valid"]


def test_faults_are_named_in_the_base(client):
    verdict = check(client, board=[[0, 1], [1, 1]], missing=[2, 2], base=1).json
    assert not verdict["valid"]
    found = [(fault["code"], fault["squares"]) for fault in verdict["faults"]]
    assert found == [("covered_hole", [[2, 2]]), ("uncovered_square", [[1, 1]])]


@pytest.mark.parametrize("form", [lambda n: [[1]] * n, lambda n: ["1"] * n, lambda n: "1\r\n" * n])
def test_the_number_of_lines_is_limited(client, form):
    client.settings.max_page_numbers = 50
    assert check(client, board=form(50)).status_code == 200
    assert "BEZZEL_MAX_PAGE_NUMBERS" in check(client, board=form(51)).json["detail"]


def test_faults_are_capped(client):
    assert len(check(client, board=[list(range(1, 5000))]).json["faults"]) == 100


@pytest.mark.parametrize(
    ("body", "pointer"),
    [
        ({"board": []}, "/board"),
        ({"board": [[]]}, "/board"),
        ({"board": " "}, "/board"),
        ({"board": "1,1,2\n1,2,2\n" + BROKEN_OFF.decode()}, "/board"),
        ({"board": 5}, "/board"),
        ({"board": [[1, 1], [1, 0.5]]}, "/board/1/1"),
        ({"board": [[1, 10**30]]}, "/board/0/1"),
        ({"board": [[1, 1], [1, 0]], "missing": [2, 0]}, "/missing"),
        ({"board": [[1, 1], [1, 0]], "rows": 2}, "/cols"),
    ],
)
def test_a_bad_request_names_its_field(client, body, pointer):
    reply = check(client, **body)
    assert (reply.status_code, reply.json["errors"][0]["pointer"]) == (422, pointer)


@pytest.mark.parametrize(
    ("board", "code", "words"),
    [
        ("A A A\nB B B", "not_an_l", "lettered A"),
        ("0 0 0 1 1 0\n0 1 0 2 1 2", "overlap", "covers [0, 1]"),
    ],
)
def test_letters_and_lists_of_tiles_have_their_faults_named(client, board, code, words):
    fault = client.post("/v1/tiling/check", json={"board": board}).json["faults"][0]
    assert (fault["code"], words in fault["detail"]) == (code, True)
