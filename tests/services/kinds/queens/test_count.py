import random
from itertools import product

import pytest

from services.core.errors import InvalidRequest
from services.core.limits import Limits
from services.kinds.in_memory import solve_in_memory
from services.kinds.queens.count import KIND
from services.kinds.queens.count_request import CountProblem
from services.queens.counting.colours.count import LARGEST_N
from tests import published


@pytest.mark.parametrize(("method", "n"), [*product(["join"], range(2, 17)), *product(["backtracking"], range(2, 14))])
def test_open_boards_match_the_published_counts(method, n):
    classes = {"8": published.CLASSES_OF_8[n], "4": published.CLASSES_OF_4[n], "2": published.CLASSES_OF_2[n], "1": 0}
    result = solve_in_memory(KIND, {"n": n, "method": method}).result
    assert bool(result.pop("reason", None)) == (n in (2, 3))
    assert result == {
        "count": published.SOLUTIONS[n],
        "count_text": str(published.SOLUTIONS[n]),
        "unique": published.UNIQUE[n],
        "classes": classes,
        "method": method,
    }


def test_a_lone_queen_is_a_class_of_one():
    result = solve_in_memory(KIND, {"n": 1}).result
    assert (result["count"], result["unique"], result["classes"]) == (1, 1, {"8": 0, "4": 0, "2": 0, "1": 1})


def test_the_counts_with_each_first_queen_fixed_add_up():
    results = [solve_in_memory(KIND, {"n": 11, "fixed": [[0, col]]}).result for col in range(11)]
    assert sum(result["count"] for result in results) == published.SOLUTIONS[11]
    assert not any("unique" in result for result in results)


def test_clashing_queens_are_named_in_the_request_s_base():
    result = solve_in_memory(KIND, {"n": 8, "fixed": [[1, 1], [3, 3]], "base": 1}).result
    assert result["count"] == 0
    assert "[1, 1] and [3, 3]" in result["reason"]


def test_the_default_budget_takes_24_queens_and_not_26():
    assert (
        KIND.estimate(CountProblem(24)).cpu_seconds
        < Limits().max_job_cpu_seconds
        < KIND.estimate(CountProblem(26)).cpu_seconds
    )


def test_the_join_is_planned_up_to_its_limit_and_refused_past_it():
    largest = CountProblem(LARGEST_N)
    assert KIND.plan(largest, KIND.estimate(largest)).details == {"method": "join"}
    with pytest.raises(InvalidRequest, match=f"up to n={LARGEST_N}"):
        solve_in_memory(KIND, {"n": LARGEST_N + 1, "method": "join"})


@pytest.mark.parametrize("parts", [1, 2, 7, 40])
@pytest.mark.parametrize(
    "board", [{"n": 13}, {"n": 9, "method": "backtracking"}, {"n": 10, "blocked": ["c3"]}], ids=str
)
def test_the_parts_of_one_partition_add_up_and_never_look_whole(board, parts):
    results = [solve_in_memory(KIND, board | {"part": part, "parts": parts}).result for part in range(parts)]
    assert sum(result["part_count"] for result in results) == solve_in_memory(KIND, board).result["count"]
    assert len({result["partition"] for result in results}) == 1
    assert results[0].keys() == {"part_count", "part_count_text", "partition", "method"}


@pytest.mark.parametrize(
    ("n", "queen", "method"), [(14, [7, 5], "backtracking"), (15, [7, 0], "join"), (15, [7, 5], "backtracking")]
)
def test_a_part_takes_the_method_that_it_took_in_earlier_releases(n, queen, method):
    result = solve_in_memory(KIND, {"n": n, "fixed": [queen], "part": 0, "parts": 4}).result
    assert result["partition"].startswith(method)


def test_parts_that_do_not_belong_together_name_different_partitions():
    changes = [{}, {"n": 9}, {"parts": 4}, {"method": "backtracking"}, {"blocked": ["a1"]}, {"blocked": ["a2"]}]
    results = [solve_in_memory(KIND, {"n": 8, "part": 0, "parts": 3} | change).result for change in changes]
    assert len({result["partition"] for result in results}) == len(changes)


@pytest.mark.parametrize(("method", "n"), [("join", 18), ("backtracking", 14)])
def test_any_part_is_a_fair_sample(method, n):
    for part in 0, 2, 4:
        result = solve_in_memory(KIND, {"n": n, "method": method, "part": part, "parts": 5}).result
        assert result["part_count"] * 5 == pytest.approx(published.SOLUTIONS[n], rel=0.2)


def test_a_part_is_budgeted_by_its_own_cost(client):
    whole = {"kind": "queens.count", "n": 28}
    assert client.post("/v1/jobs", json=whole).json["code"] == "over_budget"
    assert client.submit(whole | {"part": 9_999_999, "parts": 10_000_000})["state"] == "queued"


@pytest.mark.parametrize(
    ("fields", "pointer"), [({"part": 0}, "/parts"), ({"parts": 2}, "/part"), ({"part": 2, "parts": 2}, "/part")]
)
def test_a_part_that_is_none_is_refused(fields, pointer):
    with pytest.raises(InvalidRequest) as refusal:
        solve_in_memory(KIND, {"n": 8} | fields)
    assert refusal.value.pointer == pointer


def test_reuse_never_answers_a_named_method_with_another_s_result(client):
    requests = [{"kind": "queens.count", "n": 9, "method": method} for method in ("join", "backtracking")]
    for request in requests:
        job = client.solve(request)
        assert not job["reused"]
        assert job["result"]["method"] == job["provenance"]["method"] == request["method"]
    assert client.solve(requests[0])["reused"]


def planned(**fields):
    problem = KIND.problem(KIND.request_type(kind=KIND.name, **fields), Limits())
    estimate = KIND.estimate(problem)
    return estimate, KIND.plan(problem, estimate)


def test_a_part_of_a_heavily_blocked_board_is_counted_by_backtracking():
    chance = random.Random(0)
    blocked = [[row, col] for row, col in product(range(26), repeat=2) if chance.random() < 0.8]
    assert planned(n=26, blocked=blocked, part=0, parts=10)[1].details == {"method": "backtracking"}
    assert planned(n=18, blocked=["a1"], part=0, parts=10)[1].details == {"method": "join"}


def test_a_part_that_holds_a_whole_unit_is_budgeted_for_it():
    parts = [
        planned(n=24, method="backtracking", part=part, parts=parts)[0] for part, parts in [(0, 2**19), (7, 2**22)]
    ]
    assert parts[0].cpu_seconds == parts[1].cpu_seconds > 0


def test_the_dynamic_count_has_no_parts():
    with pytest.raises(InvalidRequest, match="cannot cut a count into parts"):
        planned(n=14, method="dynamic", part=999, parts=1000)


def test_a_row_with_no_open_square_needs_no_search():
    blocked = [[29, col] for col in range(30)]
    assert planned(n=30, blocked=blocked)[0].cpu_seconds < 1
    assert solve_in_memory(KIND, {"n": 30, "blocked": blocked}).result["count"] == 0
