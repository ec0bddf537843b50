"""Reads commands from the manual, so that tests run what users are told to."""

import re

from tests.support.processes import ROOT


def shell_example(page, heading, number=0):
    """Return one of the shell blocks that follow a heading on a page under docs/."""
    _, after = (ROOT / "docs" / page).read_text().split(f"# {heading}\n")
    return re.findall(r"```sh\n(.*?)```", after, re.DOTALL)[number]
