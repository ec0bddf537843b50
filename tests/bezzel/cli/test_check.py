import json
import random
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from bezzel import Client
from tests.support.processes import bezzel_environment

NOTATIONS = ("columns", "matrix", "rows", "algebraic", "squares")
RECORDS = ({}, {"indexed": True}, {"symmetry": True})
SIX = "1 3 5 0 2 4\n2 5 1 4 0 3\n3 0 4 1 5 2\n4 2 0 5 3 1\n"


@pytest.fixture
def python_client(service):
    with Client(service.url, api_key="") as client:
        yield client


def verdict(run, text, options="", encoding="utf-8"):
    Path("file").write_bytes(text.encode(encoding))
    checked = run(f"check file --json {options}")
    assert checked.out, checked.err
    return json.loads(checked.out)


@pytest.mark.parametrize("format", ["csv", "ndjson", "npy", "parquet"])
def test_every_export_is_a_valid_list(offline, python_client, format):
    job = python_client.run("queens.enumerate", n=7)
    for notation, record, base in product(NOTATIONS, RECORDS, (0, 1)):
        if format != "npy" or notation not in ("rows", "algebraic"):
            python_client.download(job, f"all.{format}", notation=notation, base=base, **record).rename("all")
            checked = offline("check all")
            assert checked[:2] == (0, "Valid: 40 solutions of n=7, none repeated.\n"), (notation, record, base)


@pytest.mark.parametrize("format", ["csv", "ndjson", "npy", "parquet"])
@pytest.mark.parametrize(("request_", "count"), [({"n": 3}, 0), ({"n": 1}, 1), ({"n": 4, "limit": 1}, 1)])
def test_the_shortest_lists_are_read(offline, python_client, format, request_, count):
    python_client.download(python_client.run("queens.enumerate", **request_), f"all.{format}")
    assert json.loads(offline(f"check all.{format} --json").out)["solutions"] == count


@pytest.mark.parametrize("format", ["csv", "ndjson"])
@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_damaged_export_gets_the_verdict_that_the_full_reader_gives(
    offline, python_client, monkeypatch, format, notation
):
    monkeypatch.setattr("services.reading.choosing.HEAD_CHARACTERS", 1)
    job, chance = python_client.run("queens.enumerate", n=6), random.Random(notation)
    for record in RECORDS:
        text = python_client.download(job, f"all.{format}", notation=notation, **record).read_text()
        for place in chance.sample(range(text.index("\n"), len(text)), 5):
            Path("file").write_text(text[:place] + chance.choice(["", *"01,.Qa"]) + text[place + 1 :])
            quick = offline("check file --as list")
            with monkeypatch.context() as patch:
                patch.setattr("bezzel.cli.files.plain_lines.PlainLines.columns", lambda *_: None)
                full = offline("check file --as list")
            is_damaged_beside_the_solution = "symmetry" in record and (full.status, quick.status) == (2, 0)
            assert full[:2] == quick[:2] or is_damaged_beside_the_solution, Path("file").read_text()


@pytest.mark.parametrize("name", ["all.csv", "all.ndjson", "all.npy", "all.parquet"])
def test_a_list_that_was_cut_short_is_refused(offline, python_client, name):
    path = python_client.download(python_client.run("queens.enumerate", n=7), name)
    path.write_bytes(path.read_bytes()[:-6])
    refused = offline("check", name)
    assert refused.status == 2
    assert "cut short" in refused.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_list_from_excel_is_read(offline, encoding):
    text = "sep=;\r\nMine;;;\r\nrow_1;row_2;row_3;row_4;\r\n2,0;4,0;1,0;3,0;\r\n;;;;\r\n3;1;4;4;\r\n"
    [fault] = verdict(offline, text, encoding=encoding)["faults"]
    assert (fault["line"], fault["code"], fault["squares"]) == (6, "same_column", [[3, 4], [4, 4]])


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("5 4 3 2 1 0", "same_antidiagonal"),
        ("5 0 1 3 4 2", "same_diagonal"),
        ("5 3 1 6 4 2", "off_board"),
        ("5 3 1 -1 4 2", "not_one_queen"),
        ("2 5 1 4 0 3", "repeated_solution"),
        ("4 2 0 5 3 1", "repeated_solution"),
    ],
)
def test_a_fault_in_a_list_is_named_with_its_line(offline, monkeypatch, line, code):
    monkeypatch.setattr("bezzel.cli.files.solution_lists.BLOCK_CHARACTERS", 10)
    monkeypatch.setattr("services.reading.choosing.HEAD_CHARACTERS", 1)
    checked = verdict(offline, f"{SIX}\n{line}\n")
    assert [(fault["line"], fault["code"]) for fault in checked["faults"]] == [(6, code)]
    assert offline("check file").status == 1


