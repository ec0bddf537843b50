import pytest

from services.queens.counting.rotations import count_unchanged, piece_count
from tests import published


@pytest.mark.parametrize("n", range(1, 20))
def test_solutions_that_a_half_turn_keeps_match_the_published_counts(n):
    assert count_unchanged(n, "half_turn", range(piece_count(n))) == published.HALF_TURN[n]


@pytest.mark.parametrize("n", range(1, 25))
def test_solutions_that_a_quarter_turn_keeps_match_the_published_counts(n):
    assert count_unchanged(n, "quarter_turn", range(piece_count(n))) == published.QUARTER_TURN[n]


@pytest.mark.parametrize("shards", [3, 500])
def test_pieces_dealt_to_any_number_of_shards_add_up(shards):
    dealt = (range(shard, piece_count(13), shards) for shard in range(shards))
    assert sum(count_unchanged(13, "half_turn", pieces) for pieces in dealt) == published.HALF_TURN[13]


def test_a_long_search_goes_on_from_each_checkpoint():
    calls = []
    assert count_unchanged(22, "half_turn", range(piece_count(22)), lambda: calls.append(1)) == published.HALF_TURN[22]
    assert len(calls) > 1
