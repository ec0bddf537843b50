"""Runs the commands of one checkout of Bezzel, which may be of an earlier release."""

import json
import subprocess
from pathlib import Path
from typing import Any

from benchmarks.harness import check
from tests.support.processes import Api, bezzel_command, bezzel_environment


class Installation:
    def __init__(self, checkout: Path, **settings: Any) -> None:
        self.checkout = checkout
        self.environment = bezzel_environment(**settings) | {"PYTHONPATH": str(checkout)}
        self.routes = json.loads((checkout / "docs/openapi.json").read_text())["paths"]
        self.has_events = "/v1/events" in self.routes  # webhooks, priorities, audits and retention came with them

    def start(self, *arguments: object, **variables: str) -> subprocess.Popen[str]:
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(bezzel_command(*arguments), env=self.environment | variables, **streams)

    def run(self, *arguments: object, **variables: str) -> str:
        """Run a command that must succeed, and return what it printed."""
        process = self.start(*arguments, **variables)
        printed, remarks = process.communicate()
        check(process.returncode == 0, f"bezzel {arguments}: {remarks}")
        return printed

    def service(self, key: str, command: str = "serve") -> Api:
        """Return `bezzel serve`, or `bezzel api` for a service with no worker. A `with` block starts it."""
        service = Api(command, "--port", 0)
        service.environment, service.key = self.environment, key
        return service


def post(service: Api, path: str, body: Any = None, **options: Any) -> Any:
    reply = service.http.post(path, json=body, **options)
    check(reply.is_success, f"{path}: {reply.text}")
    return reply.json()