@pytest.mark.parametrize(
    ("text", "status", "cause"),
    [
        ("[NaN,3,0,2]\n[2,0,3,1]\n", 1, "line 1, index 0: Row 0 does not have exactly one queen"),
        ("row_0,row_1,row_2,row_3\n#REF!,3,0,2\n2,0,3,1\n", 2, "line 2: Entry 1 is '#REF!'"),
    ],
)
def test_a_damaged_first_entry_is_not_taken_for_a_title(offline, text, status, cause):
    refused = offline("check - --as list", stdin=text.encode())
    assert refused.status == status
    assert cause in refused.out + refused.err


def test_a_list_may_be_one_json_document(offline, python_client, service):
    job = python_client.run("queens.enumerate", n=6)
    page = service.get(f"/v1/jobs/{job.id}/solutions", symmetry=True)
    for document, indent in product((page, list(python_client.solutions(job))), (None, 2)):
        checked = verdict(offline, json.dumps(document, indent=indent))
        assert (checked["valid"], checked["solutions"]) == (True, 4)


def test_a_list_is_held_to_fixed_and_blocked_squares(offline):
    assert [fault["line"] for fault in verdict(offline, SIX, "--fixed b6")["faults"]] == [2, 3, 4]
    assert [fault["code"] for fault in verdict(offline, SIX, "--blocked 0,2")["faults"]] == ["blocked_square"]


def test_a_drawn_row_with_two_queens_is_a_fault(offline):
    text = '[".Q..","...Q","Q...","..Q."]\n["..Q.","Q..Q","...Q",".Q.."]\n'
    assert [(fault["line"], fault["code"]) for fault in verdict(offline, text)["faults"]] == [(2, "not_one_queen")]


def test_a_list_is_judged_as_a_naive_check_judges_it(offline):
    boards = np.array(list(product(range(5), repeat=5)))
    np.save("all.npy", boards)
    pairs = [(upper, lower) for lower in range(5) for upper in range(lower)]
    right = sum(all(abs(board[a] - board[b]) not in (0, b - a) for a, b in pairs) for board in boards.tolist())
    checked = json.loads(offline("check all.npy --as list --json").out)
    assert (checked["faulty"], len(checked["faults"])) == (len(boards) - right, 20)


def test_a_huge_solution_is_checked_from_a_pipe(bezzel):
    solved = bezzel("solve 100,000")
    assert bezzel("check -", stdin=solved.out.encode()).out.startswith("Valid: 1 solution of n=100000")


@pytest.mark.parametrize(
    "text",
    [
        "1 3 0 2",
        "1\r\n3\r\n0\r\n2\r\n",
        ".Q..\n...Q\nQ...\n..Q.",
        "Answer 12;;;\n0;1;0;0\n0;0;0;1\n1;0;0;0\n0;0;1;0",
        "[[0, 1, 0, 0],\n [0, 0, 0, 1],\n [1, 0, 0, 0],\n [0, 0, 1, 0]]",
        "[[2, 0], [0, 1], [3, 2], [1, 3]]",
        "b4\nd3\na2\nc1",
        '{"board": [1, 3, 0, 2]}',
    ],
)
def test_a_queens_board_is_recognised(bezzel, text):
    assert verdict(bezzel, text, "-n 4", "utf-16")["solution"] == [1, 3, 0, 2]


