"""Saving with `-o` loses nothing: no row, input, permission or disk space."""

import csv
import os
import stat
import threading
from pathlib import Path

import pytest

from bezzel.client.drafts import replacing
from tests.flaky_proxy import FlakyProxy, cut_after

JOBS = "kind,n\nqueens.count,6\n"


def rows_of(name):
    return list(csv.DictReader(Path(name).read_text().splitlines()))


def files_named(pattern):
    return sorted(path.name for path in Path().glob(pattern))


@pytest.mark.parametrize("output", ["jobs.csv", "./jobs.csv", "soft.csv", "hard.csv"])
@pytest.mark.parametrize(
    ("command", "text"), [("batch", JOBS), *((name, "letting n = 6\n") for name in ("solve", "count", "enumerate"))]
)
def test_no_command_saves_over_its_input(offline, command, text, output):
    Path("jobs.csv").write_text(text)
    Path("soft.csv").symlink_to("jobs.csv")
    os.link("jobs.csv", "hard.csv")
    refused = offline(f"{command} jobs.csv -o {output}")
    assert (refused.status, "input" in refused.err, Path("jobs.csv").read_text()) == (2, True, text)


@pytest.mark.parametrize("line", ["count 4..5", "enumerate 6"])
def test_a_saved_file_keeps_its_mode_and_its_link(bezzel, line):
    Path("private.csv").touch(mode=0o600)
    Path("link.csv").symlink_to("private.csv")
    assert bezzel(f"{line} -o link.csv").status == 0
    assert rows_of("private.csv")
    assert stat.S_IMODE(Path("private.csv").stat().st_mode) == 0o600


def test_a_draft_is_as_private_as_its_target_and_is_safe_from_another_writer():
    (path := Path("all.csv")).touch(mode=0o600)
    with replacing(path) as slow:
        assert stat.S_IMODE(os.fstat(slow.fileno()).st_mode) == 0o600
        with replacing(path) as quick:
            quick.write(b"quick")
        slow.write(b"slow")
    assert (path.read_text(), files_named("all*")) == ("slow", ["all.csv"])


def test_what_a_killed_download_left_is_removed_by_the_next_save(terminal, service, bezzel):
    released = threading.Event()
    with FlakyProxy(service.url) as proxy:
        proxy.misbehave(cut_after(1000, until=released), only=".npy")
        command = terminal("enumerate 10 -o all.npy", url=proxy.url)
        command.await_text(r"all.npy .*%")
        command.process.kill()
        command.finish()
        released.set()
    assert [Path(name).suffix for name in files_named("*all*")] == [".part"]
    assert bezzel("enumerate 6 -o all.npy").status == 0
    assert files_named("*all*") == ["all.npy"]


def test_a_deleted_job_keeps_its_row_and_fails_the_command(bezzel):
    batch_id = bezzel("count 4..6 --detach").out.strip()
    bezzel("jobs delete", bezzel("jobs show", batch_id).rows[1]["id"])
    watched = bezzel("jobs watch -o counts.csv", batch_id)
    assert (watched.status, "1 of 3 jobs have no result: 1 deleted" in watched.err) == (1, True)
    states = ["succeeded", "deleted", "succeeded"]
    assert [row["state"] for row in rows_of("counts.csv")] == [row["state"] for row in watched.rows] == states
    assert bezzel("jobs watch -o b.txt", batch_id).status == 1
    assert not Path("b.txt").exists()
    assert "missing" in bezzel("jobs export -o again.csv", batch_id).err


def test_a_batch_s_early_jobs_outlast_their_time_to_keep_until_its_slow_one_fails(bezzel):
    counted = bezzel("count 4 5 22 --keep 3 --timeout 4 -o counts.csv")
    assert counted.status == 1
    assert [row["count"] or row["state"] for row in rows_of("counts.csv")] == ["2", "10", "failed"]


def test_a_batch_has_one_csv_layout(bezzel):
    Path("jobs.json").write_text(
        '[{"kind": "queens.count", "n": 6, "label": "a\\nb"}, {"kind": "latin.count", "n": 5}]'
    )
    bezzel("batch jobs.json -o first.csv")
    [batch] = bezzel("batches --limit 1").rows
    assert Path("first.csv").read_bytes().decode() == bezzel("jobs export --format csv", batch["id"]).out
    assert len(rows_of("first.csv")) == 2


def test_a_lone_count_is_saved_in_the_layout_of_a_batch(bezzel):
    assert bezzel("count 6 -o one.csv").status == bezzel("count 6..6 -o range.csv").status == 0
    [one], [of_range] = rows_of("one.csv"), rows_of("range.csv")
    assert (list(one), one["count"]) == (list(of_range), "4")
