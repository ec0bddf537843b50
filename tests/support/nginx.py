"""A throwaway nginx on a free loopback port, with the manual's configuration."""

import re
import signal
import socket

from tests.support.processes import ROOT
from tests.support.servers import Server, find_program

TEMPORARY_FOLDERS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def documented_server():
    """The manual's `server` block, less its TLS."""
    block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/operations/proxy.md").read_text(), re.DOTALL)[1]
    return re.sub(r"ssl_certificate.*", "", block)


class Nginx(Server):
    """`url` is the address of the service at `upstream`, under the prefix."""

    abrupt_stop = signal.SIGKILL

    def __init__(self, upstream, server=None):
        program = find_program("nginx")
        super().__init__()
        server = (server or documented_server()).replace("http://127.0.0.1:8000", upstream)
        server = server.replace("443 ssl", f"127.0.0.1:{self.port}")
        folders = "".join(f"{name}_temp_path {name};" for name in TEMPORARY_FOLDERS)
        process = "daemon off; master_process off; pid nginx.pid; events {}"
        (self.folder / "nginx.conf").write_text(f"{process} http {{ access_log off; {folders} {server} }}")
        self.command = [program, "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]
        self.url = f"http://127.0.0.1:{self.port}/bezzel"

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0
