"""Estimates Q(n) as the mean of independent runs, each of which is an unbiased estimate by itself.

A board of k + 1 queens is a board of k queens with one of its free squares filled, in k + 1 ways. So

    boards(k + 1) = boards(k) × (mean free squares of a board of k queens) / (k + 1).

A run starts from the one empty board, measures each mean by walking, and multiplies up to boards(n), which is Q(n).

The numbers are Decimals. Their exponent holds the logarithm, which no float could, and they round alike on every CPU.
"""

import math
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from services.core.checkpoint import Checkpoint
from services.kernels.random_numbers import numbered_rng
from services.queens.monte_carlo.chain import Chain

LOOKS_PER_QUEEN = 100
"""Before it adds the kth queen, a run looks at k times so many squares. `run_variance` is then small for any n."""
FEWEST_RUNS = 100  # fewer would give a poor measure of their own spread
SPARE_RUNS = 1.25  # so that the error which is reached is seldom above the one that was asked for


class Sums(NamedTuple):
    """The number of some runs, the sum of their estimates, and the sum of those estimates' squares."""

    runs: int
    estimates: Decimal
    squares: Decimal


class Approximation(NamedTuple):
    mean: Decimal
    relative_error: float
    """The standard error of the mean, as a share of it."""
    effective_runs: float
    """How many runs of equal weight would be worth as much as these."""


def run_estimate(n: int, seed: int, number: int, checkpoint: Checkpoint) -> Decimal:
    """Make the run with this number, and return its estimate of Q(n)."""
    chain = Chain(n, numbered_rng(seed, number))
    boards = Decimal(1)
    for queens in range(n):
        checkpoint()
        holes = n - queens
        steps = 1 + LOOKS_PER_QUEEN * (queens + 1) // holes
        found = chain.add_queen(steps)
        if not found:
            return Decimal(0)
        boards = boards * (found * holes) / (steps * (queens + 1))  # a step sees one in `holes` of the free squares
    return boards


def add_up(parts: Iterable[Sums]) -> Sums:
    total = Sums(0, Decimal(0), Decimal(0))
    for part in parts:
        total = Sums(total.runs + part.runs, total.estimates + part.estimates, total.squares + part.squares)
    return total


def sums_of(estimates: Iterable[Decimal]) -> Sums:
    return add_up(Sums(1, estimate, estimate * estimate) for estimate in estimates)


def approximation_from(sums: Sums) -> Approximation:
    """Work out the mean and its error. Raise ValueError if the runs do not support an error bar.

    Where a few runs outweigh the rest, larger ones have probably been missed, and the error would come out too small.
    """
    effective_runs = sums.estimates * sums.estimates / sums.squares if sums.squares else Decimal(0)
    if 2 * effective_runs < max(sums.runs, FEWEST_RUNS):
        raise ValueError(
            f"the {sums.runs:,} runs are worth only {effective_runs:,.0f} even ones, "
            "which is too few for an honest error bar; submit the job with another seed"
        )
    relative_variance = (sums.runs / effective_runs - 1) / (sums.runs - 1)
    return Approximation(sums.estimates / sums.runs, float(relative_variance.sqrt()), float(effective_runs))


def runs_needed(n: int, relative_error: float) -> int:
    """Return how many runs should reach this error."""
    return max(FEWEST_RUNS, math.ceil(SPARE_RUNS * run_variance(n) / (relative_error * relative_error)))


def run_variance(n: int) -> float:
    """Return the variance of a run's estimate, over the square of its mean. The curve is fitted to measured runs."""
    if n < 4:
        return 0
    return 0.05 + (0.3 / n) + (0.05 * n / (n + 400))


def run_seconds(n: int) -> float:
    """Estimate the CPU time of one run."""
    return 30e-6 + (16e-6 * n) + (0.11e-6 * n * n)
