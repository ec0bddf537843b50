"""A proxy on loopback, in front of a real service, that misbehaves as a test tells it to."""

import socket
import threading
import time
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import httpx

OWN_HEADERS = ("host", "content-length", "transfer-encoding", "connection", "date", "server")


class Seen(NamedTuple):
    method: str
    path: str
    headers: dict
    at: float


class FlakyProxy(ThreadingHTTPServer):
    """Each of `faults` takes one request whose path holds `only`. Any other request is passed on."""

    def __init__(self, upstream):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.upstream = httpx.Client(base_url=upstream, timeout=90, trust_env=False)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.faults, self.only, self.seen = deque(), "", []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
        self.upstream.close()

    def misbehave(self, *faults, only=""):
        self.faults, self.only, self.seen = deque(faults), only, []


class Exchange(BaseHTTPRequestHandler):
    def serve(self):
        proxy = self.server
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        is_watched = proxy.only in self.path
        if is_watched:
            proxy.seen.append(Seen(self.command, self.path, dict(self.headers), time.monotonic()))
        with suppress(ConnectionError):
            (proxy.faults.popleft() if is_watched and proxy.faults else faithful)(self)

    do_GET = do_POST = do_PATCH = do_DELETE = serve  # noqa: N815

    def forward(self):
        headers = {name: value for name, value in self.headers.items() if name.lower() not in OWN_HEADERS}
        return self.server.upstream.request(self.command, self.path, headers=headers, content=self.body)

    def answer(self, status, headers, body, length):
        self.send_response(status)
        for name, value in headers.items():
            if name.lower() not in OWN_HEADERS:
                self.send_header(name, value)
        if length is not None:
            self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def faithful(exchange):
    reply = exchange.forward()
    exchange.answer(reply.status_code, reply.headers, reply.content, len(reply.content))


def lose_reply(exchange):
    exchange.forward()


def reply_with(status, body=b"<html>Sorry</html>", **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return lambda exchange: exchange.answer(status, named, body, len(body))


def cut_after(size, ending=b"", hidden=False, until=None):
    """A `hidden` cut states no length, so that it looks like the end. With `until`, it stalls before it cuts."""

    def cut(exchange):
        reply = exchange.forward()
        length = None if hidden else len(reply.content) + len(ending)
        exchange.answer(reply.status_code, reply.headers, reply.content[:size] + ending, length)
        if until:
            until.wait(30)

    return cut


def silent_port():
    """A socket that holds a port and refuses every connection to it."""
    held = socket.socket()
    held.bind(("127.0.0.1", 0))
    return held
