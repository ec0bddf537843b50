"""The ways to write a solution down."""

from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from services.core.algebraic import square_name
from services.formats.decimal import Bytes, put_number
from services.kernels.compiled import inlined, kernel
from services.queens.symmetry import Solutions

Notation = Literal["columns", "matrix", "rows", "algebraic", "squares"]
NOTATIONS: tuple[Notation, ...] = get_args(Notation)

QUEEN, EMPTY, FILE_A = b"Q.a"
LETTERS = 26


def numbers_in(notation: Notation, n: int) -> int:
    """Count the numbers in one solution, where a square of a drawn board counts as a number."""
    return n * {"columns": 1, "matrix": n, "rows": n, "algebraic": 2, "squares": 2}[notation]


def notate(solutions: Solutions, notation: Notation, base: int, bound: int | None = None) -> NDArray[Any]:
    """Write solutions as numbers or byte strings, by solution and then by row. No value changes their type.

    The numbers are below `bound`, which is n for a board.
    """
    n = solutions.shape[1]
    match notation:
        case "columns":
            return _in_base(solutions, bound or n, base)
        case "squares":
            rows = np.broadcast_to(np.arange(n, dtype=solutions.dtype), solutions.shape)
            return _in_base(np.stack([rows, solutions], axis=-1), n, base)
        case "algebraic":
            return _square_names(solutions, n)
        case "matrix":
            return _drawn(solutions, n, queen=1, empty=0)
        case "rows":
            characters = _drawn(solutions, n, QUEEN, EMPTY)
            return characters.view(f"S{n}")[..., 0]


def _in_base(numbers: Solutions, n: int, base: int) -> Solutions:
    widened = numbers.astype(np.min_scalar_type(n - 1 + base), copy=False)
    return widened + base if base else widened


def _drawn(solutions: Solutions, n: int, queen: int, empty: int) -> Bytes:
    boards = np.full((*solutions.shape, n), empty, np.uint8)
    np.put_along_axis(boards, solutions[..., None], queen, axis=-1)
    return boards


def _square_names(solutions: Solutions, n: int) -> NDArray[np.bytes_]:
    if solutions.max(initial=0) >= n:
        raise ValueError("a queen is off the board")
    width = len(square_name((0, n - 1), n))
    names = np.zeros(solutions.shape, f"S{width}")
    _put_names(solutions.astype(np.int64, order="C"), width, names.reshape(-1).view(np.uint8))
    return names


@kernel
def _put_names(solutions: NDArray[np.int64], width: int, text: Bytes) -> None:
    """Write each queen's square, such as b4, in `width` bytes of `text`, which must start as zeros."""
    count, n = solutions.shape
    for at in range(count):
        for row in range(n):
            start = (at * n + row) * width
            after_file = _put_file(text, start, solutions[at, row])
            put_number(text, after_file, n - row)


@inlined
def _put_file(text: Bytes, at: int, col: int) -> int:
    """Write the column's letters from `at` on, and return where they end. Column 25 is z, and 26 is aa."""
    end = at
    rest = col
    while rest >= 0:
        end += 1
        rest = (rest // LETTERS) - 1
    for place in range(end - 1, at - 1, -1):
        text[place] = FILE_A + (col % LETTERS)
        col = (col // LETTERS) - 1
    return end
