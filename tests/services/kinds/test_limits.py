"""Each kind takes a request at its limit, and refuses one past it."""

import sys

import pytest

from services.core.errors import InvalidRequest
from services.core.limits import Limits
from services.kinds.registry import KINDS

CORNER = [[0, 0]]


@pytest.mark.parametrize(
    ("name", "fields", "largest", "refused"),
    [
        ("queens.count", {}, 32, 33),
        ("queens.count", {"blocked": CORNER}, 32, 33),
        ("queens.count", {"fixed": CORNER}, 65, 66),
        ("queens.count", {"method": "join"}, 28, 29),
        ("queens.count", {"method": "dynamic"}, 15, 16),
        ("queens.count", {"torus": True, "fixed": CORNER}, 31, 35),
        ("queens.count", {"torus": True}, 10_000_000, 10_000_002),
        ("queens.enumerate", {"fixed": CORNER}, 32, 33),
        ("queens.enumerate", {"unchanged_by": "quarter_turn"}, 32, 33),
        ("queens.enumerate", {"torus": True}, 31, 35),
        ("queens.occupancy", {"fixed": CORNER}, 32, 33),
        ("queens.occupancy", {"torus": True}, 32, 33),
        ("queens.solve", {"method": "qs4"}, 10_000_000, 10_000_001),
        ("queens.solve", {"torus": True}, 10_000_000, 10_000_001),
        ("queens.solve", {"torus": True, "method": "backtracking"}, 31, 35),
        ("queens.solve", {"blocked": CORNER}, 10_000, 10_001),
        ("queens.solve", {"method": "backtracking"}, 10_000, 10_001),
        ("queens.solve", {"method": "textbook"}, 35, 36),
        ("queens.solve", {"method": "textbook", "fixed": CORNER}, 36, 37),
        ("queens.solve", {"method": "qs1"}, 200_000, 200_001),
        ("queens.solve", {"method": "genetic"}, 2000, 2001),
        ("queens.puzzles", {}, 64, 65),
        ("queens.approximate", {}, 10_000, 10_001),
        ("queens.sample", {}, 10_000, 10_001),
        ("queens.cube", {}, 64, 65),
        ("queens.cube", {"dimensions": 6}, 8, 9),
        ("latin.solve", {}, 4093, 4097),
        ("latin.count", {}, 13, 17),
    ],
    ids=str,
)
def test_the_largest_n(name, fields, largest, refused):
    kind = KINDS[name]

    def problem(n):
        return kind.problem(kind.request_type(kind=name, n=n, **fields), Limits())

    assert kind.estimate(problem(largest)).cpu_seconds >= 0
    with pytest.raises(InvalidRequest):
        problem(refused)


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("queens.count", {"n": 40, "fixed": CORNER}),
        ("queens.count", {"n": 1000, "torus": True}),
        ("queens.enumerate", {"n": 1000, "torus": True}),
    ],
    ids=str,
)
def test_no_cache_keeps_a_board_that_may_list_a_million_squares(name, fields):
    kind = KINDS[name]
    problem = kind.problem(kind.request_type(kind=name, blocked=[[1, 5]], **fields), Limits())
    board = getattr(problem, "selection", problem).board
    holders = sys.getrefcount(board), sys.getrefcount(board.blocked)
    kind.plan(problem, kind.estimate(problem))
    holders_after = sys.getrefcount(board), sys.getrefcount(board.blocked)
    assert holders_after == holders
