"""Estimates where along its trees a search spends its time, so that it can be cut into shards of equal work."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from services.queens.estimates import estimate_tree
from services.queens.tree import Tree

SOLUTION_SECONDS = 30e-9  # to sort, spell and encode one
NEGLIGIBLE_SECONDS = 0.02


class Stretch(NamedTuple):
    """The positions up to `stop`, from where the stretch before it stopped."""

    stop: Fraction
    seconds: float
    solutions: float


def whole_stretch(tree: Tree, stop: Fraction) -> Stretch:
    effort = estimate_tree(tree)
    return Stretch(stop, effort.seconds + effort.solutions * SOLUTION_SECONDS, effort.solutions)


def survey(roots: Sequence[Tree], most_solutions: float, enough: float) -> list[Stretch]:
    """Stretches of about `most_solutions` or fewer, from the start until they hold `enough` or the trees end."""
    stretches, found = [], 0.0
    for number, root in enumerate(roots):
        for stretch in _split(root, 0, Fraction(number), Fraction(1), most_solutions):
            stretches.append(stretch)
            if (found := found + stretch.solutions) >= enough:
                return stretches
    return stretches


def _split(tree: Tree, depth: int, start: Fraction, width: Fraction, most_solutions: float) -> Iterator[Stretch]:
    stretch = whole_stretch(tree, start + width)
    if stretch.solutions <= most_solutions or stretch.seconds <= NEGLIGIBLE_SECONDS:
        yield stretch
        return
    choices = tree.choices(depth)
    width /= len(choices)
    for number, queen in enumerate(choices):
        yield from _split(tree.with_queen(depth, queen), depth + 1, start + number * width, width, most_solutions)
