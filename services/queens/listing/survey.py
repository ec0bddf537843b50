"""Estimates where along its trees a listing spends its time, so that it can be cut into shards of equal work."""

import math
from fractions import Fraction
from typing import NamedTuple

from services.queens.listing.prefixes import TAIL_ROWS
from services.queens.listing.selection import Selection
from services.queens.listing.symmetric import estimate_symmetric
from services.queens.search.estimates import MOST_ROUNDS, estimate_tree
from services.queens.search.tree import Tree

QUEEN_SECONDS = 2e-9  # for each queen of a solution: to sort and encode it
WALK_SECONDS = 15e-9  # for a node above the rows that the vector search fills
NEGLIGIBLE_SECONDS = 0.02
SHARE = 1 / 6
ROUNDS = 4  # a survey makes many estimates, and their errors average out


class Cost(NamedTuple):
    """What listing a tree takes and finds. The last two fields are as in `Effort`."""

    seconds: float
    solutions: float
    has_died_out: bool = False
    unseen_seconds: float = 0


class Stretch(NamedTuple):
    """The positions up to `stop`, from where the stretch before it stopped."""

    stop: Fraction
    seconds: float


class Branch(NamedTuple):
    tree: Tree
    depth: int
    start: Fraction
    width: Fraction

    def children(self) -> list["Branch"]:
        choices = self.tree.choices(self.depth)
        width = self.width / len(choices)
        return [
            Branch(self.tree.with_queen(self.depth, queen), self.depth + 1, self.start + number * width, width)
            for number, queen in enumerate(choices)
        ]


def cost_of(selection: Selection, tree: Tree, rounds: int = MOST_ROUNDS) -> Cost:
    """Estimate what it takes to list one of the selection's trees."""
    solution_seconds = len(tree.rows) * QUEEN_SECONDS
    if selection.unchanged_by:
        seconds, solutions = estimate_symmetric(selection.board, selection.unchanged_by, tree)
        return Cost(seconds + (solutions * solution_seconds), solutions)
    effort = estimate_tree(tree, rounds)
    walked = sum(effort.nodes_by_depth[:-TAIL_ROWS])
    seconds = effort.seconds + (walked * WALK_SECONDS) + (effort.solutions * solution_seconds)
    return Cost(seconds, effort.solutions, effort.has_died_out, effort.unseen_seconds)


def survey(selection: Selection, expected: float, enough: float, most_each: float = math.inf) -> list[Stretch]:
    """List stretches from the start, until they hold `enough` solutions or the trees end.

    Each holds a small share of the solutions `expected`, or of those found if they are more, and at most `most_each`.
    """
    roots = selection.roots()
    waiting = [Branch(root, 0, Fraction(number), Fraction(1)) for number, root in enumerate(roots)][::-1]
    stretches = []
    found = spent = 0.0
    while waiting and found < enough:
        branch = waiting.pop()
        seconds, solutions, *_ = cost_of(selection, branch.tree, ROUNDS)
        share = min(most_each, SHARE * max(expected, found))
        # A sample can miss every solution of a large tree, so believe that only where it at most doubles the time.
        is_whole = solutions <= share if solutions else seconds <= spent
        if is_whole or seconds <= NEGLIGIBLE_SECONDS:
            stretches.append(Stretch(branch.start + branch.width, seconds))
            found += solutions
            spent += seconds
        else:
            waiting += reversed(branch.children())
    return stretches
