import json
from typing import get_args

from bezzel.cli.submitting import solving
from services.queens.solving.one_solution import Choice, Method
from tests.published import SQUARES_TRIED


def by_method(outcome):
    assert outcome.status == 0
    return {row["method"]: row for row in outcome.rows}


def test_every_method_is_run_and_shows_its_time_and_work(bezzel):
    rows = by_method(bezzel("compare 8"))
    assert list(rows) == list(get_args(Method))
    assert all(row["result"] == "solved" and float(row["cpu"]) >= 0 for row in rows.values())
    assert rows["textbook"]["work"] == f"squares_tried={SQUARES_TRIED[8]}"


def test_a_method_that_cannot_serve_says_why(bezzel):
    rows = by_method(bezzel("compare 3"))
    assert (rows["textbook"]["result"], rows["qs4"]["result"]) == ("no solution", "cannot serve")
    assert "can find nothing for n=3" in rows["qs4"]["reason"]


def test_a_slow_method_runs_out_of_time(bezzel):
    row = by_method(bezzel("compare 34 --timeout 0.3"))["textbook"]
    assert row["result"] == "out of time"
    assert "--timeout" in row["reason"]


def test_json_has_a_job_or_a_refusal_for_each_method(bezzel):
    trials = {trial["method"]: trial for trial in json.loads(bezzel("compare 50 --seed 3 --json").out)}
    assert trials["textbook"]["refusal"]["setting"] == "BEZZEL_MAX_TEXTBOOK_ROWS"
    assert trials["qs2"]["job"]["spec"] == {"n": 50, "method": "qs2", "seed": 3}


def test_a_size_that_no_method_takes_is_bad_input(bezzel):
    assert [bezzel(f"compare {n}").status for n in ("0", "eight")] == [2, 2]


def test_solve_offers_every_method(bezzel):
    assert get_args(solving.Method) == get_args(Choice)
    job = json.loads(bezzel("solve 12 --method genetic --population 30 --json").out)
    assert job["spec"]["population"] == 30


def test_solve_tells_its_work(bezzel):
    assert "by textbook, with 876 squares tried" in bezzel("solve 8 --method textbook").err
