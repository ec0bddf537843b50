import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest

from tests.flaky_proxy import FlakyProxy, cut_after, reply_with

SIX = ["1 3 5 0 2 4", "2 5 1 4 0 3", "3 0 4 1 5 2", "4 2 0 5 3 1"]


def test_a_range_of_counts_is_a_table(bezzel):
    counted = bezzel("count 4..6 8 --no-reuse")
    assert [(row["n"], row["solutions"], row["unique"]) for row in counted.rows] == [
        ("4", "2", "1"),
        ("5", "10", "2"),
        ("6", "4", "1"),
        ("8", "92", "12"),
    ]
    assert all(float(row["time"]) >= 0 for row in counted.rows)
    assert (counted.status, counted.err) == (0, "")


def test_json_is_a_job_for_one_size_and_a_list_for_a_range(bezzel):
    assert json.loads(bezzel("count 10 --json").out)["result"]["count"] == 724
    assert [job["result"]["count"] for job in json.loads(bezzel("count 10..10 --json").out)] == [724]


def test_a_pipe_gets_the_bare_result_and_the_words_go_to_stderr(bezzel):
    listed = bezzel("enumerate 6")
    assert listed.out.splitlines() == SIX
    assert "4 solutions" in listed.err
    assert bezzel("tile 2 --missing 0,1").out == "1\t0\n1\t1\n"


def test_squares_may_be_names_or_pairs_in_either_base(bezzel):
    assert bezzel("enumerate 6 --fixed b6").out.splitlines() == SIX[:1]
    assert bezzel("enumerate 6 --blocked '0,1;0,2' --blocked d6").out.splitlines() == SIX[3:]
    assert bezzel("solve 4 --fixed 1,2 --base 1").out == "2 4 1 3\n"


def test_no_solution_is_a_success_that_says_why(bezzel):
    for line in "solve 3", "tile 5 --missing 0,1":
        answer = bezzel(line)
        assert (answer.status, answer.out, answer.err[:3]) == (0, "", "No ")


def test_tilings_are_counted(bezzel):
    assert bezzel("tile 2x6 --count").rows[0]["result"] == "4"


@pytest.mark.parametrize("base", [0, 1])
def test_a_csplib_file_from_windows_is_solved(bezzel, base):
    Path("four.param").write_text("letting n = 4\r\nletting blocks = [[1, 2]]\r\n", "utf-16")
    assert bezzel(f"solve four.param --base {base}").out.split() == [str(col + base) for col in (2, 0, 3, 1)]


def test_a_csplib_file_is_counted_and_listed_with_further_squares(bezzel):
    Path("six.param").write_text("letting n = 6\nletting blocks = [[1, 2], [1, 3]]\n")
    assert bezzel("count six.param").rows[0]["solutions"] == "2"
    assert bezzel("enumerate six.param --blocked 0,3").out.splitlines() == SIX[3:]


def test_a_fault_in_a_csplib_file_names_its_line(bezzel):
    Path("four.param").write_text("letting n = 4\nletting blocks = [[1, 9]]\n")
    assert bezzel("solve four.param").err.startswith("four.param, line 2: [1, 9] is off the board")


def test_the_extension_chooses_the_format(bezzel):
    for line in "enumerate 6 -o all.npy", "enumerate 6 -o all.csv", "solve 8 -o one.png", "tile 2x3 -o floor.svg":
        assert bezzel(line)[:2] == (0, "")
    assert np.load("all.npy").shape == (4, 6)
    assert Path("all.csv").read_text().splitlines()[1:] == [line.replace(" ", ",") for line in SIX]
    assert Path("one.png").read_bytes().startswith(b"\x89PNG")
    assert "<svg" in Path("floor.svg").read_text()


def test_a_saved_table_keeps_a_label_from_being_a_formula(bezzel):
    bezzel("count 4..5 --label '=1+1' -o counts.csv")
    rows = list(csv.DictReader(Path("counts.csv").read_text().splitlines()))
    assert [(row["n"], row["count"], row["label"]) for row in rows] == [("4", "2", "'=1+1"), ("5", "10", "'=1+1")]


def test_a_failed_download_leaves_the_old_file(bezzel, service, monkeypatch):
    Path("all.csv").write_text("old")
    with FlakyProxy(service.url) as proxy:
        monkeypatch.setenv("BEZZEL_URL", proxy.url)
        proxy.misbehave(cut_after(500), reply_with(500), only=".csv")
        assert bezzel("enumerate 8 -o all.csv").status == 3
    assert [path.read_text() for path in Path().glob("all.csv*")] == ["old"]


def test_nothing_is_saved_when_there_is_no_solution(bezzel):
    assert bezzel("tile 5 --missing 0,1 -o floor.png").status == 1
    assert not list(Path().glob("floor*"))


def test_a_failed_job_says_how_to_go_on(bezzel):
    failed = bezzel("count 21 --timeout 0.01 --json")
    assert failed.status == 1
    assert f"bezzel jobs resume {json.loads(failed.out)['id']} --timeout" in failed.err


