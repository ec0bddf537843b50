"""A receiver of webhooks, on a free loopback port."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from standardwebhooks import Webhook


class Received(NamedTuple):
    path: str
    headers: dict
    body: bytes

    def verified(self, secret):
        return Webhook(secret).verify(self.body, self.headers)


class Handler(BaseHTTPRequestHandler):
    """`/slow` trickles its reply until the receiver is released. Any other path gets the receiver's `status`."""

    def do_POST(self):
        receiver = self.server
        body = self.rfile.read(int(self.headers["Content-Length"]))
        receiver.received.append(Received(self.path, dict(self.headers), body))
        with suppress(OSError):
            headers = f"Location: /moved\r\nRetry-After: {receiver.retry_after}\r\nPadding: "
            self.wfile.write(f"HTTP/1.0 {receiver.status} Whatever\r\n{headers}".encode())
            while self.path.startswith("/slow") and not receiver.released.wait(0.05):
                self.wfile.write(b".")
            self.wfile.write(b"\r\n\r\n")


class Receiver(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.status = 200
        self.retry_after = ""
        self.received = []
        self.released = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()
