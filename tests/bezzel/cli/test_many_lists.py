import json
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

from tests.flaky_proxy import FlakyProxy, cut_after
from tests.published import SOLUTIONS

READERS = {"parquet": pd.read_parquet, "csv": pd.read_csv, "ndjson": lambda name: pd.read_json(name, lines=True)}


@pytest.mark.parametrize("format", READERS)
def test_a_range_of_lists_is_one_file_even_if_the_download_breaks(bezzel, service, monkeypatch, format):
    with FlakyProxy(service.url) as proxy:
        monkeypatch.setenv("BEZZEL_URL", proxy.url)
        proxy.misbehave(cut_after(900), only=f"solutions.{format}")
        listed = bezzel(f"enumerate 2..8 -o all.{format}")
    assert (listed.status, len(listed.rows), len(proxy.seen)) == (0, 7, 2)
    frame = READERS[format](f"all.{format}")
    assert list(frame.columns) == ["job_id", "n", "index", "solution"]
    assert Counter(frame["n"]) == {n: SOLUTIONS[n] for n in range(4, 9)}


def test_a_pipe_gets_every_list_in_order(bezzel):
    assert bezzel("enumerate 4..5").out == bezzel("enumerate 4").out + bezzel("enumerate 5").out


def test_a_batch_with_a_missing_list_gives_no_file(bezzel):
    jobs = json.loads(bezzel("enumerate 4..5 --json").out)
    exported = bezzel("jobs export --solutions --format ndjson --base 1", jobs[0]["batch_id"]).out.splitlines()
    assert (len(exported), json.loads(exported[0])["solution"]) == (12, [2, 4, 1, 3])
    bezzel("jobs delete", jobs[1]["id"])
    assert bezzel("jobs watch -o all.parquet", jobs[0]["batch_id"]).status == 1
    assert bezzel("jobs export -o all.parquet", jobs[0]["batch_id"]).status == 2
    assert not list(Path().glob("all*"))


@pytest.mark.parametrize("line", ["4..5 -o all.npy", "4..5 -o all.csv --symmetry"])
def test_what_one_file_cannot_hold_is_refused_before_any_work(offline, line):
    assert offline(f"enumerate {line}").status == 2
    assert not Path("data").exists()
