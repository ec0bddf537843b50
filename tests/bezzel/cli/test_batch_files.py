import json
from itertools import product
from pathlib import Path

import pytest

from api.routes.jobs.kinds import list_kinds
from bezzel.cli.exits import BadInput
from bezzel.cli.files.fields import typed_request
from bezzel.cli.files.requests import read_jobs

DESCRIBED = {kind["name"]: kind for kind in list_kinds()["kinds"]}
JOBS = [
    {"kind": "queens.enumerate", "n": 8, "unique": True, "label": "café, 8.0"},
    {"kind": "tiling.solve", "size": 4, "missing": [[0, 1]], "timeout_seconds": 2.5},
]
CLEAN = """kind,n,unique,size,missing,timeout_seconds,label
queens.enumerate,8,true,,,,"café, 8.0"
tiling.solve,,,4,"0,1",2.5,
"""
EUROPEAN = """sep=;
My jobs;;;;;;;
;;;;;;;
 Kind ;N;Unique;Size;Missing;Timeout seconds;Label;
queens.enumerate;8,0;WAHR;;;;café, 8.0;

;;;;;;;
tiling.solve;;;4;[[0, 1]];2,5;;
"""
FROM_PANDAS = """,kind,n,unique,size,missing,timeout_seconds,label
0,queens.enumerate,8.0,True,NaN,,,"café, 8.0"
1,tiling.solve,,,4.0,"(0, 1)",2.5,
"""
TABS = """kind\tn\tunique\tlabel\tsize\tmissing\ttimeout_seconds
queens.enumerate\t8\tTRUE\tcafé, 8.0
tiling.solve\t\t\t\t4\t0,1\t2.5"""
TEXTS = [
    CLEAN,
    EUROPEAN,
    FROM_PANDAS,
    TABS,
    json.dumps(JOBS, indent=2, ensure_ascii=False),
    json.dumps({"jobs": JOBS}),
    f"```json\n// my jobs\n{json.dumps(JOBS)}\n```\n",
    f"[Sheet 1]\n{CLEAN}",
    "\n\n".join(json.dumps(job | {"limit": None}).replace('"n": 8', '"n": 8.0') for job in JOBS),
]


def read(text, encoding="utf-8"):
    Path("jobs").write_bytes(text.encode(encoding))
    return [typed_request(entry, DESCRIBED) for entry in read_jobs(Path("jobs"))]


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_a_file_reads_the_same_however_it_was_saved(text):
    saved = [*product(["utf-8", "utf-8-sig", "utf-16", "cp1252"], ["\n", "\r\n"]), ("utf-8", "\r")]
    for encoding, line_end in saved:
        jobs = read(text.replace("\n", line_end), encoding)
        assert json.dumps(jobs, sort_keys=True) == json.dumps(JOBS, sort_keys=True)


@pytest.mark.parametrize("cell", ["1000000", '"1,000,000"', "1.000.000", "1\u00a0000\u00a0000", "1.00E+06", "'1000000"])
def test_a_large_number_may_be_spelt_in_many_ways(cell):
    assert read(f"kind,n\nqueens.solve,{cell}")[0]["n"] == 10**6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "jobs: it has no jobs"),
        ("kind,n\n", "jobs: it has no jobs"),
        ("n\n8", "line 1: no row names the columns"),
        ("kind,n,N\n", "line 1: there are two columns named 'n'"),
        ("kind;n\n\nqueens.solve;1.000", "line 3: n: '1.000' may mean 1000 or 1"),
        ("kind,size,missing\ntiling.solve,8,0", "line 2: missing: '0' is not a list of squares"),
        ("kind,n\nqueens.count,8,9", "line 2: '9' is in a column with no name"),
        ('kind,label,n\nqueens.count,"two\nlines",8\nqueens.count,"open,8\n', "line 4: a quoted cell"),
        ('{"kind": "queens.count"}\n{"kind": oops}', "line 2: this is not JSON"),
        ('[\n{"kind": "queens.count"},\n8]', "line 3: a job is a JSON object"),
        ('{"jobs": [], "label": "x"}', "Remove 'label'"),
        ("[" * 100_000, "nested too deeply"),
        ("PK\x03\x04", "Save it as CSV"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(BadInput, match=message):
        read(text)


def test_a_file_is_read_whole_only_up_to_a_limit(monkeypatch):
    monkeypatch.setattr("bezzel.cli.files.text.LARGEST_READ_WHOLE", len(CLEAN.encode()))
    assert read(CLEAN) == JOBS
    with pytest.raises(BadInput, match="too large"):
        read(CLEAN + "\n")


def test_a_batch_runs_from_stdin(bezzel):
    ran = bezzel("batch -", stdin=EUROPEAN.encode("utf-16"))
    assert [(row["label"], row["result"]) for row in ran.rows] == [("café, 8.0", "12"), ("", "5 tiles")]


def test_the_services_refusal_names_the_line(bezzel):
    Path("jobs.csv").write_text("kind,n\n\nqueens.count,8\nqueens.count,8.5\n")
    refused = bezzel("batch jobs.csv")
    assert refused.status == 2
    assert refused.err.startswith("jobs.csv, line 4: n: It should be a whole number.")


def test_a_batch_with_a_failed_job_fails_after_its_table(bezzel):
    ran = bezzel("batch -", stdin=b"kind,n,timeout_seconds\nqueens.count,8,\nqueens.count,21,0.01")
    assert [row["state"] for row in ran.rows] == ["succeeded", "failed"]
    assert ran.status == 1
    assert "1 of 2 jobs" in ran.err


@pytest.mark.parametrize("label", ["café€", "4 × 4", "José", "a – b"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_label_keeps_its_letters(label, encoding):
    for padding in "", "\n":  # an even count of bytes could be UTF-16
        assert read(f"kind,n,label\nqueens.count,8,{label}\n{padding}", encoding)[0]["label"] == label


def test_a_letter_in_windows_1252_is_read_however_late_it_comes():
    assert read("kind,n,label\n" + "\n" * 70_000 + "queens.count,8,Zoë", "cp1252")[0]["label"] == "Zoë"


def test_a_row_of_totals_is_no_job():
    assert len(read("kind,n,label\nqueens.count,8,Total\nTotal,8,", "utf-8")) == 1


@pytest.mark.parametrize("data", ["kind,n".encode("utf-32"), "kind,n\nqueens.count,8".encode("utf-16")[:-1]])
def test_bytes_that_are_no_text_are_refused_and_not_replaced(data):
    Path("jobs").write_bytes(data)
    with pytest.raises(BadInput, match="Save it as CSV in UTF-8"):
        read_jobs(Path("jobs"))
