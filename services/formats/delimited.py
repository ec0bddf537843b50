"""A table of numbers as delimited text."""

from typing import Any

import numpy as np
from numba.core.unsafe.bytes import memcpy_region
from numpy.typing import NDArray

from services.formats.decimal import Bytes, put_number, widest
from services.kernels.compiled import borrowing_kernel, inlined

UNNUMBERED = -1
LONG_LITERAL = 4  # bytes, from which a call to memcpy is quicker than a loop


def delimited(
    numbers: NDArray[np.unsignedinteger[Any]],
    separator: bytes = b",",
    prefix: bytes = b"",
    suffix: bytes = b"\n",
    base: int = 0,
    numbering: tuple[int, bytes] | None = None,
) -> bytes:
    """Write each row as `prefix`, its numbers plus `base` with the one byte `separator` between them, and `suffix`.

    With `numbering`, the row's own number follows `prefix`. It gives the first row's, and the text after each.
    """
    rows, cols = numbers.shape
    first, infix = numbering or (UNNUMBERED, b"")
    row_bytes = len(prefix) + len(str(first + rows)) + len(infix) + cols * (widest(numbers, base) + 1) + len(suffix)
    text = np.empty(rows * row_bytes, np.uint8)
    table = np.require(numbers.astype(np.uint32, casting="safe", copy=False), requirements=["C", "A", "W"])
    end = _put_rows(table, base, ord(separator), first, _as_array(prefix), _as_array(infix), _as_array(suffix), text)
    return text[:end].tobytes()


def _as_array(literal: bytes) -> Bytes:
    return np.frombuffer(literal, np.uint8)


@borrowing_kernel
def _put_rows(
    table: NDArray[np.uint32],
    base: int,
    separator: int,
    first: int,
    prefix: Bytes,
    infix: Bytes,
    suffix: Bytes,
    text: Bytes,
) -> int:
    """Write the rows into `text`, which must have room for them all, and return where they end."""
    rows, cols = table.shape
    at = 0
    for row in range(rows):
        at = _put_literal(text, at, prefix)
        if first != UNNUMBERED:
            at = put_number(text, at, first + row)
            at = _put_literal(text, at, infix)
        for col in range(cols):
            at = put_number(text, at, table[row, col] + base)
            text[np.uintp(at)] = separator
            at += 1
        if cols:
            at -= 1  # the suffix overwrites the last separator
        at = _put_literal(text, at, suffix)
    return at


@inlined
def _put_literal(text: Bytes, at: int, literal: Bytes) -> int:
    if len(literal) >= LONG_LITERAL:
        memcpy_region(text.ctypes.data, at, literal.ctypes.data, 0, len(literal), 1)
    else:
        for offset in range(len(literal)):
            text[np.uintp(at + offset)] = literal[offset]
    return at + len(literal)
