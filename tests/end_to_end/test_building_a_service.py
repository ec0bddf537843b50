"""The manual's service takes an order, hears from Bezzel, and saves the results."""

import re
import socket
import subprocess
import sys
from contextlib import contextmanager

import httpx

from tests.support.manual import code_blocks, shell_example
from tests.support.processes import ROOT, bezzel_environment, embedded_service
from tests.support.servers import free_port
from tests.support.waiting import until

PAGE = "building-a-service.md"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def orders_service(folder, environment):
    """Run the page's program, and yield its port."""
    [program] = code_blocks(ROOT / "docs" / PAGE, "python")
    (folder / "orders.py").write_text(program)
    port = free_port()
    command = [sys.executable, "-m", "flask", "--app", "orders", "run", "--port", str(port)]
    with subprocess.Popen(command, cwd=folder, env=environment) as process:
        try:
            until(lambda: process.poll() is not None or is_listening(port), 60)
            yield port
        finally:
            process.kill()


def test_an_order_is_answered(tmp_path):
    with embedded_service(tmp_path / "data", webhook_hosts="127.0.0.1", warm_up=False) as bezzel:
        environment = bezzel_environment(url=bezzel.url) | {"no_proxy": "*"}
        with orders_service(tmp_path, environment) as port:
            script = shell_example(PAGE, "Place an order").replace(":5000", f":{port}")
            printed = subprocess.check_output(["bash", "-ec", script], cwd=tmp_path, env=environment, timeout=120)
            assert [printed.decode()] == re.findall(r"^# (.*)", script, re.MULTILINE)
            assert httpx.post(f"http://127.0.0.1:{port}/webhook", json={}, trust_env=False).status_code == 401
