"""Ways for one of our throwaway servers to fail, for as long as a `with` block lasts."""

import signal
import time
from contextlib import contextmanager


@contextmanager
def killed(server):
    server.stop()
    try:
        yield
    finally:
        server.start()


@contextmanager
def frozen(server):
    server.process.send_signal(signal.SIGSTOP)
    try:
        yield
        time.sleep(3)  # past every socket timeout
    finally:
        server.process.send_signal(signal.SIGCONT)


@contextmanager
def flushed(server):
    server.client.flushall()
    yield
    server.client.flushall()
