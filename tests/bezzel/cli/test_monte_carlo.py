import csv
import json
import re
from pathlib import Path

import pytest

APPROXIMATE = "--approximate --relative-error 0.1 --seed 1"


def test_an_approximate_count_always_shows_its_error(bezzel):
    job = json.loads(bezzel(f"count 12 {APPROXIMATE} --json").out)
    assert abs(float(job["result"]["count_text"]) / 14_200 - 1) < 5 * job["result"]["relative_error"]
    for line in f"count 12 {APPROXIMATE}", f"count 12..13 {APPROXIMATE}", "jobs list --kind queens.approximate":
        assert all(re.search(r"about .*±", row["result"]) for row in bezzel(line).rows)
    assert "relative_error\t" in bezzel("jobs show", job["id"]).out


def test_a_saved_approximate_count_has_its_error_and_no_count_column(bezzel):
    bezzel(f"count 12..13 {APPROXIMATE} -o counts.csv")
    rows = list(csv.DictReader(Path("counts.csv").read_text().splitlines()))
    assert [(float(row["relative_error"]) > 0, "count" in row) for row in rows] == [(True, False)] * 2
    assert bezzel("run queens.approximate n=12 relative_error=0.1 seed=1 -o b.txt").status == 2


@pytest.mark.parametrize(
    "options",
    ["--approximate --torus", "--approximate --sample 5", "--approximate -o b.txt", "--relative-error 0.1"],
)
def test_options_that_do_not_suit_an_approximate_count_are_refused(offline, options):
    assert offline(f"count 12 {options}").status == 2
    assert not Path("data").exists()


def test_a_sample_is_solutions_and_its_seed_repeats_it(bezzel):
    drawn = bezzel("sample 20 --count 5 --seed 1").out
    assert len(drawn.splitlines()) == 5
    assert drawn == bezzel("sample 20 --count 5 --seed 1 --no-reuse").out != bezzel("sample 20 --count 5 --seed 2").out
    assert bezzel("check -", stdin=drawn.encode()).status == 0


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("count 40", "bezzel count 40 --approximate"),
        ("count 8 28", "bezzel count 28 --approximate"),
        ("enumerate 21", "bezzel sample 21"),
    ],
)
def test_a_board_that_is_too_large_is_refused_with_a_command_to_type(bezzel, line, command):
    refused = bezzel(line)
    assert (refused.status, f"run: {command}\n" in refused.err) == (2, True), refused.err
