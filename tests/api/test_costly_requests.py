"""Requests that fit in a body, yet would cost far more time or memory than their size suggests."""

import pytest

from services.jobs.submitting import drafts

TILING, QUEENS = "/v1/tiling/check", "/v1/queens/check"


@pytest.mark.parametrize(
    ("path", "board"),
    [
        (TILING, lambda n: [[1] * n] * n),
        (TILING, lambda n: ["1 " * n] * n),
        (TILING, lambda n: ("1   " * n + "\n") * n),
        (TILING, lambda n: "," * n**2 + "1"),
        (QUEENS, lambda n: [[1] * n] * n),
        (QUEENS, lambda n: [0] * n**2),
        (QUEENS, lambda n: ["Q" * n] * n),
        (QUEENS, lambda n: ("Q" + "." * (n - 1) + "\n") * n),
        (QUEENS, lambda n: "Q" * n**2),
        (QUEENS, lambda n: "2 " * n**2),
        (QUEENS, lambda n: "," * n**2 + "0"),
    ],
)
def test_the_cells_of_a_board_to_check_are_limited(client, path, board):
    client.settings.max_check_cells = 12**2
    assert client.post(path, json={"board": board(12)}).status_code == 200
    assert client.post(path, json={"board": board(13)}).json["setting"] == "BEZZEL_MAX_CHECK_CELLS"


@pytest.mark.parametrize(("path", "board"), [(TILING, "1 1\n1 0"), (QUEENS, "1 3 0 2")])
def test_the_notes_round_a_board_are_limited_and_the_rest_are_not_read(client, path, board):
    client.settings.max_check_notes = 12
    assert client.post(path, json={"board": "Let me think.\n" * 12 + board}).json["valid"]
    refused = client.post(path, json={"board": "Let me think.\n" * 1000 + board}).json
    assert refused["setting"] == "BEZZEL_MAX_CHECK_NOTES"
    assert "so far, is 13," in refused["detail"]


def test_the_lists_of_a_body_are_counted_before_it_is_parsed(client):
    client.settings.max_body_lists = 12
    client.submit({"kind": "queens.count", "n": 8, "blocked": [[0, 0]] * 10})
    refused = client.post("/v1/jobs", data="{" + "[" * 12)
    assert (refused.status_code, refused.json["setting"]) == (413, "BEZZEL_MAX_BODY_LISTS")


def test_repeated_squares_count_once_and_a_bad_one_is_named_where_it_first_stands(client):
    job = {"kind": "queens.count", "n": 8, "blocked": ["a8", [0, 0]] * 50_000}
    assert client.submit(job)["spec"]["blocked"] == [[0, 0]]
    refused = client.post("/v1/jobs", json=job | {"blocked": ["a1", "a1", "z9", "z9"]})
    assert refused.json["errors"][0]["pointer"] == "/blocked/2"


@pytest.mark.parametrize(("seconds_each", "status"), [(0.002, 202), (0.1, 202), (0.2, 422)])
def test_the_time_to_plan_a_batch_is_limited(client, monkeypatch, seconds_each, status):
    client.settings.max_batch_planning_seconds = 15 if seconds_each >= 0.1 else 1e-6
    readings = iter(range(1000))
    monkeypatch.setattr(drafts, "thread_time", lambda: next(readings) * seconds_each)
    reply = client.post("/v1/batches", json={"jobs": [{"kind": "queens.count", "n": 8}] * 100})
    assert reply.status_code == status
    if status == 422:
        assert "batches of 38, or raise BEZZEL_MAX_BATCH_PLANNING_SECONDS" in reply.json["detail"]
        assert client.read("/v1/jobs")["jobs"] == []
