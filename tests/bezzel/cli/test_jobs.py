import csv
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


def test_jobs_are_searched_and_pruned_by_label(bezzel):
    label = f"Trial {uuid.uuid4()}"
    jobs = json.loads(bezzel("count 4..5 --priority -3 --keep 2h --json --label", label).out)
    assert [(job["priority"], job["keep_seconds"]) for job in jobs] == [(-3, 7200)] * 2
    part = label[2:].upper()
    dry_run = bezzel("jobs prune --dry-run --search", part)
    assert ([row["id"] for row in dry_run.rows], dry_run.err) == ([job["id"] for job in jobs], "Would delete 2 jobs.\n")
    assert bezzel("jobs prune --older-than 1d --search", part).err == "Deleted 0 jobs.\n"
    assert len(bezzel("jobs list --search", part).rows) == 2
    assert bezzel("jobs prune --label", label).err == "Deleted 2 jobs.\n"
    assert bezzel("jobs prune").status == bezzel("jobs prune --older-than soon").status == 2


def test_a_batchs_results_are_exported(bezzel):
    Path("jobs.csv").write_text("kind,n,priority\nqueens.count,6,\nqueens.count,7,1\n")
    jobs = json.loads(bezzel("batch jobs.csv --priority 5 --json").out)
    assert [job["priority"] for job in jobs] == [5, 1]
    assert bezzel("jobs export -o all.csv", jobs[0]["batch_id"]).status == 0
    assert [row["count"] for row in csv.DictReader(Path("all.csv").read_text().splitlines())] == ["4", "40"]
    assert bezzel("jobs export -o all.png", jobs[0]["batch_id"]).status == 2
    assert "this is a batch" in bezzel("jobs export --to sqlite:///q.db --table q", jobs[0]["batch_id"]).err


def test_events_go_on_from_a_cursor_and_an_unlisted_webhook_is_refused(bezzel):
    job_id = json.loads(bezzel("count 4 --json").out)["id"]
    bezzel("jobs delete", job_id)
    ended, deleted = (row for row in bezzel("events").rows if row["job_id"] == job_id)
    assert (ended["type"], deleted["type"]) == ("job.succeeded", "job.deleted")
    assert bezzel("events --after", ended["cursor"]).rows[-1] == deleted
    for sizes in ("4", "4..5"):
        assert "BEZZEL_WEBHOOK_HOSTS" in bezzel("count --webhook https://hooks.example/done", sizes).err
