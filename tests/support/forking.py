"""Starts a command by forking a process that has the code and the kernels loaded, which saves seconds each time."""

import multiprocessing
import os
import runpy
import sys
import threading

import psutil

from tests.support.waiting import until

RUN_MODULE = [sys.executable, "-P", "-m"]

FORK_SERVER = multiprocessing.get_context("forkserver")
FORK_SERVER.set_forkserver_preload(["tests.support.preloaded"])
ONE_AT_A_TIME = threading.Lock()  # multiprocessing's list of children is not safe for threads


def fork_if_possible(command, **options):
    """Takes the place of `psutil.Popen`."""
    return (Forked if command[: len(RUN_MODULE)] == RUN_MODULE else psutil.Popen)(command, **options)


class Forked(psutil.Process):
    def __init__(self, command, cwd, env, stdout, stderr, **_):
        arguments = command[len(RUN_MODULE) :], cwd, env, stdout.name, stderr.name
        self.child = FORK_SERVER.Process(target=_run, args=arguments)
        with ONE_AT_A_TIME:
            self.child.start()
        super().__init__(self.child.pid)

    def poll(self):
        with ONE_AT_A_TIME:
            return self.child.exitcode

    def wait(self, timeout=30):
        until(lambda: self.poll() is not None, timeout, "a command to end")
        return self.poll()


def _run(arguments, folder, environment, out_file, error_file):
    for stream, file in ((sys.stdout, out_file), (sys.stderr, error_file)):
        os.dup2(os.open(file, os.O_WRONLY | os.O_APPEND), stream.fileno())
    os.chdir(folder or os.curdir)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[:] = arguments
    runpy.run_module(arguments[0], run_name="__main__")
