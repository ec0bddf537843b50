import json
import os
import subprocess

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import checks

from api.app import ROUTES, openapi_text
from api.openapi.document import example_command
from services.kinds.registry import KINDS
from tests.support.processes import ROOT

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "8"))
CHECKS = [
    checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


def test_the_committed_document_is_the_one_that_is_served(client):
    assert client.get("/openapi.json").text == (ROOT / "docs/openapi.json").read_text(), "run `make openapi`"


def test_every_route_is_documented_with_a_summary(client):
    operations = [operation for path in json.loads(openapi_text())["paths"].values() for operation in path.values()]
    served = {rule.endpoint for rule in client.application.url_map.iter_rules() if rule.rule.startswith("/v1/")}
    assert served <= {operation["operationId"] for operation in operations}
    assert all(operation["summary"] for operation in operations)


@pytest.mark.parametrize("route", ROUTES, ids=lambda route: route.name)
def test_every_example_works(service, route):
    long = {"kind": "queens.count", "n": 20, "reuse": False}
    if route.name in ("cancel_job", "resume_job"):
        job = service.submit(long)
        service.http.post(f"{job['links']['self']}/cancel").raise_for_status()
    elif "/board" in route.path or "/tiles" in route.path:
        job = service.solve({"kind": "tiling.solve", "size": 64, "missing": [0, 1]})
    elif "/layers" in route.path:
        job = service.solve({"kind": "queens.cube", "n": 4})
    elif "/puzzles" in route.path:
        job = service.solve({"kind": "queens.puzzles", "n": 8})
    elif "/occupancy" in route.path:
        job = service.solve({"kind": "queens.occupancy", "n": 8})
    else:
        job = service.solve({"kind": "queens.enumerate", "n": 8})
    batch = service.http.post("/v1/batches?wait=60", json={"jobs": [{"kind": "queens.enumerate", "n": 8}]}).json()
    variables = {"BEZZEL_URL": service.url, "JOB_ID": job["id"], "BATCH_ID": batch["id"], "no_proxy": "*"}
    command = f"{example_command(route)} --silent --output /dev/null --write-out '%{{http_code}}'"
    status = subprocess.check_output(command, shell=True, env=os.environ | variables)
    service.http.delete(job["links"]["self"])
    assert int(status) == (409 if "redeliver" in route.path else route.status)  # the shared service has no webhooks


class TestFuzzed:
    @pytest.fixture
    def database_url(self, each_database):
        return each_database

    def test_no_request_gets_a_5xx_or_a_reply_outside_the_schema(self, client):
        client.application.extensions["bezzel"].waiting_room.close()  # nothing works meanwhile, so do not wait
        batch = client.submit_batch([{"kind": name, **kind.examples[0]} for name, kind in KINDS.items()])
        client.work()
        ids = {"job_id": [*batch["job_ids"], client.submit({"kind": "queens.count", "n": 8})["id"]]}
        ids["batch_id"] = [batch["id"]]
        schema = schemathesis.openapi.from_wsgi("/openapi.json", client.application)
        operations = [found.ok() for found in schema.get_all_operations()]
        for operation in sorted(operations, key=lambda operation: operation.method == "delete"):
            fuzz(operation, ids)


def fuzz(operation, ids):
    @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck))
    @given(st.one_of(*(operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode)), st.data())
    def call(case, data):
        for name in ids.keys() & (case.path_parameters or {}).keys():
            case.path_parameters[name] = data.draw(st.sampled_from(ids[name]))
        (case.headers or {}).pop("Authorization", None)
        case.call_and_validate(checks=CHECKS)

    call()
