import csv
import io
import json

import pyarrow.parquet
import pytest


@pytest.fixture
def links(client):
    return client.solve({"kind": "queens.puzzles", "n": 10, "count": 600, "seed": 3})["links"]


def all_puzzles(client, links, **query):
    return client.read(links["puzzles"], limit=600, **query)["puzzles"]


def test_the_text_shows_the_puzzle_and_its_solution(client):
    links = client.solve({"kind": "queens.puzzles", "n": 6, "count": 5})["links"]
    for puzzle in client.read(links["puzzles"])["puzzles"]:
        shown = puzzle["question"].split("\n\n")[1]
        for text, queens in (
            (shown, puzzle["fixed"]),
            (puzzle["answer"], list(map(list, enumerate(puzzle["solution"])))),
        ):
            expected = [["Q" if [row, col] in queens else "_" for col in range(6)] for row in range(6)]
            assert [line.split(" ") for line in text.split("\n")] == expected


def test_pages_follow_each_other(client, links):
    page, puzzles = {"next": f"{links['puzzles']}?limit=250"}, []
    while page["next"]:
        page = client.read(page["next"])
        assert (page["total"], page["offset"]) == (600, len(puzzles))
        puzzles += page["puzzles"]
    assert puzzles == all_puzzles(client, links)
    assert client.read(links["puzzles"], offset=10**9) == {"total": 600, "offset": 10**9, "next": None, "puzzles": []}


def test_base_moves_the_numbers_alone(client, links):
    zero, one = (all_puzzles(client, links, base=base)[0] for base in (0, 1))
    assert one == zero | {
        "fixed": [[row + 1, col + 1] for row, col in zero["fixed"]],
        "solution": [col + 1 for col in zero["solution"]],
    }


def read_csv(data):
    rows = csv.DictReader(io.StringIO(data.decode("ascii"), newline=""))
    return [row | {name: json.loads(row[name]) for name in ("effort", "fixed", "solution", "n")} for row in rows]


READERS = {
    "csv": read_csv,
    "ndjson": lambda data: list(map(json.loads, data.splitlines())),
    "parquet": lambda data: pyarrow.parquet.read_table(io.BytesIO(data)).to_pylist(),
}


@pytest.mark.parametrize("name", READERS)
def test_each_file_holds_what_the_pages_do(client, links, name):
    puzzles = all_puzzles(client, links)
    for query, expected in ("", puzzles), ("?offset=250&limit=20", puzzles[250:270]), ("?offset=600", []):
        reply = client.get(links[name] + query)
        assert READERS[name](reply.data) == expected
        if name != "parquet":
            assert int(reply.headers["Bezzel-Lines"]) == reply.data.count(b"\n")


def test_the_text_file_holds_the_questions_alone(client, links):
    reply = client.get(links["txt"])
    assert reply.text == "".join(puzzle["question"] + "\n\n" for puzzle in all_puzzles(client, links))
    assert int(reply.headers["Bezzel-Lines"]) == reply.text.count("\n")


def test_csv_text_stays_text_and_never_looks_broken_off(client, links):
    text = client.get(links["csv"]).text
    assert '\n"' not in text
    for _, *cells, _ in csv.reader(io.StringIO(text, newline="")):
        assert all(cell[0].isalpha() or cell[0] in "[_" for cell in cells)


def test_a_page_has_a_limit_and_a_file_has_none(client, links):
    client.settings.max_page_numbers = 1000
    assert client.get(links["puzzles"]).json["setting"] == "BEZZEL_MAX_PAGE_NUMBERS"
    assert client.get(links["csv"]).status_code == 200


@pytest.mark.parametrize("name", ["puzzles", *READERS])
def test_damage_is_an_error(client, links, name):
    client.sql("UPDATE chunks SET checksum = checksum + 1")
    assert client.get(links[name]).json["code"] == "damaged_result"
