"""Runs an earlier release's client, its command line and its manual's examples against this release's service."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import check
from benchmarks.upgrade.installation import Installation, post
from services.kinds.registry import KINDS
from tests.support.manual import code_blocks, run_curl_examples
from tests.support.processes import Api, bezzel_command

NEWER_REQUESTS = [
    *({"kind": name, **kind.examples[0]} for name, kind in KINDS.items()),
    {"kind": "queens.count", "n": 12, "part": 1, "parts": 3, "audit": 0.5, "priority": 3},
    {"kind": "queens.enumerate", "n": 7, "torus": True, "metadata": {"course": "algorithms"}},
]


def follow_manual(old: Installation, service: Api, folder: Path) -> None:
    """Run the examples of the command line, the Python client and the API. Any that fails raises."""
    docs = old.checkout / "docs"
    client = _client_variables(service)
    options = {"env": old.environment | client, "cwd": folder, "check": True, "stdout": subprocess.DEVNULL}

    (folder / "jobs.csv").write_text(code_blocks(docs / "command-line.md", "csv")[0])
    job_id = json.loads(old.run("enumerate", 8, "--json", **client))["id"]
    commands = "".join(code_blocks(docs / "command-line.md", "sh")).replace(" ID", f" {job_id}")
    old_bezzel = f'bezzel() {{ {shlex.join(bezzel_command())} "$@" 2> remarks || {{ cat remarks >&2; exit 1; }}; }}\n'
    subprocess.run(["bash", "-c", old_bezzel + commands], **options)

    subprocess.run([sys.executable, "-P", "-c", "".join(code_blocks(docs / "python-client.md", "python"))], **options)

    for page in [old.checkout / "README.md", *sorted(docs.glob("api/*.md"))]:
        run_curl_examples(page, service, folder, allow_new_fields=True)


def read_newer_jobs(old: Installation, service: Api, folder: Path) -> None:
    """Have the old command line read jobs of kinds that it does not know, and a batch that has lost a job."""
    client = _client_variables(service)
    batch = service.finish(post(service, "/v1/batches", {"jobs": NEWER_REQUESTS}), 600)
    listed = old.run("jobs", "list", "--limit", len(NEWER_REQUESTS), **client)
    check(all(name in listed for name in KINDS), listed)
    for job_id in batch["job_ids"]:
        old.run("jobs", "show", job_id, **client)
    service.http.delete(f"/v1/jobs/{batch['job_ids'][0]}").raise_for_status()
    old.run("jobs", "show", batch["id"], **client)
    old.run("jobs", "watch", batch["id"], "-o", folder / "results.csv", **client)
    saved = (folder / "results.csv").read_text()
    check(all(job_id in saved for job_id in batch["job_ids"][1:]), saved)


def _client_variables(service: Api) -> dict[str, str]:
    return {"BEZZEL_URL": service.url, "BEZZEL_API_KEY": service.key, "no_proxy": "*"}
