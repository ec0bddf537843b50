import io
import shlex
import sys
from functools import cache
from typing import NamedTuple

import pytest
from typer.main import get_command

from bezzel.cli import main
from bezzel.cli.views.terminal import console
from tests.command_line import TERMINAL_SETTINGS, InTerminal, command_environment
from tests.flaky_proxy import silent_port

get_command_once = cache(get_command)  # Typer builds every command at each call, which takes longer than most run


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        header, *rows = (line.split("\t") for line in self.out.splitlines())
        return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.fixture(autouse=True)
def default_url(monkeypatch, tmp_path):
    """The default address is a port of our own where nothing listens, and the data folder is the test's."""
    with silent_port() as held:
        url = f"http://127.0.0.1:{held.getsockname()[1]}"
        monkeypatch.setattr("bezzel.client.transport.DEFAULT_URL", url)
        monkeypatch.setenv("BEZZEL_DATA_DIR", str(tmp_path / "data"))
        for name in ("BEZZEL_URL", "BEZZEL_API_KEY", *TERMINAL_SETTINGS):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.chdir(tmp_path)
        yield url


@pytest.fixture
def offline(monkeypatch, capsys):
    """Runs a command line in this process, as if into pipes."""
    monkeypatch.setattr("typer.main.get_command", get_command_once)

    def run(line, *more, stdin=b""):
        console.cache_clear()
        monkeypatch.setattr(sys, "argv", ["bezzel", *shlex.split(line), *map(str, more)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as ended:
            main()
        return Outcome(ended.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def bezzel(offline, service, monkeypatch):
    """The same, with BEZZEL_URL set to a real service."""
    monkeypatch.setenv("BEZZEL_URL", service.url)
    return offline


@pytest.fixture
def terminal(default_url, tmp_path):
    """Starts a command line as a process in a terminal."""
    started = []

    def start(line, variables=None, **settings):
        environment = command_environment(default_url, **{"data_dir": tmp_path / "data"} | settings)
        started.append(InTerminal(shlex.split(line), environment | (variables or {})))
        return started[-1]

    yield start
    for command in started:
        if command.process.poll() is None:
            command.process.terminate()
        command.finish()
