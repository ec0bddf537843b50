"""Splits a row into cells, and tells what a cell is: a number, a square's name, a sign of a drawing, or a word."""

import re
from collections.abc import Sequence
from decimal import Decimal

QUEENS = "Qq♛♕👑👸"
EMPTIES = "._-·•∙⋅–—□■▢▫▪◻◼⬜⬛░▒▓"
BLANKS = ("null", "none", "nan", "na", "?")
TRUTHS = {"false": 0, "true": 1}

SEPARATORS = ";|\t,"
"""Of those in a line, the first here parts its cells. So a comma between semicolons is a decimal mark."""
MOST_DIGITS = 18
SMALLEST_SOLVABLE = 4
"""Apart from 1. A shape that only a smaller board has is more likely to be chance."""

NUMBER = re.compile(r"[-+]?\d{1,40}(?:[.,]\d{0,40})?(?:e[-+]\d\d?)?", re.IGNORECASE)
SQUARE_NAME = re.compile(r"([Qq♛♕]?)([a-z]{1,7}|[A-Z]{1,7})([0-9]{1,10})\.?")
DRAWN = re.compile(r"""(?:[01QqXxOo_]|[^\w\s,;|/\\()\[\]{}"'`:=<>&?!$%♔♖-♚♜-♟])*+""")
"""Any symbol may draw a square, except punctuation that has another job here, and the other chess pieces."""
WORD = re.compile(r"(?![QqXxOo]{2})[^\W\d_]{2}|\d ?[x×] ?\d|\b\d{1,4}([-/.])\d\d?\1\d{1,4}\b")
"""Two letters that are not both signs of a drawing, or a size such as `8x8`, or a date."""
SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]{3,6}[!?]?")


def split_cells(text: str) -> list[str]:
    """Split a row at its separators and spaces. Nothing between two separators is a blank cell, the empty string."""
    marks = [mark for mark in SEPARATORS if mark in text]
    if not marks:
        is_drawn_with_spaces = len(queen := text.strip()) == 1 and queen in QUEENS
        return [square.strip() for square in text] if is_drawn_with_spaces else text.split()
    if len(marks) == 1 and " " not in (tight := text.replace(marks[0] + " ", marks[0])):
        return tight.split(marks[0])
    inner = text.strip(SEPARATORS + " ")
    parts = text.split(next((mark for mark in marks if mark in inner), marks[0]))
    return [cell.strip(SEPARATORS) for part in parts for cell in part.split() or [""]]


def filled(cells: Sequence[str]) -> Sequence[str]:
    return cells if all(cells) else list(filter(None, cells))


def whole_number(cell: str) -> int | None:
    """Read a whole number, also as NumPy and spreadsheets write them: `3.`, `3,0` and `3.00e+00`."""
    if is_digits(cell):
        return int(cell)
    if not NUMBER.fullmatch(cell):
        return TRUTHS.get(cell.lower())
    number = Decimal(cell.replace(",", "."))
    return int(number) if abs(number) <= 10**MOST_DIGITS and number == int(number) else None


def is_digits(cell: str) -> bool:
    return cell.isdecimal() and len(cell) <= MOST_DIGITS


def is_drawn(cell: str) -> bool:
    return DRAWN.fullmatch(cell) is not None


def is_name(cell: str) -> bool:
    return SQUARE_NAME.fullmatch(cell) is not None


def is_value(cell: str) -> bool:
    """Tell whether a cell is more likely part of a board than of a title, where `#`, `x` and dashes also stand."""
    if is_drawn(cell):
        return bool(cell.strip("*#+@xXoO×-–—"))
    if name := SQUARE_NAME.fullmatch(cell):
        return len(name[2]) <= 2  # unlike `int64`
    return bool(NUMBER.fullmatch(cell) or SPREADSHEET_ERROR.fullmatch(cell)) or cell.lower() in (*BLANKS, *TRUTHS)


def counts_up(numbers: Sequence[int]) -> bool:
    """Tell whether the numbers run 0, 1, 2... or 1, 2, 3..."""
    return numbers[0] in (0, 1) and all(number == numbers[0] + at for at, number in enumerate(numbers))
