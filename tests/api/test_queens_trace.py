import pytest

from api.routes.checks.queens_trace import Trace

FOUR = "+00 +12 -12 +13 +21 -21 -13 -00 +01 +13 +20 +32"


def trace(client, query):
    return Trace.model_validate_json(client.get(f"/v1/queens/trace?{query}").data, strict=True)


@pytest.mark.parametrize("base", [0, 1])
def test_the_steps_lead_to_the_first_solution(client, base):
    steps = [
        {"action": "place" if sign == "+" else "remove", "square": [int(row) + base, int(col) + base]}
        for sign, row, col in FOUR.split()
    ]
    reply = client.get(f"/v1/queens/trace?n=4&base={base}").json
    assert reply == {"n": 4, "complete": True, "solved": True, "steps": steps}


@pytest.mark.parametrize(
    ("query", "steps", "complete", "solved"),
    [
        ("n=1", 1, True, True),
        ("n=3", 10, True, False),
        ("n=4&limit=12", 12, True, True),
        ("n=4&limit=11", 11, False, False),
        ("n=32", 10_000, False, False),
    ],
)
def test_a_trace_that_was_cut_short_differs_from_one_with_no_solution(client, query, steps, complete, solved):
    found = trace(client, query)
    assert (len(found.steps), found.complete, found.solved) == (steps, complete, solved)


def test_the_longest_trace_is_allowed(client):
    assert trace(client, "n=8&limit=349525").solved


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("", "n: It is required"),
        ("n=0", "n: "),
        ("n=33", "BEZZEL_MAX_SEARCH_N"),
        ("n=8&limit=349526", "BEZZEL_MAX_PAGE_NUMBERS"),
    ],
)
def test_a_bad_query_is_refused(client, query, words):
    reply = client.get(f"/v1/queens/trace?{query}")
    assert reply.status_code == 422
    assert words in reply.json["detail"]
