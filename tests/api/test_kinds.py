"""Kinds and jobs describe themselves."""

import jsonschema_rs
import pytest

from services.core.release import VERSION
from services.kinds.registry import KINDS
from tests.support.guide_kind import guide_kind

LIST_LINKS = {"self", "shards", "solutions", "csv", "ndjson", "npy", "parquet"}


@pytest.fixture(params=[*KINDS.values(), guide_kind()], ids=lambda kind: kind.name)
def name(request, monkeypatch):
    """Name each kind in turn. The last is that of the guide to adding one, which is registered for the test."""
    monkeypatch.setitem(KINDS, request.param.name, request.param)
    return request.param.name


def test_a_kinds_example_and_its_result_fit_its_schemas_and_every_link_works(name, client):
    (kind,) = [kind for kind in client.read("/v1/kinds")["kinds"] if kind["name"] == name]
    jsonschema_rs.validate(kind["request_schema"], kind["example"])
    queued = client.submit(kind["example"])
    assert (queued["headline"], queued["provenance"]) == (None, None)
    assert not queued["links"].keys() & kind["links"].keys()

    client.work()
    job = client.read(queued["links"]["self"])
    jsonschema_rs.validate(kind["result_schema"], job["result"])
    assert job["title"] == queued["title"]
    assert job["provenance"]["version"] == VERSION
    assert job["provenance"]["plan_version"] == KINDS[name].plan_version
    assert job["provenance"]["method"]
    assert job["links"].keys() >= kind["links"].keys()
    for link in job["links"].values():
        assert client.get(link).status_code == 200, link


@pytest.mark.parametrize(
    ("fields", "title", "headline"),
    [
        ({"kind": "queens.count", "n": 1}, "Count 1 queen", "1 solution"),
        ({"kind": "queens.count", "n": 12}, "Count 12 queens", "14,200 solutions"),
        ({"kind": "queens.enumerate", "n": 8, "unique": True}, "List 8 queens, unique", "12 unique solutions"),
        (
            {"kind": "queens.enumerate", "n": 8, "blocked": ["a1"], "limit": 2},
            "List 8 queens, 1 blocked, first 2",
            "2 solutions, and more beyond the limit",
        ),
        ({"kind": "queens.solve", "n": 3}, "Solve 3 queens", "No solution"),
        ({"kind": "tiling.solve", "size": 8, "missing": [0, 1]}, "Tile 8 × 8, 1 missing", "21 tiles"),
        ({"kind": "tiling.count", "rows": 2, "cols": 3}, "Count tilings of 2 × 3", "2 tilings"),
    ],
)
def test_a_job_says_its_problem_and_its_outcome(client, fields, title, headline):
    job = client.solve(fields)
    assert (job["title"], job["headline"]) == (title, headline)


@pytest.mark.parametrize(
    ("fields", "names"),
    [
        ({"kind": "queens.enumerate", "n": 3}, LIST_LINKS),
        ({"kind": "queens.solve", "n": 3}, LIST_LINKS),
        ({"kind": "queens.solve", "n": 100_000}, LIST_LINKS | {"solution"}),
        ({"kind": "tiling.solve", "size": 3}, {"self", "shards"}),
        (
            {"kind": "tiling.solve", "rows": 300, "cols": 6000},
            {"self", "shards", "board", "tiles", "csv", "npy", "txt"},
        ),
    ],
)
def test_no_link_leads_to_a_refusal(client, fields, names):
    links = client.solve(fields)["links"]
    assert links.keys() - {"ledger"} == names
    for link in links.values():
        assert client.get(link).status_code == 200, link


def test_a_result_from_before_provenance_has_none(client):
    job = client.solve({"kind": "queens.count", "n": 6})
    client.sql("UPDATE results SET provenance = NULL")
    assert client.read(job["links"]["self"]) == job | {"provenance": None}
