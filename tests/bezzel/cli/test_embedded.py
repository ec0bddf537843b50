import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bezzel.cli.service.connection import is_bezzel
from tests.flaky_proxy import FlakyProxy, reply_with, silent_port
from tests.support.processes import is_running
from tests.support.waiting import until

pytestmark = pytest.mark.usefixtures("service")  # it has compiled the kernels


def states():
    with closing(sqlite3.connect("data/bezzel.sqlite")) as database:
        return [state for (state,) in database.execute("SELECT state FROM jobs")]


def test_two_commands_at_once_share_a_new_data_folder_and_keep_their_jobs(terminal):
    with silent_port() as held:
        cluster = f"postgresql://127.0.0.1:{held.getsockname()[1]}/not_ours_to_migrate"
        commands = [terminal(f"count {n}", database_url=cluster) for n in (8, 10)]
        for command, count in zip(commands, (92, 724), strict=True):
            assert command.finish() == 0, command.text
            assert "runs its own" in command.text
            assert f" {count} " in command.text
    listed = terminal("jobs list")
    assert listed.finish() == 0
    assert listed.text.count("succeeded") == 2


def interrupt(command, how):
    command.await_text("queens.count n=21")
    family = command.process.children(recursive=True)
    how()
    status = command.finish()
    assert family
    assert not any(map(is_running, family))
    assert states() == ["cancelled"]
    return status


def test_an_interrupted_job_is_kept_for_a_resume_and_no_process_stays(terminal):
    counting = terminal("count 21")
    assert interrupt(counting, lambda: counting.process.send_signal(signal.SIGINT)) == 130
    resuming = terminal(counting.await_text(r"no longer running.*\n.*bezzel (jobs resume \w+)")[1])
    assert interrupt(resuming, resuming.hang_up) != 0


def test_no_process_outlives_a_command_killed_while_the_first_start_compiles(terminal, tmp_path):
    command = terminal("count 8", cache_dir=tmp_path / "empty")
    command.await_text("Compiling")
    family = until(lambda: len(found := command.process.children(recursive=True)) > 2 and found)
    command.process.kill()
    until(lambda: not any(map(is_running, family)))


def test_a_service_that_cannot_start_says_why(terminal):
    Path("file").touch()
    command = terminal("count 8", data_dir="file/data")
    assert command.finish() == 3
    assert "Cannot write to the data folder" in command.text


@pytest.mark.parametrize("reply", [reply_with(404), reply_with(200, b'{"status": "ok"}')])
def test_another_program_at_the_default_address_is_not_taken_for_bezzel_or_sent_the_key(service, monkeypatch, reply):
    monkeypatch.setenv("BEZZEL_API_KEY", "bzl_secret")
    with FlakyProxy(service.url) as other:
        other.misbehave(reply)
        assert not is_bezzel(other.url)
        assert is_bezzel(other.url)
    assert "Authorization" not in other.seen[0].headers
