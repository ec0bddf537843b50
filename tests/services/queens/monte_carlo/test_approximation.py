"""The mean of the runs, and when its error bar is refused."""

import random
from decimal import Decimal
from statistics import mean, stdev

import pytest

from services.queens.monte_carlo.approximation import add_up, approximation_from, sums_of


def weights(spread, runs):
    chance = random.Random(0)
    return [Decimal(chance.lognormvariate(0, spread)) for _ in range(runs)]


def test_the_mean_and_its_error_are_the_usual_ones_far_past_the_range_of_a_float():
    small = weights(0.3, 400)
    huge = [weight.scaleb(30_000) for weight in small]
    found = approximation_from(add_up([sums_of(huge[:150]), sums_of(huge[150:])]))
    assert float(found.mean.scaleb(-30_000)) == pytest.approx(float(mean(small)))
    assert found.relative_error == pytest.approx(float(stdev(small) / mean(small) / 20))
    assert 350 < found.effective_runs < 400


@pytest.mark.parametrize(
    "estimates",
    [weights(2, 1000), [*weights(0.3, 99), Decimal(30)], weights(0.3, 10), [Decimal(0)] * 100],
    ids=["a heavy tail", "one run outweighs many", "few runs", "no run found a solution"],
)
def test_runs_that_do_not_support_an_error_bar_give_none(estimates):
    with pytest.raises(ValueError, match="too few for an honest error bar"):
        approximation_from(sums_of(estimates))
