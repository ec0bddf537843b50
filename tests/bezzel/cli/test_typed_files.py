"""The files in typed/ are in the forms that real programs print."""

import json
from pathlib import Path

import pytest

TYPED = Path(__file__).parent / "typed"
ONE, TWO = "Valid: a solution of n=4", "Valid: 2 solutions of n=4"

CASES = [
    ("asp-atoms.txt --base 1", 0, ONE),
    ("boards-titled.txt", 0, TWO),
    ("dict-valid.txt", 0, ONE),
    ("digits-as-list.txt --base 1 --as list", 0, TWO),
    ("fen-list.txt", 0, TWO),
    ("framed-O.txt", 2, "'O' is a queen to some people"),
    ("full-stop.txt", 0, ONE),
    ("list-labelled.txt", 0, TWO),
    ("list-of-drawn-boards.json", 0, TWO),
    ("list-on-one-line.txt --base 1", 0, TWO),
    ("list-then-count.txt --base 1", 0, "line 3 as the count of boards"),
    ("minizinc.txt --base 1", 0, ONE),
    ("named-rows-invalid.txt --base 1", 1, "[2, 2] and [3, 1] attack"),
    ("numbered-line.txt --base 1", 0, ONE),
    ("own-constraints.ndjson", 1, "line 2, index 1: The fixed queen on [0, 1] is absent."),
    ("pandas-header.csv", 0, TWO),
    ("prolog.txt --base 1", 0, ONE),
    ("tiling-all-zero.txt --as tiling", 1, "It has no tile"),
    ("tiling-from-zero.txt --missing 0,0", 0, "Valid: a tiling."),
    ("tiling-mostly-zero.txt", 0, "took 10 squares with no tile as missing"),
    ("tiling-unfinished.txt", 0, "took 4 squares with no tile as missing"),
    ("tiling-unfinished.txt --size 8", 1, "The grid is 4 × 4, and the board is 8 × 8."),
    ("title-brackets-attack.txt", 0, ONE),
    ("tuple-list.txt", 0, TWO),
    ("z3-model.txt --base 1", 0, ONE),
    ("blank-hole.txt --missing 2,2", 0, "Valid: a tiling."),
    ("boj-9175.txt", 0, "Valid: a solution of n=12"),
    ("chess-unicode.txt", 0, "Valid: a solution of n=8"),
    ("clingo-block-atoms.txt --base 1 --json", 0, "took the block atoms as blocked squares"),
    ("clingo-outf1.txt --base 1", 0, ONE),
    ("dimacs.txt", 0, ONE),
    ("frame-spaced-dashes.txt", 0, ONE),
    ("gurobi-sol.sol", 0, ONE),
    ("instance-passes-as-solution.json", 2, "holds no queens"),
    ("np-where.txt", 2, "or a list of rows and a list of columns. Add --notation"),
    ("np-where.txt --notation squares", 0, ONE),
    ("ntucoder-2238.txt --size 4 --missing 3,3 --base 1", 0, "Valid: a tiling."),
    ("numbers-in-a-sentence.txt", 2, "line 1"),
    ("pandas-row-col.txt", 0, "Valid: a solution of n=6"),
    ("pulp-all-variables.txt", 0, "Valid: a solution of n=5"),
    ("tiling-letters.txt", 0, "Valid: a tiling."),
]
GRADED = [
    ("rg-record-givens-moved.jsonl --field reply", 2, "it has no n"),
    ("rg-record-givens-moved.jsonl --field reply --puzzle-field metadata.puzzle", 0, "1 absent_fixed_queen"),
    ("rg-record-givens-moved.jsonl --field answer --puzzle-field question", 0, "1 of 1"),
    ("grade-capital-fixed.csv --field Answer", 0, "0 of 2"),
    ("grade-comma-rows.csv --field answer", 0, "2 of 2"),
    ("grade-sep-line.csv --field answer", 0, "1 of 1"),
    ("think-board-then-gives-up.json", 0, "0 of 1"),
    ("answer-tags-inline.json", 0, "1 of 1"),
    ("working-then-answer.json", 0, "1 of 1"),
    ("boxed-array.json", 0, "1 of 1"),
]


@pytest.fixture(autouse=True)
def among_the_files(default_url, monkeypatch):
    monkeypatch.chdir(TYPED)


@pytest.mark.parametrize(("arguments", "status", "said"), CASES)
def test_a_typed_file_gets_the_right_verdict(bezzel, arguments, status, said):
    checked = bezzel(f"check {arguments}")
    assert checked.status == status, checked
    assert said in checked.out + checked.err


@pytest.mark.parametrize(("arguments", "status", "said"), GRADED)
def test_a_typed_file_gets_the_right_score(bezzel, arguments, status, said):
    graded = bezzel(f"grade {arguments}")
    assert (graded.status, said in graded.err) == (status, True), graded


def test_an_instance_is_counted_as_it_is_solved(bezzel):
    assert json.loads(bezzel("count count-param.param --json").out)["result"]["count"] == 1


@pytest.mark.parametrize(("option", "blocked"), [("", 12), ("--diagonals 1", 6), ("--diagonals 0", 0)])
def test_excluded_diagonals_are_kept_clear(bezzel, option, blocked):
    job = json.loads(bezzel(f"solve diagonals.param --json {option}").out)
    assert len(job["spec"].get("blocked", [])) == blocked
    assert not any([row, col] in job["spec"].get("blocked", []) for row, col in enumerate(job["result"]["solution"]))
