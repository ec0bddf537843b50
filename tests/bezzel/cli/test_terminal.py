import json
import re
import signal
import subprocess
import sys
import threading
import uuid
from pathlib import Path

import pytest

from tests.command_line import LAUNCHER, command_environment
from tests.flaky_proxy import FlakyProxy, cut_after
from tests.support.processes import bezzel_environment

COLOUR = re.compile(r"\x1b\[(?:\d+;)*(?:[349]\d|10\d)[;m]")
SERVER = {"api", "services", "worker", "numpy", "numba", "flask", "celery", "sqlalchemy"}


@pytest.fixture
def shown(terminal, service):
    def show(line, **variables):
        command = terminal(line, variables, url=service.url)
        assert command.finish() == 0, command.text
        return command

    return show


def loaded_by(code):
    script = f"import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr)); {code}"
    ran = subprocess.run([sys.executable, "-c", script], env=bezzel_environment(), capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return {name.partition(".")[0] for name in ran.stderr.split()}


def test_the_client_loads_none_of_the_server():
    assert not loaded_by("from bezzel import *") & SERVER


@pytest.mark.parametrize("line", ["--help", "jobs export --help"])
def test_help_loads_nothing_slow(line):
    loaded = loaded_by(f"from bezzel.cli import main; sys.argv[1:] = {line.split()}; main()")
    assert not loaded & {*SERVER, "httpx", "pydantic", "rich"}


def test_the_version_is_printed(offline):
    assert re.fullmatch(r"bezzel \d+\.\d+\S*\n", offline("--version").out)


@pytest.mark.parametrize(
    "command", ["", "count", "enumerate", "solve", "tile", "check", "batch", "jobs", "jobs export"]
)
def test_help_has_examples(offline, command):
    assert re.search(r"Examples:\n +bezzel ", offline(f"{command} --help").out)


def test_counts_are_a_ruled_table(shown):
    assert re.search(r"n +solutions +unique +time.*\n─+\n.*\n11 +2,680 +341 ", shown("count 10..11").text)


def test_an_estimate_is_put_in_words(shown):
    assert re.search(
        r"cpu time +about .*over this service's limits of 1 day and",
        shown("estimate queens.count n=30").text,
        re.DOTALL,
    )


def test_queens_are_drawn_in_colour_unless_that_is_refused(shown):
    assert len(re.findall(r"48;5;\d+m [ ♛] \x1b", shown("solve 4", COLORTERM="").raw)) == 4 * 4
    plain = shown("solve 4 --fixed 0,1 --blocked 0,0", NO_COLOR="1")
    assert not COLOUR.search(plain.raw)
    assert re.search(r"0  ×  ♕  ·  · *\n1  ·  ·  ·  ♛ *\n2  ♛  ·  ·  · *\n3  ·  ·  ♛  · *\n", plain.text)


def test_each_tile_is_drawn_as_one_piece(shown):
    drawing = """
┌───────┬───┐
│ 1   1 │▒▒▒│
│   ┌───┘   │
│ 1 │▒▒▒ ▒▒▒│
└───┴───────┘
"""
    assert drawing in shown("tile 2x3 --missing '0,2;1,1;1,2'").text


def test_a_board_too_large_for_the_screen_is_shown_in_part(shown):
    text = shown("tile 256 --missing 0,0").text
    assert "top left" in text
    assert max(len(line) for line in text.splitlines() if "│" in line) <= 80


def test_a_label_stays_text(shown, bezzel):
    label = f"[red]:smile:\x1b]0;x\x07\x9b\u202e{uuid.uuid4().hex[:6]}"
    [job] = json.loads(bezzel("count 4..4 --json --label", label, "--metadata", f"{label}={label}").out)
    export = f"jobs export {job['batch_id']} --format csv"
    for line in f"jobs show {job['id']}", f"jobs list --label '{label}'", "batches --limit 1", export:
        raw = shown(line, COLUMNS="200").raw
        assert r"[red]:smile:\x1b]0;x\x07\x9b\u202e" in raw
        assert not re.search("\x1b]|[\x07\x9b\u202e]", raw)
    for line in f"jobs show {job['batch_id']}", "events":
        assert not re.search("[\x1b\x07\x9b\u202e]", "".join(bezzel(line)[1:]))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_the_job_running_and_says_how_to_come_back(terminal, service, bezzel, number):
    command = terminal("count 21", url=service.url)
    command.await_text(r"queens.count n=21 .*% .*ETA \d")
    command.process.send_signal(number)
    assert command.finish() == 128 + number
    assert "still running" in command.text
    job_id = command.await_text(r"bezzel jobs watch (\w+)")[1]
    assert service.get(f"/v1/jobs/{job_id}")["state"] == "running"
    bezzel("jobs delete", job_id)


def test_a_batch_shows_its_running_jobs(terminal, service, bezzel):
    command = terminal("count 8 21", url=service.url)
    command.await_text(r"batch .* 1 of 2 done.*\nqueens.count n=21 ")
    command.process.send_signal(signal.SIGINT)
    assert bezzel("jobs delete", command.await_text(r"bezzel jobs cancel (\w+)\n")[1]).status == 0


def test_ctrl_c_in_a_download_says_how_to_resume_it(terminal, service, bezzel):
    released = threading.Event()
    with FlakyProxy(service.url) as proxy:
        proxy.misbehave(cut_after(1000, until=released), only=".csv")
        command = terminal("enumerate 8 -o 'my list.csv'", url=proxy.url)
        command.await_text(r"my list.csv .*%")
        command.process.send_signal(signal.SIGINT)
        assert command.finish() == 130
        released.set()
    assert [path.suffix for path in Path().glob("my*")] == [".part"]
    assert bezzel(command.await_text(r"bezzel (jobs export .*)")[1]).status == 0
    assert [len(path.read_text().splitlines()) for path in Path().glob("my*")] == [93]


def test_a_closed_pipe_ends_the_command_quietly(service, default_url):
    command = [sys.executable, "-P", "-c", LAUNCHER, "enumerate", "12"]
    environment = command_environment(default_url, url=service.url)
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"0 2 4 7 9 11 5 10 1 6 8 3\n"
        process.stdout.close()
        assert len(process.stderr.readlines()) == 1
    assert process.returncode == 141
