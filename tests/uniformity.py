"""Statistical tests of a sample of solutions, which has one solution in each row.

Each returns a score in standard deviations. A fair sample scores about 0 ± 1, and one that is not fair scores more.
"""

from collections import Counter
from itertools import islice

import numpy as np

from services.core.checkpoint import carry_on
from services.kinds.in_memory import solve_in_memory
from services.kinds.queens import occupancy, sample
from services.queens.board import Board
from services.queens.monte_carlo.sampling import gap_visits, samples
from services.queens.solving.one_solution import find_one

SUSPICIOUS = 4


def by_job(n, count, seed=0):
    return solve_in_memory(sample.KIND, {"n": n, "count": count, "seed": seed}).reader.read(0, count)


def by_one_chain(n, count, gap, seed=0):
    return np.array(list(islice(samples(n, seed, 0, gap, carry_on), count)))


def by_local_search(n, count):
    return np.array([find_one(Board(n), "local_search", seed).columns for seed in range(count)])


def exact_shares(n):
    """Return the share of all solutions that have a queen on each square."""
    result = solve_in_memory(occupancy.KIND, {"n": n}).result
    return np.array(result["cells"]) / result["count"]


def frequency_score(drawn, possible):
    """Test by chi-square that all the `possible` different rows are equally frequent."""
    counts = list(Counter(map(bytes, drawn)).values())
    assert len(counts) <= possible
    expected = len(drawn) / possible
    chi_square = sum(count * count for count in counts) / expected - len(drawn)
    return (chi_square - (possible - 1)) / np.sqrt(2 * (possible - 1))


def square_score(drawn, shares):
    """Test that each square holds a queen as often as `shares` says.

    The squares depend on each other, so the spread of their summed squared errors is taken from their correlations.
    """
    count, n = drawn.shape
    holds_queen = np.eye(n, dtype=np.float32)[drawn].reshape(count, n * n)
    shares = shares.ravel()
    errors = (holds_queen.sum(axis=0) - count * shares) / np.sqrt(count * shares * (1 - shares))
    spread = np.sqrt(2 * np.sum(np.corrcoef(holds_queen.T) ** 2))
    return (np.sum(errors**2) - n * n) / spread


def neighbour_score(drawn):
    """Test that neighbours share no more queens than any two of the sample do."""
    shared = shared_queens(drawn, 1)
    return (shared.mean() - shared_by_chance(drawn)) / (shared.std() / np.sqrt(len(shared)))


def start_score(n, chains, gap):
    """Test that a chain's first sample has forgotten how its board was filled, which favours some regions.

    It compares how near the corners the queens are, in the first sample and in one that is two full gaps later.
    """
    from_middle = np.abs(np.arange(n) - (n - 1) / 2)
    differences = []
    for number in range(chains):
        first = next(samples(n, 0, number, gap, carry_on))
        later = next(samples(n, 0, number, gap + 2 * gap_visits(n), carry_on))
        differences.append(from_middle @ (from_middle[first] - from_middle[later]))
    return np.mean(differences) / (np.std(differences) / np.sqrt(chains))


def shared_queens(drawn, distance):
    return (drawn[distance:] == drawn[:-distance]).sum(axis=1)


def shared_by_chance(drawn):
    """Return the mean of the queens that are shared, over all pairs in the sample."""
    pairs = sum(np.sum(counts * (counts - 1)) for counts in map(np.bincount, drawn.T))
    return pairs / (len(drawn) * (len(drawn) - 1))
