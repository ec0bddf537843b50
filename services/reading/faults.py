"""Names what is wrong with a placement, in time linear in its queens."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from services.core.squares import Square, in_base
from services.reading.placement import Numbers, Placement, Rules

Code = Literal[
    "same_row",
    "same_column",
    "same_diagonal",
    "same_antidiagonal",
    "repeated_square",
    "blocked_square",
    "absent_fixed_queen",
]

FEW_QUEENS = 100
"""Up to here, a set is quicker than NumPy."""

SENTENCES: dict[Code, str] = {
    "same_row": "The queens on {} and {} attack each other along their row.",
    "same_column": "The queens on {} and {} attack each other along their column.",
    "same_diagonal": "The queens on {} and {} attack each other along their diagonal.",
    "same_antidiagonal": "The queens on {} and {} attack each other along their antidiagonal.",
    "repeated_square": "{} is listed more than once, and a square takes one queen.",
    "blocked_square": "The queen on {} stands on a blocked square.",
    "absent_fixed_queen": "The fixed queen on {} is absent.",
}


class Fault(NamedTuple):
    code: Code
    squares: tuple[Square, ...]

    def as_json(self, base: int) -> dict[str, Any]:
        squares = [in_base(square, base) for square in self.squares]
        return {"code": self.code, "squares": squares, "detail": SENTENCES[self.code].format(*squares)}


def find_faults(queens: Placement, rules: Rules) -> Iterator[Fault]:
    """Yield each fault as it is asked for, so that a caller can stop at a few. The queens must be on the board."""
    own = queens.own_rules
    fixed, blocked = dict.fromkeys(rules.fixed + own.fixed), dict.fromkeys(rules.blocked + own.blocked)
    if fixed or blocked:
        places = queens.rows * queens.n + queens.cols
        if len(places) > FEW_QUEENS:
            places = places[np.isin(places, [row * queens.n + col for row, col in chain(fixed, blocked)])]
        held = {divmod(place, queens.n) for place in places.tolist()}
        yield from (Fault("absent_fixed_queen", (square,)) for square in fixed if square not in held)
        yield from (Fault("blocked_square", (square,)) for square in blocked if square in held)
    for code, lines in _lines(queens.rows, queens.cols, queens.n, rules.torus or own.torus):
        yield from _sharing(queens, code, lines)


def are_solutions(columns: Numbers, rules: Rules) -> NDArray[np.bool_]:
    """Tell of many boards at once, each a row of `columns`, whether it is on the board and has no fault."""
    n = columns.shape[1]
    is_right: NDArray[np.bool_] = (columns.view(np.uint64) < n).all(axis=1)  # unsigned, a negative number is huge
    for _, lines in _lines(np.arange(n, dtype=np.int32), columns.astype(np.int32), n, rules.torus):
        if lines.ndim == 2:
            ordered = np.sort(lines, axis=1)
            is_right[np.flatnonzero(ordered[:, 1:] == ordered[:, :-1]) // max(1, n - 1)] = False
    for row, col in rules.fixed:
        is_right &= columns[:, row] == col
    for row, col in rules.blocked:
        is_right &= columns[:, row] != col
    return is_right


def _lines(rows: NDArray[Any], cols: NDArray[Any], n: int, torus: bool) -> Iterator[tuple[Code, NDArray[Any]]]:
    """Yield the number of each queen's line of each kind, from 0."""
    yield "same_row", rows
    yield "same_column", cols
    yield "same_diagonal", (rows - cols) % n if torus else rows - cols + n
    yield "same_antidiagonal", (rows + cols) % n if torus else rows + cols


def _sharing(queens: Placement, code: Code, lines: Numbers) -> Iterator[Fault]:
    """Pair each queen with the one listed before it on its line, so k queens on a line make k - 1 faults."""
    latest: dict[int, int] = {}
    for queen, first in _latecomers(lines):
        pair = queens.square(latest.get(first, first)), queens.square(queen)
        latest[first] = queen
        if pair[0] != pair[1]:
            yield Fault(code, pair)
        elif code == "same_row":  # a repeat shares all four lines, and one fault says it
            yield Fault("repeated_square", pair[:1])


def _latecomers(lines: Numbers) -> Iterator[tuple[int, int]]:
    """Yield each queen that is not the first on its line, with the one that is."""
    if len(lines) <= FEW_QUEENS and len(set(lines.tolist())) == len(lines):
        return
    from_end = np.arange(len(lines), 0, -1, dtype=np.int32)
    holders = np.zeros(lines.max(initial=0) + 1, np.int32)  # untouched zeros cost nothing on a large, sparse board
    np.maximum.at(holders, lines, from_end)
    for queen in np.flatnonzero(holders[lines] != from_end):
        yield int(queen), len(lines) - int(holders[lines[queen]])
