"""Reads examples from the manual, so that tests run what users are told to."""

import os
import re
import subprocess

from tests.support.processes import ROOT


def code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def shell_example(page, heading, number=0):
    """Return one of the shell blocks that follow a heading on a page under docs/."""
    _, after = (ROOT / "docs" / page).read_text().split(f"# {heading}\n")
    return re.findall(r"```sh\n(.*?)```", after, re.DOTALL)[number]


def run_curl_examples(page, service, folder, allow_new_fields=False):
    """Run a page's shell blocks that use curl. A `# ` line is the expected output, and `...` stands for anything."""
    script = "".join(block for block in code_blocks(page, "sh") if "curl" in block)
    script = script.replace("http://127.0.0.1:8000", service.url)
    shown = re.findall(r"^# (.*)", script, re.MULTILINE)
    assert shown
    if allow_new_fields:
        shown = [_with_room_for_fields(line) for line in shown]
    if service.key:
        script = f'curl() {{ command curl --oauth2-bearer {service.key} "$@"; }}\n{script}'
    variables = os.environ | {"BEZZEL_URL": service.url, "no_proxy": "*"}
    printed = subprocess.check_output(["bash", "-euo", "pipefail", "-c", script], env=variables, cwd=folder, text=True)
    for expected, line in zip(shown, printed.splitlines(), strict=True):
        assert re.fullmatch(".*".join(map(re.escape, expected.split("..."))), line), f"{page}: {line} is not {expected}"


def _with_room_for_fields(shown):
    """Put `...` wherever a later release may add a field: in a JSON object, or at the end of a CSV heading."""
    if re.fullmatch(r"[a-z]\w*(,[a-z]\w*)+", shown):
        return f"{shown}..."
    return shown.replace(',"', ',..."').replace("}", "...}")
