import json
import re
from pathlib import Path

from tests.support.processes import ROOT


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.DOTALL | re.MULTILINE)
    assert found
    return found


def test_the_command_lines_examples_run(bezzel):
    Path("jobs.csv").write_text(blocks("command-line.md", "csv")[0])
    job_id = json.loads(bezzel("enumerate 8 --json").out)["id"]
    for line in "".join(blocks("command-line.md", "sh")).splitlines():
        ran = bezzel(line.partition("#")[0].removeprefix("bezzel ").replace(" ID", f" {job_id}"))
        assert ran.status == 0, (line, ran.err)


def test_the_python_clients_examples_run(bezzel, capsys):
    exec("\n".join(blocks("python-client.md", "python")), {})
    assert capsys.readouterr().out.endswith("over_budget BEZZEL_MAX_JOB_CPU_SECONDS\n")
