from bisect import bisect_right

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

GRADES = "/v1/queens/grades"
QUESTION = {"n": 4, "fixed": [[0, 1]]}

ANSWERS = [
    ("_ Q _ _\n_ _ _ Q\nQ _ _ _\n_ _ Q _", None),
    ([1, 3, 0, 2], None),
    ("b4 d3 a2 c1", None),
    ([2, 0, 3, 1], "absent_fixed_queen"),
    ([1, 3, 1, 2], "same_column"),
    ("_ Q _ _\n_ _ _ Q\nQ _ _ _\n_ _ _ _", "incomplete"),
    ([1, 3], "incomplete"),
    ([1, 3, 0, 7], "off_board"),
    ([[0, 1], [1, 3], [2, 0], [9, 2]], "off_board"),
    ("b4 d3 a2 h1", "off_board"),
    ("_ Q _ _ _\n_ _ _ Q _\nQ _ _ _ _\n_ _ Q _ _\n_ _ _ _ Q", "wrong_size"),
    ("", "absent_fixed_queen"),
    ([1, 3, 0, 2, 4], "wrong_size"),
    ("Here it is:\n```\n_ Q _ _\n_ _ _ Q\nQ _ _ _\n_ _ Q _\n```", None),
    ("I give up.", "unreadable"),
    (None, "unreadable"),
    (3.5, "unreadable"),
    ({"queens": "somewhere"}, "unreadable"),
]


def grades(client, items):
    reply = client.post(GRADES, json={"items": items})
    assert reply.status_code == 200, reply.text
    return reply.json["grades"]


def test_each_answer_gets_its_grade_in_order(client):
    graded = grades(client, [QUESTION | {"board": board} for board, _ in ANSWERS])
    assert [(board, grade["code"]) for (board, _), grade in zip(ANSWERS, graded, strict=True)] == ANSWERS
    assert all(grade["correct"] == (grade["code"] is None) == (grade["detail"] is None) for grade in graded)
    assert grades(client, []) == []


def test_a_grade_repeats_the_id_and_shows_what_was_read(client):
    items = [
        {"id": "a", "n": 4, "base": 1, "board": "Let me see.\n\\boxed{1, 2, 3, 4}"},
        {"id": 0, "n": 4, "board": "No."},
        {"n": 4, "board": "b4"},
    ]
    wrong, unreadable, incomplete = grades(client, items)
    assert (wrong["id"], wrong["code"], wrong["solution"]) == ("a", "same_diagonal", [1, 2, 3, 4])
    assert wrong["read_as"].startswith("Found in its last \\boxed{}, from line 2. Read as the column of each row")
    assert (unreadable["id"], unreadable["solution"], unreadable["read_as"]) == (0, None, None)
    assert (incomplete["solution"], "id" in incomplete) == (None, False)


@pytest.mark.parametrize(
    "puzzle",
    ["Finish it.\n.Q..\n....\n....\n....", ["_Q__", *["____"] * 3], [list("_Q__"), *[list("____")] * 3], "1Q2/4/4/4"],
)
def test_a_drawn_puzzle_gives_the_size_and_the_fixed_queens(client, puzzle):
    items = [{"puzzle": puzzle, "board": board, "base": 1} for board in ("2 4 1 3", "3 1 4 2", "2 4 1 3 5")]
    assert [grade["code"] for grade in grades(client, items)] == [None, "absent_fixed_queen", "wrong_size"]


def test_a_torus_is_graded_as_one(client):
    assert not grades(client, [{"board": [1, 3, 0, 2], "n": 4, "torus": True}])[0]["correct"]


def test_a_puzzles_answer_is_right_and_its_neighbours_is_not(client):
    puzzles = client.read(client.solve({"kind": "queens.puzzles", "n": 20, "count": 20})["links"]["puzzles"])["puzzles"]
    for shift, code in (0, None), (1, "absent_fixed_queen"):
        items = [{"board": puzzles[at - shift]["answer"], "fixed": puzzles[at]["fixed"], "n": 20} for at in range(20)]
        assert {grade["code"] for grade in grades(client, items)} == {code}


SCALARS = st.none() | st.booleans() | st.integers() | st.text("Q_ .,\n[]()-0123a\0é") | st.text()
ANY_JSON = st.recursive(
    SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=5), inner), max_leaves=9
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(ANY_JSON, max_size=10))
def test_no_answer_is_refused(client, boards):
    assert len(grades(client, [QUESTION | {"board": board} for board in boards])) == len(boards)


@pytest.mark.parametrize(
    ("item", "pointer"),
    [
        ({"board": "?", "n": 4, "fixed": [[4, 4]]}, "/fixed/0"),
        ({"board": [1, 3, 0, 2], "n": 4, "blocked": ["?"]}, "/blocked/0"),
        ({"board": None, "n": "4"}, "/n"),
        ({"board": [0], "n": 10**8}, "/n"),
        ({"board": [0], "fixd": []}, "/fixd"),
        ({"board": "0"}, "/n"),
        ({"board": "0", "puzzle": "1 3 0 2"}, "/puzzle"),
        ({"board": "0", "puzzle": ".Q..\n....\n....\n....", "n": 5}, "/puzzle"),
        ({"board": "0", "n": 1, "id": [1]}, "/id"),
        ({"n": 4}, "/board"),
        ("b4 d3 a2 c1", ""),
    ],
)
def test_a_fault_in_the_question_is_refused_in_its_place(client, item, pointer):
    reply = client.post(GRADES, json={"items": [{"board": [0], "n": 1}, item]})
    assert (reply.status_code, reply.json["errors"][0]["pointer"]) == (422, f"/items/1{pointer}")


def test_an_answer_nested_as_deeply_as_a_body_may_be_gets_a_grade(client):
    statuses = set()

    def status(depth):
        reply = client.post(GRADES, data='{"items": [{"n": 4, "board": ' + "[" * depth + "]" * depth + "}]}")
        statuses.add(reply.status_code)
        return reply.status_code

    bisect_right(range(100_000), 200, key=status)  # it tries the first depth that gets no grade
    assert statuses == {200, 400}


def test_the_number_of_items_has_a_limit(client):
    assert client.post(GRADES, json={"items": [{}] * 10_001}).json["setting"] == "BEZZEL_MAX_GRADE_ITEMS"
