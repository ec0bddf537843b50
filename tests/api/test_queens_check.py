import pytest

from api.routes.checks.queens_check import MOST_FAULTS, QueensVerdict
from services.queens.showing.notations import NOTATIONS
from services.queens.solving.construction import construct


def check(client, status=200, **body):
    reply = client.post("/v1/queens/check", json=body)
    assert reply.status_code == status, reply.text
    if status == 200:
        QueensVerdict.model_validate(reply.json)
    return reply.json


def test_a_solution_comes_back_with_its_class_in_the_base(client):
    assert check(client, board="3142", base=1) == {
        "valid": True,
        "complete": True,
        "faults": [],
        "solution": [3, 1, 4, 2],
        "representative": [2, 4, 1, 3],
        "symmetry": "mirror_left_right",
        "class_size": 2,
        "read_as": "Read as the column of each row's queen on a board of 4 × 4, counting from 1.",
    }


def test_a_board_that_is_not_finished_can_be_valid(client):
    verdict = check(client, board=["a1", "b3"], n=8)
    assert verdict.pop("read_as").startswith("Read as names of squares")
    assert verdict == {"valid": True, "complete": False, "faults": []}


def test_each_fault_is_named_in_the_base(client):
    verdict = check(client, board=[[1, 1], [3, 3]], n=4, base=1, fixed=["b4"], blocked=[[3, 3], [4, 4]])
    assert verdict["valid"] is False
    assert [tuple(fault.values()) for fault in verdict["faults"]] == [
        ("absent_fixed_queen", [[1, 2]], "The fixed queen on [1, 2] is absent."),
        ("blocked_square", [[3, 3]], "The queen on [3, 3] stands on a blocked square."),
        ("same_diagonal", [[1, 1], [3, 3]], "The queens on [1, 1] and [3, 3] attack each other along their diagonal."),
    ]


def test_a_million_queens_are_checked_and_their_faults_capped(client):
    columns = construct(10**6).tolist()
    assert check(client, board=columns)["solution"] == columns
    assert len(check(client, board=[0] * 10**6)["faults"]) == MOST_FAULTS


def test_the_last_column_of_a_byte_survives_base_one(client):
    assert max(check(client, board=(construct(256) + 1).tolist(), base=1)["representative"]) == 256


@pytest.mark.parametrize(
    ("body", "pointer"),
    [
        ({"board": [1, 3.5]}, "/board/1"),
        ({"board": [1, 10**30]}, "/board/1"),
        ({"board": {"a": 1}}, "/board"),
        ({"board": "\ud800\0"}, "/board"),
        ({"board": [0], "fixed": ["b2"]}, "/fixed/0"),
        ({"board": [0], "notation": "fen"}, "/notation"),
    ],
)
def test_a_refusal_points_to_its_field(client, body, pointer):
    assert check(client, 422, **body)["errors"][0]["pointer"] == pointer


def test_the_side_is_limited(client):
    assert check(client, board=[0], n=10_000_000)["valid"]
    assert "BEZZEL_MAX_SOLVE_N" in check(client, 422, board=[0], n=10_000_001)["detail"]


@pytest.mark.parametrize(("n", "base"), [(4, 0), (5, 1), (12, 0), (30, 1)])
def test_what_bezzel_writes_can_be_checked(client, n, base):
    job = client.solve({"kind": "queens.solve", "n": n, "seed": 1, "base": base})
    solutions = job["links"]["self"] + "/solutions"
    texts = [client.get(path).text for path in (f"{solutions}/0.txt", f"{solutions}/0", job["links"]["self"])]
    for query in (f"notation={notation}&symmetry={flag}" for notation in NOTATIONS for flag in ("true", "false")):
        csv, ndjson = (client.get(f"{solutions}.{extension}?{query}").text for extension in ("csv", "ndjson"))
        texts += [csv, csv.splitlines()[1], ndjson]
    for notation in NOTATIONS:
        texts += [client.get(f"{solutions}.{end}?notation={notation}&indexed=true").text for end in ("csv", "ndjson")]
    for text in texts:
        assert check(client, board=text, base=base).get("solution") == job["result"]["solution"], text


def test_diagonals_wrap_only_on_a_torus(client):
    assert check(client, board=[0, 2, 4, 1, 3], torus=True)["valid"]
    assert check(client, board=[1, 3, 0, 2])["valid"]
    faults = check(client, board=[1, 3, 0, 2], torus=True)["faults"]
    assert {(fault["code"], str(fault["squares"])) for fault in faults} == {
        ("same_diagonal", "[[1, 3], [2, 0]]"),
        ("same_antidiagonal", "[[0, 1], [3, 2]]"),
    }
