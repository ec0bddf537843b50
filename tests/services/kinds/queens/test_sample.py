"""`queens.sample`: its seeds and its edges. Its fairness is tested with the sampler."""

import pytest

from services.core.errors import InvalidRequest
from services.kinds.in_memory import solve_in_memory
from services.kinds.kind import Plan
from services.kinds.queens.sample import KIND
from tests.uniformity import by_job


def test_a_seed_gives_one_list_on_every_machine_however_long_it_is_and_however_it_is_shared_out(monkeypatch):
    drawn = by_job(12, 250, seed=7).tolist()
    assert drawn[-1] == [11, 0, 8, 5, 2, 10, 3, 7, 9, 4, 6, 1]
    assert by_job(12, 130, seed=7).tolist() == drawn[:130]
    assert by_job(12, 1, seed=8).tolist() != drawn[:1]
    monkeypatch.setattr(type(KIND), "plan", lambda *_: Plan(units=3, shards=3))
    assert by_job(12, 250, seed=7).tolist() == drawn


def test_one_queen_is_drawn_again_and_again():
    assert by_job(1, 3).tolist() == [[0]] * 3


@pytest.mark.parametrize("n", [2, 3])
def test_a_board_with_no_solution_is_refused(n):
    with pytest.raises(InvalidRequest, match="no solution"):
        solve_in_memory(KIND, {"n": n})
