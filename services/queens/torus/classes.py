"""Finds one solution of each symmetry class of an open torus, and the size of its class.

Every solution has a least shape among its triples of queens (see `shapes.py`), and so has its whole class. For each
shape in turn, the search starts from one example of it, and drops the solutions that hold a lesser shape. A solution
holds most shapes several times over, so shape 0 is most of the work, and later searches soon run out of squares.

A class is still met once for each of its members that holds the example: about seven times at n=29. Those members are
the images of any one of them under the symmetries that take one of its triples to the example. The least of them
stands for the class, and tells how often the class must be met. That number checks the search.
"""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from services.core.checkpoint import Checkpoint
from services.kernels.compiled import borrowing_kernel, inlined
from services.kernels.vectors.bits import lowest_bit_index
from services.queens.torus.positions import Position, empty_position
from services.queens.torus.search import Search
from services.queens.torus.shapes import shapes_of
from services.queens.torus.tree import Rules, piece_of, rules_of, step_number, with_queens
from services.queens.torus.verification import Solutions

Numbers = NDArray[np.int64]

TOTALS = ("count", "torus_classes", "met", "due")
COUNT, CLASSES, MET, DUE = range(len(TOTALS))
"""The totals count solutions, classes, the members of those classes that the search met, and those it should meet."""


def shape_root(n: int, shape: int) -> tuple[Rules, Position]:
    """Return the rules that steer a shape's search away from lesser shapes, and the example from which it starts."""
    shapes = shapes_of(n)
    pruned_queens = n // 3 if shape else 0  # deeper down, pruning a position costs more than searching it
    rules = rules_of(n)._replace(shapes=shapes.table, least_shape=shape, pruned_queens=pruned_queens)
    example = [(0, 0), *(divmod(step, n) for step in shapes.images[shape, 0].tolist())]
    return rules, with_queens(rules, empty_position(n), example)


def count_classes(n: int, shape: int, piece: int, pieces: int, checkpoint: Checkpoint) -> Counter[str]:
    """Run one piece of a shape's search, and return its TOTALS."""
    rules, root = shape_root(n, shape)
    search, shapes = Search(rules), shapes_of(n)
    starts = np.empty(n * n, np.int64)
    image = np.empty(n, np.int64)
    totals = np.zeros(len(TOTALS), np.int64)
    for position in piece_of(rules, [root], piece, pieces):
        for solutions in search.solutions(position, checkpoint):
            _add_classes(solutions, shapes.images[: shape + 1], shapes.inverses, starts, image, totals)
    return Counter(dict(zip(TOTALS, totals.tolist(), strict=True)))


@borrowing_kernel
def _add_classes(
    solutions: Solutions, images: Numbers, inverses: Numbers, starts: Numbers, image: Numbers, totals: Numbers
) -> None:
    """Add to `totals` the classes for which these solutions stand.

    The last of `images` are those of the shape that is searched. `starts` and `image` are scratch space.
    """
    n, shape = len(image), len(images) - 1
    for index in range(len(solutions)):
        columns = solutions[index]
        _find_starts(columns, starts)
        if _holds_lesser_shape(images, shape, starts):
            continue
        totals[MET] += 1
        lesser = equal = greater = 0
        for linear_map in range(len(inverses)):
            origins = _origins(images[shape, linear_map], starts)
            while origins:
                order = _compare_image(columns, lowest_bit_index(origins), inverses[linear_map], image)
                origins &= origins - 1
                lesser += order < 0
                equal += order == 0
                greater += order > 0
        if not lesser:  # `equal` symmetries leave it as it is, so as many take it to each member of its class
            totals[COUNT] += n * n * len(inverses) // equal
            totals[CLASSES] += 1
            totals[DUE] += (equal + greater) // equal


@inlined
def _find_starts(columns: Solutions, starts: Numbers) -> None:
    """Set in `starts`, for each step, a bit for each row from whose queen that step leads to another queen."""
    n = len(columns)
    for step in range(len(starts)):
        starts[step] = 0
    for row in range(n):
        for other in range(n):
            right: int = np.int64(columns[other]) - columns[row]
            starts[step_number(other - row, right, n)] |= 1 << row


@inlined
def _origins(steps: Numbers, starts: Numbers) -> int:
    """Return a bit for each row from whose queen both steps of a triple lead to queens."""
    rows: int = starts[steps[0]] & starts[steps[1]]
    return rows


@inlined
def _holds_lesser_shape(images: Numbers, shape: int, starts: Numbers) -> bool:
    for lesser in range(shape):
        for linear_map in range(images.shape[1]):
            if _origins(images[lesser, linear_map], starts):
                return True
    return False


@inlined
def _compare_image(columns: Solutions, origin: int, matrix: Numbers, image: Numbers) -> int:
    """Shift the queen of row `origin` to (0, 0), apply the matrix, and compare the image with the solution.

    The result is negative if the image comes first in lexicographic order, and zero if the two are equal.
    """
    n = len(columns)
    for row in range(n):
        down = row - origin
        right = np.int64(columns[row]) - np.int64(columns[origin])
        image_row = (down * matrix[0, 0] + right * matrix[1, 0]) % n
        image_col = (down * matrix[0, 1] + right * matrix[1, 1]) % n
        image[image_row] = image_col
    row = 0
    while row < n - 1 and image[row] == columns[row]:
        row += 1
    difference: int = image[row] - columns[row]
    return difference
