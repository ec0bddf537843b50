import json
import re
from pathlib import Path

import pytest

from tests.support.processes import ROOT

ITEMS = [
    {"board": "b4 d3 a2 c1", "n": 4},
    {"board": "no idea", "n": 4},
    {"board": [2, 0, 3, 1], "n": 4, "fixed": ["b4"]},
]
CODES = ["", "unreadable", "absent_fixed_queen"]

FILES = {
    "lines": "\n".join(map(json.dumps, ITEMS)) + "\n\n",
    "list": json.dumps(ITEMS, indent=1),
    "body": json.dumps({"items": ITEMS}),
    "excel": '\ufeffn;board;fixed\r\n4;b4 d3 a2 c1\r\n4;no idea;\r\n4;"2\r\n0\r\n3\r\n1";b4\r\n',
}


@pytest.mark.parametrize("form", FILES)
def test_each_form_of_file_is_graded(bezzel, form):
    ran = bezzel("grade -", stdin=FILES[form].encode())
    assert (ran.status, [row["code"] for row in ran.rows]) == (0, CODES)
    assert "1 of 3 correct (33.3%)" in ran.err


@pytest.mark.parametrize("name", ["puzzles.ndjson", "puzzles.csv"])
def test_a_file_of_puzzles_needs_only_its_answers(bezzel, name):
    assert bezzel(f"run queens.puzzles n=8 count=1100 -o {name}").status == 0
    graded = json.loads(bezzel(f"grade {name} --field answer --json").out)["grades"]
    assert [grade["correct"] for grade in graded] == [True] * 1100


def test_a_puzzles_solution_gives_its_size(bezzel):
    record = {"board": [1, 3, 0, 2], "solution": [1, 3, 0, 2, 4], "fixed": [[0, 1]]}
    assert bezzel("grade -", stdin=json.dumps(record).encode()).rows[0]["correct"] == "false"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "it has no answers"),
        (
            '{"board": [0], "n": 1}\n\n{"board": [0], "n": 1, "fixed": [[3, 3]]}',
            "line 3: fixed/0: [3, 3] is off the board",
        ),
        ('{"board": [0], "n": 1}\n{"board": ', "line 2: this is not JSON"),
        ('{"reply": [0]}', "--field"),
        ('{"board": [0]}', "line 1: it has no n"),
        ("n,board\n4,1,3,0,2\n", "line 2: '3' is in a column with no name"),
    ],
)
def test_a_fault_in_the_file_is_named_with_its_line(bezzel, text, words):
    Path("answers").write_text(text)
    ran = bezzel("grade answers")
    assert (ran.status, words in ran.err) == (2, True), ran.err


def test_an_answer_does_not_give_its_own_size(bezzel):
    assert "it has no n" in bezzel("grade - --field solution", stdin=b'{"solution": [0]}').err


def test_fields_are_found_by_dotted_paths_and_scored_by_group(bezzel):
    def record(n, model, answer):
        task = {"board": "\n".join([". " * n] * n)}
        return {"ID": f"{model}{n}", "Task": task, "choices": [{"text": answer}], "model": model}

    records = [record(10, "a", "No."), record(4, "a", "1 3 0 2"), record(4, "b", "0 1 2 3")]
    Path("replies").write_text("\n".join(map(json.dumps, records)))
    command = "grade replies --field choices.0.text --puzzle-field task.board"
    by_size = json.loads(bezzel(f"{command} --by n --json").out)
    assert by_size["scores"] == [{"value": 4, "correct": 1, "total": 2}, {"value": 10, "correct": 0, "total": 1}]
    by_model = bezzel(f"{command} --by model")
    assert [row["id"] for row in by_model.rows] == ["a10", "a4", "b4"]
    assert by_model.err.startswith("model=a: 1 of 2 correct (50.0%). Wrong: 1 unreadable.\nmodel=b: 0 of 1")
    assert "it has no 'size'" in bezzel(f"{command} --by size").err


def test_the_page_on_grading_a_model_prints_what_it_shows(bezzel):
    page = (ROOT / "docs/grading-a-model.md").read_text()
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", page, re.DOTALL):
        if language == "python":
            exec(code, {})
            continue
        runs = [bezzel(line.removeprefix("bezzel ")) for line in code.splitlines() if not line.startswith("#")]
        assert [run.status for run in runs] == [0] * len(runs), runs
        if shown := re.findall(r"^# (.*)", code, re.MULTILINE):
            assert runs[-1].err.splitlines() == shown