@pytest.mark.parametrize("board", ["2 --missing 0,1", "2x3", "3x2", "8 --missing 3,4", "9x6"])
def test_a_saved_tiling_is_recognised(bezzel, board):
    for name in "floor.txt", "floor.csv", "floor.npy":
        bezzel(f"tile {board} -o {name}")
        assert bezzel("check", name)[:2] == (0, "Valid: a tiling.\n")


@pytest.mark.parametrize(
    ("text", "options", "headline"),
    [
        ("0 1 2 3", "", "Not valid as a queens board"),
        (".Q..\n....\n....\n....", "", "Not complete"),
        ("1 1 1\n2 2 2", "", "Not valid as a tiling"),
        ("1 0\n1 1", "--missing 0,0", "Not valid as a tiling"),
    ],
)
def test_a_faulty_board_fails(bezzel, text, options, headline):
    checked = bezzel(f"check - {options}", stdin=text.encode())
    assert (checked.status, checked.out[: len(headline)]) == (1, headline)


@pytest.mark.parametrize(("text", "cause"), [("", "empty"), ("2 4 1 3", "--base 1"), ("1 1 2\n1 ? 2\n3 3 4", "Line 2")])
def test_an_unreadable_board_is_bad_input(bezzel, text, cause):
    refused = bezzel("check -", stdin=text.encode())
    assert refused.status == 2
    assert cause in refused.err


def test_whole_numbers_in_json_may_have_a_point(bezzel):
    assert verdict(bezzel, '{"board": [1.0, 3.0, 0.0, 2.0]}')["solution"] == [1, 3, 0, 2]
    Path("file").write_text('{"board": [1.5, 3.0, 0.0, 2.0]}')
    assert "whole number" in bezzel("check file").err


def test_checking_loads_none_of_the_server():
    script = "import sys, bezzel.cli.checking.verdicts; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], env=bezzel_environment(), text=True).split()
    assert "services.reading.boards" in loaded
    assert {"flask", "numba", "pydantic", "sqlalchemy"}.isdisjoint(loaded)


def test_each_file_of_a_class_gets_a_line(bezzel):
    first, *others = SIX.splitlines(keepends=True)
    submissions = {
        "ann.txt": (SIX, "passed", "none missing"),
        "bob/out.txt": ("".join(others), "failed", "3 of the 4 solutions"),
        "cy.txt": (first * 2 + "".join(others[1:]), "failed", "repeats the solution at line 1"),
        "di.txt": (first, "failed", "1 of the 4 solutions"),
        "ed.txt": ("", "failed", "0 of the 4 solutions"),
        "flo.txt": ("1 3 0 2\n2 0 3 1", "unreadable", "-n says 6"),
        "gus.txt": ('{"solution": [1, 3, 5, 0, 2, 4], "fixed": ["b6"]}\n' * 4, "failed", "repeats"),
        "hal.txt": ("246135\n362514\n415263\n531642\n", "passed", "none missing"),
    }
    Path("class/bob").mkdir(parents=True)
    Path("class/.DS_Store").write_bytes(b"\x81")
    for name, (text, _, _) in submissions.items():
        Path("class", name).write_text(text)
    checked = bezzel("check class --all -n 6")
    for row, (name, (_, result, words)) in zip(checked.rows, submissions.items(), strict=True):
        assert (row["file"], row["result"], words in row["detail"]) == (f"class/{name}", result, True), row
    assert (checked.status, checked.err) == (2, "2 of 8 files passed.\n")
    assert bezzel("check class/ann.txt class/bob --all").status == 1
    assert bezzel("check class/ann.txt class/bob").status == 0
    assert verdict(bezzel, first, "--all --fixed b6")["complete"]


def test_a_long_list_keeps_its_heading_its_base_and_its_count(offline, python_client):
    boards = [
        " ".join(str(col + 1) for col in board)
        for board in python_client.solutions(python_client.run("queens.enumerate", n=11))
    ]
    text = "\n".join(["My list", "11", *boards, "2680"])
    assert verdict(offline, text)["solutions"] == 2680
    assert offline("check -", stdin=text.replace("2680", "2679").encode()).status == 2
