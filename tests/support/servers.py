"""Throwaway Redis and PostgreSQL servers on free loopback ports."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg
import redis

from tests.support.waiting import until


class MissingProgram(Exception):
    pass


def find_program(name):
    debian_postgres = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    if not (path := shutil.which(name) or (debian_postgres and debian_postgres[-1])):
        raise MissingProgram(f"{name} is not installed")
    return str(path)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="bezzel-server-"))
        self.options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": self.folder}

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        self.process = subprocess.Popen(self.command, **self.options)
        until(self.answers, what=self.command)

    def stop(self):
        self.process.send_signal(self.abrupt_stop)
        self.process.wait()


class Redis(Server):
    abrupt_stop = signal.SIGKILL

    def __init__(self):
        program = find_program("redis-server")
        super().__init__()
        self.command = [program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)

    def answers(self):
        try:
            return self.client.ping()
        except redis.ConnectionError:
            return False


class Postgres(Server):
    abrupt_stop = signal.SIGQUIT  # no checkpoint, so the next start recovers as from a crash

    def __init__(self, *options):
        initdb, postgres = find_program("initdb"), find_program("postgres")
        super().__init__()
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(self.folder, "nobody")
            self.options["user"] = "nobody"
        setup = [initdb, "-D", "data", "-U", "bezzel", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(setup, check=True, **self.options)
        self.command = [postgres, "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", *options]
        self.numbers = count()

    def url(self, name):
        return f"postgresql://bezzel@127.0.0.1:{self.port}/{name}"

    def answers(self):
        try:
            psycopg.connect(self.url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self, encoding=None, template="template0"):
        name = f"bezzel_{next(self.numbers)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            options = f"ENCODING {encoding} LOCALE 'C'" if encoding else ""
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY {options}")
        return self.url(name)

    @contextmanager
    def temporary_database(self, **options):
        """Deleting its files at once is far cheaper than deleting them after the system has written them to disk."""
        url = self.new_database(**options)
        yield url
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")
