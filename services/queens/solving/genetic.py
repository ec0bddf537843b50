"""Finds one solution of an open board by a genetic algorithm, with only selection, crossover and mutation.

A board is a permutation of the columns, so queens can attack only along diagonals and antidiagonals. Its fitness is
its number of *collisions*: k - 1 for each line that holds k queens. Fewer is fitter, and a solution has none.
No step looks at which queens are attacked. Selection is the only force towards a solution.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from services.kernels.compiled import borrowing_kernel, inlined
from services.kernels.random_numbers import Rng, fill_with_permutation, random_below, seeded_rng
from services.queens.solving.search import Outcome, Search

Genes = NDArray[np.uint16]

DEFAULT_POPULATION = 100
TOURNAMENT = 4
CROSSOVER_PERCENT = 30
"""Boards that differ much have poor children, so with far more crossover a large population hardly improves."""
MUTATION_PERCENT = 50
LONGEST_HISTORY = 20
GENES_PER_STEP = 1 << 20


class Generation(NamedTuple):
    boards: Genes  # [member, row]
    collisions: NDArray[np.int64]


class Scratch(NamedTuple):
    row_of: Genes  # for each column, the row that holds it in the child being bred
    held: NDArray[np.uint8]  # for each diagonal, and then each antidiagonal, whether it holds a queen


def genetic(n: int, seed: int, population: int = DEFAULT_POPULATION) -> Search:
    """Breed generations of boards until one of them is a solution."""
    rng = seeded_rng(seed)
    scratch = Scratch(np.zeros(n, np.uint16), np.zeros(4 * n, np.uint8))
    parents, children = _blank_generation(n, population), _blank_generation(n, population)
    members_per_step = max(1, GENES_PER_STEP // n)
    history: list[tuple[int, int]] = []
    generation = 0
    while True:
        for start in range(0, population, members_per_step):
            stop = min(start + members_per_step, population)
            _breed(parents, children, start, stop, generation == 0, scratch, rng)
            yield
        best = children.collisions.argmin()
        fewest = int(children.collisions[best])
        if not history or fewest < history[-1][1]:
            history.append((generation, fewest))
        if fewest == 0:
            work = {"generations": generation, "evaluations": (generation + 1) * population}
            return Outcome(children.boards[best].astype(np.uint32), work, _thinned(history))
        parents, children = children, parents
        generation += 1


def _blank_generation(n: int, population: int) -> Generation:
    return Generation(np.zeros((population, n), np.uint16), np.zeros(population, np.int64))


def _thinned(history: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return evenly spaced entries of the history, with its first and its last."""
    kept = np.linspace(0, len(history) - 1, min(len(history), LONGEST_HISTORY))
    return [history[round(index)] for index in kept]


@borrowing_kernel
def _breed(
    parents: Generation, children: Generation, start: int, stop: int, is_first: bool, scratch: Scratch, rng: Rng
) -> None:
    """Make and evaluate some members of the next generation. The first generation has no parents, and is random."""
    for member in range(start, stop):
        child = children.boards[member]
        if is_first:
            fill_with_permutation(rng, child)
        elif member == 0:  # the fittest survives unchanged, or a small population would keep losing it
            _copy(parents.boards[_fittest(parents)], child)
        else:
            _copy(parents.boards[_select(parents, rng)], child)
            if random_below(rng, 100) < CROSSOVER_PERCENT:
                father = parents.boards[_select(parents, rng)]
                _cross(child, father, scratch.row_of, rng)
            _mutate(child, rng)
        children.collisions[member] = _collisions(child, scratch.held)


@inlined
def _copy(parent: Genes, child: Genes) -> None:
    for row in range(len(child)):
        child[row] = parent[row]


@inlined
def _fittest(parents: Generation) -> int:
    """Return the member with the fewest collisions.

    A tie goes to the later member, so that the survivor can drift among boards that are equally fit.
    """
    fittest = 0
    for member in range(len(parents.collisions)):
        if parents.collisions[member] <= parents.collisions[fittest]:
            fittest = member
    return fittest


@inlined
def _select(parents: Generation, rng: Rng) -> int:
    """Hold a tournament: return the fittest of a few members that are drawn at random."""
    winner = random_below(rng, len(parents.boards))
    for _ in range(TOURNAMENT - 1):
        rival = random_below(rng, len(parents.boards))
        if parents.collisions[rival] < parents.collisions[winner]:
            winner = rival
    return winner


@inlined
def _cross(child: Genes, father: Genes, row_of: Genes, rng: Rng) -> None:
    """Bring a run of the father's rows into a copy of the mother, by swaps. This is partially matched crossover.

    mother  0 1 2 3 4 5
    father  . . 5 0 . .
    child   3 1 5 0 4 2
    """
    n = len(child)
    for row in range(n):
        row_of[child[row]] = row
    one_end = random_below(rng, n + 1)
    other_end = random_below(rng, n + 1)
    for row in range(min(one_end, other_end), max(one_end, other_end)):
        wanted, displaced = father[row], child[row]
        holder = row_of[wanted]
        child[holder] = displaced
        row_of[displaced] = holder
        child[row] = wanted  # the father has this column only once, so `row_of[wanted]` is not read again


@inlined
def _mutate(board: Genes, rng: Rng) -> None:
    """Swap two random rows for as long as a coin says so. Several swaps at once can escape a local optimum."""
    while random_below(rng, 100) < MUTATION_PERCENT:
        row = random_below(rng, len(board))
        other = random_below(rng, len(board))
        board[row], board[other] = board[other], board[row]


@inlined
def _collisions(board: Genes, held: NDArray[np.uint8]) -> int:
    """Count a board's collisions. The indexes are unsigned, which spares Numba's test for negative ones."""
    n = len(board)
    for line in range(len(held)):
        held[line] = 0
    collisions = 0
    for row in range(n):
        diagonal = np.uint64(n + row - board[row])
        antidiagonal = np.uint64(2 * n + row + board[row])
        collisions += np.int64(held[diagonal] + held[antidiagonal])  # type: ignore[assignment]
        held[diagonal] = 1
        held[antidiagonal] = 1
    return collisions
