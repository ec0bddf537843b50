import json
import statistics
from itertools import combinations

import pytest

from bezzel.cli.submitting.projection import project, supports_a_projection
from tests.published import SOLUTIONS


def test_over_every_sample_the_projection_and_its_variance_are_unbiased():
    parts = [3, 9, 4, 20, 0, 7]
    projections = [project(sample, len(parts)) for sample in combinations(parts, 3)]
    totals = [projection.total for projection in projections]
    assert statistics.fmean(totals) == pytest.approx(sum(parts))
    stated_variance = statistics.fmean(projection.standard_error**2 for projection in projections)
    assert stated_variance == pytest.approx(statistics.pvariance(totals))


def test_a_sample_projects_the_published_count_within_its_error(bezzel):
    printed = json.loads(bezzel("count 18 --sample 12 --parts 48 --seed 1 --json").out)
    count = printed["projected_count"]
    assert 0 < abs(count["total"] - SOLUTIONS[18]) < 3 * count["standard_error"] < SOLUTIONS[18]
    assert printed["projected_cpu_seconds"]["total"] > 0
    assert "count" not in printed


def test_a_sample_of_every_part_is_the_exact_count(bezzel):
    printed = bezzel("count 14 --sample 4")
    assert printed.rows[0] == {"of": "solutions", "total": str(SOLUTIONS[14])}
    assert "the exact count" in printed.err


def test_a_sample_of_some_parts_is_not_called_a_count(bezzel):
    printed = bezzel("count 14 --sample 4 --parts 5 --seed 1")
    assert printed.rows[0].keys() == {"of", "projected", "standard error"}
    assert "not a count" in printed.err


def test_no_more_parts_are_cut_than_there_are_units(bezzel):
    units = json.loads(bezzel("estimate queens.count n=8 part=0 parts=1 --json").out)["units"]
    printed = json.loads(bezzel(f"count 8 --sample {units + 5} --json").out)
    assert (printed["parts"], printed["projected_count"]["total"]) == (units, SOLUTIONS[8])
    assert printed["count"] == SOLUTIONS[8]
    assert "at most" in bezzel(f"count 8 --sample 3 --parts {units + 1}").err


def test_two_parts_of_a_large_count_are_refused_before_they_run(bezzel):
    refused = bezzel("count 29 --sample 2 --seed 3")
    assert (refused.status, refused.out, "too few" in refused.err) == (2, "", True)


def test_a_part_that_is_refused_is_named(bezzel):
    refused = bezzel("count 29 --sample 3 --parts 3")
    assert (refused.status, refused.err[:5], "of 3: " in refused.err) == (2, "Part ", True)


@pytest.mark.parametrize("counts", [[0, 0, 0], [0, 0, 8, 0], [8, 8, 8, 8], [8, 16, 24, 80_000]])
def test_empty_equal_or_wild_parts_support_no_projection(counts):
    assert not supports_a_projection(counts, parts=100)
    assert supports_a_projection(counts, parts=len(counts))


def test_a_part_is_printed_with_its_partition_and_never_as_the_count(bezzel):
    printed = bezzel("count 8 --part 0 --parts 1")
    assert printed.rows[0]["problem"] == "n=8 part=0 parts=1"
    assert printed.rows[0]["result"] == "this part adds 92"
    assert "partition join-8-1-" in printed.err


@pytest.mark.parametrize("line", ["4..8 --sample 5", "8 --sample 5 --part 1", "8 --sample 5 --parts 4", "8 --seed 1"])
def test_options_that_do_not_go_with_a_sample_are_refused(bezzel, line):
    refused = bezzel(f"count {line}")
    assert (refused.status, refused.out) == (2, "")
    assert "--sample" in refused.err


def test_too_many_parts_to_draw_from_are_bad_input(bezzel):
    refused = bezzel(f"count 20 --sample 2 --parts {10**30}")
    assert (refused.status, "parts" in refused.err) == (2, True)
