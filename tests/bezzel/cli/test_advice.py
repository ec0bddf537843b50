"""What the command line advises for work that did not succeed."""

from types import SimpleNamespace

import pytest

from bezzel import Job, JobFailed
from bezzel.cli.exits import Failure, ending_tidily
from bezzel.cli.submitting.running import require_success


@pytest.mark.parametrize("is_damaged", [False, True])
def test_a_resume_is_advised_unless_the_stored_problem_is_damaged(client, capsys, is_damaged):
    submitted = client.submit({"kind": "queens.count", "n": 6})
    client.act(submitted, "cancel")
    if is_damaged:
        client.sql("UPDATE results SET problem = replace(problem, '6', '7')")
    job = Job.from_json(client.refresh(submitted))

    with pytest.raises(SystemExit), ending_tidily():
        raise JobFailed(job)
    with pytest.raises(Failure) as of_batch:
        require_success(SimpleNamespace(id="batch"), [job])
    for advice in capsys.readouterr().err, str(of_batch.value):
        assert ("bezzel jobs resume" in advice) != is_damaged
