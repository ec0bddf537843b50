"""What a client generator makes of the OpenAPI document."""

import json
import subprocess
import sys
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest

from api.app import ROUTES, openapi_text
from tests.solution_lists import all_solutions, listed
from tests.support.processes import ROOT

GENERATOR = Path(sys.prefix, "generator/bin/openapi-python-client")


@pytest.mark.skipif(not GENERATOR.exists(), reason="`make test` installs the generator")
def test_a_generated_python_client_runs_the_main_job(service, tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text(json.dumps({"post_hooks": []}))
    options = ["--path", ROOT / "docs/openapi.json", "--config", "config.json", "--output-path", "generated"]
    generate = [GENERATOR, "generate", "--meta", "none", *options]
    subprocess.run(generate, cwd=tmp_path, check=True)
    monkeypatch.syspath_prepend(tmp_path)
    from generated import Client, models
    from generated.api.jobs import create_job, get_job, list_jobs
    from generated.api.solutions import (
        export_solutions_csv,
        export_solutions_npy,
        export_solutions_parquet,
        list_solutions,
    )

    with Client(service.url, httpx_args={"trust_env": False}) as client:
        job = create_job.sync(client=client, body=models.EnumerateRequest(kind="queens.enumerate", n=8))
        job = get_job.sync(job.id, client=client, wait=60)
        assert (type(job.result), job.result.count) == (models.EnumerateResult, 92)
        assert list_jobs.sync(client=client, limit=1).jobs[0].id == job.id
        assert list_solutions.sync(job.id, client=client).solutions == all_solutions(8)
        assert len(list_solutions.sync(job.id, client=client, sample=5).solutions) == 5
        assert export_solutions_csv.sync(job.id, client=client).count("\n") == 93
        array = export_solutions_npy.sync(job.id, client=client).payload.read()
        assert np.load(BytesIO(array)).tolist() == all_solutions(8)
        assert export_solutions_parquet.sync(job.id, client=client).payload.read(4) == b"PAR1"
        assert get_job.sync("none", client=client).code == "not_found"


@pytest.mark.parametrize(
    "route", [route for route in ROUTES if "/jobs/<job_id>/solutions" in route.path], ids=lambda route: route.name
)
def test_sending_every_documented_default_changes_nothing(client, route):
    operations = [path["get"] for path in json.loads(openapi_text())["paths"].values() if "get" in path]
    (parameters,) = [operation["parameters"] for operation in operations if operation["operationId"] == route.name]
    defaults = {found["name"]: found["schema"]["default"] for found in parameters if "default" in found["schema"]}
    path = route.path.replace("/v1/jobs/<job_id>/solutions", listed(client, n=5)).replace("<int:index>", "0")
    for chosen in [{}, *([{"sample": 3}] * ("seed" in defaults))]:
        reply = client.get(path, query_string=defaults | chosen)
        assert (reply.status_code, reply.data) == (200, client.get(path, query_string=chosen).data)


def test_a_file_comes_as_plain_bytes_to_one_who_asks_only_for_those(client):
    path = f"{listed(client, n=5)}/0.png"
    assert client.get(path, headers={"Accept": "*/*"}).mimetype == "image/png"
    assert client.get(path, headers={"Accept": "application/octet-stream"}).mimetype == "application/octet-stream"
