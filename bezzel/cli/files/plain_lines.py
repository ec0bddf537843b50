"""Reads a block of lines at once, if each is a solution written just as the first is. Tokens take ten times as long."""

import math
import re
from contextlib import suppress
from functools import lru_cache
from string import ascii_lowercase, digits
from typing import Any

import numpy as np
from numpy.typing import NDArray

from services.core.algebraic import file_number, square_name
from services.reading.placement import Numbers, Placement

PUNCTUATION = '[](),;\t"'
AS_SPACES = str.maketrans(PUNCTUATION, " " * len(PUNCTUATION))
ONLY_PUNCTUATION = str.maketrans("", "", digits + ascii_lowercase + "Q. ")
JSON_RECORD = r'\{"index":\d++,"solution":([^:\n]*\])(?:,"representative":[^:\n]*+:"\w++","class_size":\d)?\}'


class PlainLines:
    """Lines like `line`, which holds the board `first`. `heading` is the line above it."""

    def __init__(self, heading: str, line: str, first: Placement, base: int) -> None:
        self.first, self.base = first, base
        self.shape = {"squares": (first.n, 2), "matrix": (first.n, first.n)}.get(first.notation, (first.n,))
        self.record = JSON_RECORD if line.startswith("{") else ""
        if heading.lstrip("\ufeff").startswith("index,") and heading.count(",") >= (cells := math.prod(self.shape)):
            others = heading.count(",") - cells
            self.record = rf"\d++,([^,\n]++(?:,[^,\n]++){{{cells - 1}}})(?:,[\w.]++){{{others}}}"
        self.punctuation = self._solutions([line]).translate(ONLY_PUNCTUATION)

    def columns(self, lines: list[str]) -> Numbers | None:
        """Read the lines as columns, or return None if any of them needs the table of forms."""
        text, n = self._solutions(lines), self.first.n
        if not text.strip(PUNCTUATION + " \n") or text.translate(ONLY_PUNCTUATION) != self.punctuation * len(lines):
            return None
        solutions = text.translate(AS_SPACES).splitlines()
        with suppress(ValueError):
            if self.first.notation in ("rows", "algebraic"):
                columns = [[_column(cell, row, n) for row, cell in enumerate(line.split())] for line in solutions]
                return np.array(columns, np.int64).reshape(len(lines), n)
            numbers = np.loadtxt(solutions, np.int32, comments=None, ndmin=2)
            return plain_columns(numbers.reshape(len(lines), *self.shape), self.base)
        return None

    def _solutions(self, lines: list[str]) -> str:
        """Take the solutions out of an export's records, which have an index before and may have a class after."""
        text = "".join(lines)
        return "\n".join(re.findall(f"(?m)^{self.record}$", text)) + "\n" if self.record else text


@lru_cache(2**12)
def _column(cell: str, row: int, n: int) -> int:
    """Find the queen of `row` in a drawn row or a square's name. Raise ValueError unless there is exactly one."""
    if len(cell) == n and cell.strip(".") == "Q":
        return cell.index("Q")
    col = file_number(cell[:8].rstrip(digits))
    if col not in range(n) or cell != square_name((row, col), n):
        raise ValueError(cell)
    return col


def plain_columns(entries: NDArray[Any], base: int) -> Numbers | None:
    """Return the entries as columns, or None unless they are whole numbers that give each row one queen."""
    if entries.dtype.kind not in "iub":
        return None
    numbers: Numbers = entries.astype(np.int64)
    if numbers.ndim == 2:
        return numbers - base
    if numbers.shape[2:] == numbers.shape[1:2]:
        is_plain = numbers.min() >= 0 and (numbers.sum(axis=2) == 1).all()
        return numbers.argmax(axis=2) if is_plain else None
    is_plain = numbers.shape[2:] == (2,) and (numbers[..., 0] == np.arange(numbers.shape[1]) + base).all()
    return numbers[..., 1] - base if is_plain else None