def test_a_refusal_names_the_size_at_fault(bezzel):
    refused = bezzel("count 8 40")
    assert (refused.status, refused.out) == (2, "")
    assert refused.err.startswith("n=40: n: ")
    assert "BEZZEL_MAX_SEARCH_N" in refused.err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("count eight", "4..18"),
        ("count 9..4", "4..9"),
        ("count 1..10001", "10,000"),
        ("count 8 --fixed 1,2,3", "--fixed"),
        ("run queens.count 8", "n=8"),
        ("run queens.count n=8 n=9", "twice"),
        ("enumerate 8 -o absent/all.csv", "No such file"),
        ("enumerate 8 -o all.csv --detach", "jobs watch"),
        ("solve 8.5", "neither"),
        ("tile 6 --count -o b.txt", ".csv"),
        ("tile 8by8", "100x250"),
        ("tile 8 --missing b4", "row,col"),
        ("batch absent.csv", "No such file"),
        ("count 8 --detach", "bezzel serve"),
    ],
)
def test_bad_input_is_refused_before_any_service_is_started(offline, line, cause):
    refused = offline(line)
    assert (refused.status, refused.out) == (2, "")
    assert cause in refused.err
    assert not Path("data").exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("count 8 -o counts.png", ".csv"),
        ("enumerate 8 -o all.xlsx", ".parquet"),
        ("enumerate 8 -o all", "extension"),
        ("run queens.cuont n=8", "queens.count"),
        ("run queens.count n=8 fixed=1,2,3", "fixed: '1,2,3' is not a list of squares"),
        ("run queens.enumerate n=8 unique=perhaps", "unique"),
        ("run queens.count n=8 idempotency_key=1", "idempotency_key"),
    ],
)
def test_a_request_that_its_kind_cannot_serve_makes_no_job(bezzel, line, cause):
    refused = bezzel(f"{line} --label never-made")
    assert (refused.status, refused.out) == (2, "")
    assert cause in refused.err
    assert bezzel("jobs list --label never-made").out == ""


def test_run_types_its_values_by_the_kind_s_schema(bezzel):
    job = json.loads(bezzel("run queens.solve n=8 fixed=b4;0,0 method=Backtracking label=007 reuse=no --json").out)
    assert job["spec"] == {"n": 8, "fixed": [[0, 0], [4, 1]], "method": "backtracking", "seed": 0}
    assert (job["label"], job["reused"]) == ("007", False)


def test_a_bezzel_url_that_does_not_answer_is_an_error(offline, default_url, monkeypatch):
    monkeypatch.setenv("BEZZEL_URL", default_url)
    failed = offline("count 8")
    assert failed.status == 3
    assert default_url in failed.err
    assert not Path("data").exists()


def test_a_service_at_the_default_address_is_used(offline, service, monkeypatch):
    monkeypatch.setattr("bezzel.client.transport.DEFAULT_URL", service.url)
    assert offline("count 8").err == ""
    assert not Path("data").exists()


def test_a_wrong_key_names_the_variable(bezzel, monkeypatch):
    monkeypatch.setenv("BEZZEL_API_KEY", "bzl_wrong")
    refused = bezzel("count 8")
    assert refused.status == 3
    assert "BEZZEL_API_KEY" in refused.err


def test_counts_are_saved_as_an_oeis_b_file(bezzel):
    assert bezzel("count 5..6 1..4 -o b000170.txt").status == 0
    assert Path("b000170.txt").read_bytes() == b"1 1\n2 0\n3 0\n4 2\n5 10\n6 4\n"


@pytest.mark.parametrize("line", ["count 4 6", "count 8 --part 0 --parts 2", "run tiling.count size=6"])
def test_what_is_no_sequence_of_counts_is_no_b_file(bezzel, line):
    refused = bezzel(f"{line} -o b.txt")
    assert (refused.status, Path("b.txt").exists()) == (2, False)
    assert "b-file" in refused.err


def test_enumerate_gives_classes_and_sheets(bezzel):
    records = [json.loads(line) for line in bezzel("enumerate 6 --symmetry").out.splitlines()]
    assert [record["class_size"] for record in records] == [4] * 4
    bezzel("enumerate 6 --symmetry -o classes.csv")
    assert Path("classes.csv").read_text().splitlines()[0].endswith("symmetry,class_size")
    bezzel("enumerate 8 --unique -o slide.svg --size 900 --coordinates")
    assert len(re.findall("<use [^>]* x=", Path("slide.svg").read_text())) == 12 * 8
    assert 'width="900"' in Path("slide.svg").read_text()


@pytest.mark.parametrize("line", ["count 2", "count 3", "enumerate 3"])
def test_a_board_too_small_for_its_queens_has_a_reason(bezzel, line):
    assert "without two attacking each other" in bezzel(line).err
