"""The manual says what is true: its examples run, its links lead somewhere, and it has every setting."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from services.core.settings import Settings
from tests.support.manual import code_blocks, run_curl_examples
from tests.support.processes import ROOT, bezzel_environment

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
WITH_EXAMPLES = [ROOT / "README.md", *sorted((ROOT / "docs/api").glob("*.md"))]


def page_name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.skipif(not shutil.which("jq"), reason="jq is not installed")
@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=page_name)
def test_the_examples_print_what_they_show(page, service, tmp_path):
    run_curl_examples(page, service, tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_setting_is_documented():
    tables = "".join((ROOT / "docs/operations" / page).read_text() for page in ("settings.md", "limits.md"))
    documented = set(re.findall(r"^\| `BEZZEL_(\w+)`", tables, re.MULTILINE))
    assert documented == {name.upper() for name in Settings.model_fields} | {"CACHE_DIR"}


def test_the_worked_page_runs(service, tmp_path):
    code = "".join(code_blocks(ROOT / "docs/studying-a-list.md", "python"))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    variables = bezzel_environment(url=service.url) | {"PATH": path, "MPLBACKEND": "agg", "no_proxy": "*"}
    subprocess.run([sys.executable, "-c", code], env=variables, cwd=tmp_path, check=True)
    assert {file.name for file in tmp_path.iterdir()} == {"queens.db", "first-row.png", "corner.svg"}
