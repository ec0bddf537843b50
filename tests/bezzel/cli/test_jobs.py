import json
import uuid
from pathlib import Path


def test_a_job_is_detached_cancelled_resumed_and_deleted(bezzel):
    job_id = bezzel("count 21 --detach").out.strip()
    assert "jobs watch" in bezzel("jobs export -o all.csv", job_id).err
    assert json.loads(bezzel("jobs cancel --json", job_id).out)["state"] == "cancelled"
    assert bezzel("jobs watch", job_id).status == 1
    assert not json.loads(bezzel("jobs resume --detach --json", job_id).out)["done"]
    assert "n\t21\n" in bezzel("jobs show", job_id).out
    assert bezzel("jobs delete", job_id).status == 0
    assert bezzel("jobs show", job_id).status == 2


def test_the_same_commands_take_a_batch(bezzel):
    batch_id = bezzel("count 4..6 --detach").out.strip()
    assert [row["solutions"] for row in bezzel("jobs watch", batch_id).rows] == ["2", "10", "4"]
    jobs = bezzel("jobs show", batch_id).rows
    assert bezzel("jobs list --batch", batch_id).rows == jobs[::-1]
    assert bezzel("jobs delete", batch_id, jobs[0]["id"]).status == 0
    assert bezzel("jobs show", jobs[1]["id"]).status == 2


def test_a_mistyped_id_changes_nothing(bezzel):
    job_id = bezzel("count 4 --detach").out.strip()
    assert "'typo'" in bezzel("jobs delete", job_id, "typo").err
    assert bezzel("jobs show", job_id).status == 0


def test_a_list_says_when_it_leaves_jobs_out(bezzel):
    label = str(uuid.uuid4())
    bezzel("count 4..6 --label", label)
    assert "--limit" in bezzel("jobs list --limit 2 --label", label).err
    assert bezzel("jobs list --limit 3 --label", label).err == ""
    assert bezzel("jobs list --state failed --json --label", label).out == "[]\n"


def test_a_label_cannot_forge_a_row(bezzel):
    label = f"{uuid.uuid4()}\tx\ny"
    bezzel("count 4 --label", label)
    [row] = bezzel("jobs list --label", label).rows
    assert row["label"].endswith(r"\tx\ny")


def test_parts_of_a_result_are_exported(bezzel):
    listed = json.loads(bezzel("enumerate 4 --json").out)["id"]
    assert bezzel("jobs export --format ndjson --offset 1 --base 1", listed).out == "[3,1,4,2]\n"
    assert bezzel("jobs export --index 1 -o one.txt", listed).status == 0
    assert json.loads(bezzel("check one.txt --json").out)["solution"] == [2, 0, 3, 1]
    tiled = json.loads(bezzel("tile 4 --missing 0,1 --json").out)["id"]
    bezzel("jobs export --top 2 --width 2 -o window.csv", tiled)
    assert Path("window.csv").read_text() == "4,1\n4,4\n"
    assert bezzel("jobs export", tiled).status == 2
