"""The ways to write a solution down."""

from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from services.compiled import inlined, kernel
from services.formats.decimal import Bytes, put_number
from services.queens.algebraic import square_name
from services.queens.symmetry import Solutions

Notation = Literal["columns", "matrix", "rows", "algebraic", "squares"]
NOTATIONS: tuple[Notation, ...] = get_args(Notation)

ALL_ROWS = slice(None)
QUEEN, EMPTY, FILE_A = b"Q.a"
LETTERS = 26


def numbers_in(notation: Notation, n: int) -> int:
    """The size of one solution, where a square of a drawn board counts as a number."""
    return n * {"columns": 1, "matrix": n, "rows": n, "algebraic": 2, "squares": 2}[notation]


def notate(solutions: Solutions, notation: Notation, base: int, rows: slice = ALL_ROWS) -> NDArray[Any]:
    """Numbers or byte strings, indexed by solution and then by row. Their type depends on n and `base` alone."""
    n = solutions.shape[1]
    columns = solutions[:, rows]
    if notation == "columns":
        return _in_base(columns, n, base)
    row_numbers = np.broadcast_to(np.arange(*rows.indices(n), dtype=columns.dtype), columns.shape)
    match notation:
        case "squares":
            return _in_base(np.stack([row_numbers, columns], axis=-1), n, base)
        case "algebraic":
            return _square_names(row_numbers, columns, n)
        case "matrix":
            return _drawn(columns, n, 1, 0)
        case "rows":
            return _drawn(columns, n, QUEEN, EMPTY).view(f"S{n}")[..., 0]


def as_json(values: NDArray[Any]) -> list[Any]:
    """What `notate` gives, as nested lists."""
    listed: list[Any] = (values.astype(str) if values.dtype.kind == "S" else values).tolist()
    return listed


def _in_base(numbers: Solutions, n: int, base: int) -> Solutions:
    widened = numbers.astype(np.min_scalar_type(n - 1 + base), copy=False)
    return widened + base if base else widened


def _drawn(columns: Solutions, n: int, queen: int, empty: int) -> Bytes:
    boards = np.full((*columns.shape, n), empty, np.uint8)
    np.put_along_axis(boards, columns[..., None], queen, axis=-1)
    return boards


def _square_names(rows: Solutions, columns: Solutions, n: int) -> NDArray[np.bytes_]:
    if columns.max(initial=0) >= n:
        raise ValueError("a queen is off the board")
    width = len(square_name((0, n - 1), n))
    names = np.zeros(columns.shape, f"S{width}")
    ranks = n - rows.astype(np.int64).ravel()
    _put_names(columns.astype(np.int64).ravel(), ranks, width, names.reshape(-1).view(np.uint8))
    return names


@kernel
def _put_names(files: NDArray[np.int64], ranks: NDArray[np.int64], width: int, text: Bytes) -> None:
    for at in range(len(files)):
        put_number(text, _put_file(text, at * width, files[at]), ranks[at])


@inlined
def _put_file(text: Bytes, at: int, col: int) -> int:
    end, rest = at, col
    while rest >= 0:
        end, rest = end + 1, rest // LETTERS - 1
    for place in range(end - 1, at - 1, -1):
        text[place] = FILE_A + col % LETTERS
        col = col // LETTERS - 1
    return end
