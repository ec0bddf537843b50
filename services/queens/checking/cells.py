"""The things that a board is written with: numbers, names of squares, and the signs of a drawing."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import chain

Table = list[list[str]]
"""Rows of cells. A blank cell is the empty string."""

QUEENS = "Qq♛♕👑👸"
EMPTIES = "._-·•∙⋅–—□■▢▫▪◻◼⬜⬛░▒▓"
DOUBTFUL = "*#+@xXoO"
"""Some people draw a queen with one of these, and others an empty or a blocked square."""

NO_QUEEN = -1
WORDS = {"true": 1, "false": 0} | dict.fromkeys(["null", "none", "nan", "na", "?", *EMPTIES], NO_QUEEN)
MOST_DIGITS = 15
SMALLEST_SOLVABLE = 4
"""Apart from 1. A shape that only a smaller board has is more likely to be chance."""

NUMBER = re.compile(r"[-+]?\d{1,40}(?:\.\d{0,40})?(?:[eE][-+]\d\d?)?")
NAME = re.compile(r"[♛♕]?[a-zA-Z]{1,7}[0-9]{1,10}")
SIGNS = re.compile(f"[01{re.escape(QUEENS + EMPTIES + DOUBTFUL)}]+")
FILLER = re.compile(r"(?:[-_=]{3,}+|[\s,;|/:])*+")


def filled(cells: Iterable[str]) -> list[str]:
    return list(filter(None, cells))


def all_cells(table: Table) -> list[str]:
    return filled(chain.from_iterable(table))


def is_filler(line: str) -> bool:
    """A rule or bare separators, which may be decoration and may be a row with no queen."""
    return FILLER.fullmatch(line) is not None


def without_fillers(table: Table) -> Table:
    return [row for row in table if (text := "".join(row)).isdecimal() or not is_filler(text)]


def is_number(cell: str) -> bool:
    return cell.isdecimal() or cell.lower() in WORDS or NUMBER.fullmatch(cell) is not None


def is_name(cell: str) -> bool:
    return NAME.fullmatch(cell) is not None


def is_drawn(cell: str) -> bool:
    return SIGNS.fullmatch(cell) is not None


def whole_number(cell: str) -> int | None:
    """Also as NumPy and spreadsheets write them: `3.`, `3.0` and `3.00e+00`."""
    if not NUMBER.fullmatch(cell):
        return WORDS.get(cell.lower())
    number = Decimal(cell)
    return int(number) if abs(number) <= 10**MOST_DIGITS and number == int(number) else None
