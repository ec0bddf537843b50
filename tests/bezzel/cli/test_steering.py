"""Seeing the queue, and changing what is in it."""

import json
import uuid

import pytest
from typer.main import get_command

from bezzel.cli import app
from tests.support.waiting import until


@pytest.fixture
def label():
    return str(uuid.uuid4())


def every_option(command, path=()):
    for name, child in getattr(command, "commands", {}).items():
        yield from every_option(child, (*path, name))
    yield from ((path, option) for option in command.params if option.opts[0].startswith("-"))


def test_no_option_of_any_command_drops_a_repeat(offline):
    single = [(path, each) for path, each in every_option(get_command(app)) if not (each.multiple or each.is_flag)]
    assert len(single) > 100
    for path, option in dict(single).items():  # one of each command
        refused = offline(" ".join(path), option.opts[0], "1", option.opts[-1], "1")
        assert (refused.status, "more than once" in refused.err) == (2, True), path
    assert "more than once" in offline("batches --done --not-done").err


def test_list_and_prune_take_several_states(bezzel, label):
    bezzel("count 4 --label", label)
    bezzel("count 21 --timeout 0.01 --label", label)
    bezzel("jobs cancel", bezzel("count 21 --detach --label", label).out.strip())
    chosen = f"--state failed --state cancelled --label {label}"
    assert [row["state"] for row in bezzel(f"jobs list {chosen}").rows] == ["cancelled", "failed"]
    assert bezzel(f"jobs prune {chosen}").err == "Deleted 2 jobs.\n"
    assert [row["state"] for row in bezzel("jobs list --label", label).rows] == ["succeeded"]


def test_jobs_are_listed_by_time(bezzel, label):
    bezzel("count 4 --label", label)
    assert len(bezzel("jobs list --created-after 1h --created-before 2999-01-01 --label", label).rows) == 1
    assert bezzel("jobs list --created-before 1h --label", label).out == ""
    assert bezzel("jobs list --created-after yesterday").status == 2


def test_a_batch_is_found_by_its_label_and_changed(bezzel, label):
    bezzel("count 4..5 --metadata team=red --keep 1h --label", label)
    [row] = bezzel("batches --done --search", label).rows
    assert (row["label"], row["jobs"]) == (label, "2 succeeded")
    assert "metadata.team: red" in bezzel("jobs show", row["id"]).err
    assert bezzel("jobs update --priority 4 --keep forever", row["id"]).status == 0
    jobs = json.loads(bezzel("jobs list --json --batch", row["id"]).out)
    assert [(job["priority"], job["keep_seconds"]) for job in jobs] == [(4, None)] * 2


def test_a_job_s_label_and_metadata_are_replaced_and_removed(bezzel):
    job_id = bezzel("count 4 --detach --label old --metadata a=1").out.strip()
    changed = json.loads(bezzel("jobs update --json --metadata b=x=y --metadata c=", job_id).out)
    assert (changed["label"], changed["metadata"]) == ("old", {"b": "x=y", "c": ""})
    cleared = json.loads(bezzel("jobs update --json --label '' --metadata ''", job_id).out)
    assert (cleared["label"], cleared["metadata"]) == (None, {})
    assert bezzel("jobs update", job_id).status == 2


def test_an_estimate_runs_nothing(bezzel):
    newest = bezzel("jobs list --limit 1").out
    assert json.loads(bezzel("estimate queens.enumerate n=12 fixed=b4 --json").out)["stored_bytes"] > 0
    assert "within_budget\tfalse\n" in bezzel("estimate queens.count n=30").out
    assert bezzel("estimate queens.count n=many").status == 2
    assert bezzel("jobs list --limit 1").out.split()[:7] == newest.split()[:7]


def test_events_are_chosen_by_type_and_the_secret_is_rotated(bezzel, label):
    bezzel("count 4..5 --label", label)
    assert [row["type"] for row in bezzel("events --type batch.done").rows if row["label"] == label] == ["batch.done"]
    assert bezzel("webhook-secret").out != bezzel("webhook-secret --rotate").out == bezzel("webhook-secret").out


def test_the_status_shows_what_is_running(bezzel):
    job_id = bezzel("count 22 --detach").out.strip()
    until(lambda: f"\t{job_id}\t" in bezzel("status").out)
    status = json.loads(bezzel("status --json").out)
    bezzel("jobs delete", job_id)
    assert (status["workers"], status["jobs"]["running"] > 0) == (1, True)


def test_a_bare_number_is_not_taken_for_a_time(bezzel):
    refused = bezzel("jobs list --created-after 2099")
    assert (refused.status, "is not a time" in refused.err) == (2, True)


def test_a_null_in_a_file_overrides_the_batch_s_retention_and_a_blank_cell_does_not(bezzel):
    null = b'{"kind": "queens.count", "n": 4, "keep_seconds": null}'
    blank = b"kind,n,keep_seconds\nqueens.count,4,"
    for content, kept in (null, None), (blank, 60):
        (job,) = json.loads(bezzel("batch - --keep 60 --json", stdin=content).out)
        assert job["keep_seconds"] == kept
