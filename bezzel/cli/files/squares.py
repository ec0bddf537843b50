"""Lists of squares, as people type them in an option or a cell."""

import re
from functools import reduce

SQUARE = re.compile(r"([a-z]+[0-9]+)|(-?[0-9]{1,15})\s*,\s*(-?[0-9]{1,15})", re.IGNORECASE)
PUNCTUATION = " \t\n,;[]()\"'"
NAME = re.compile(r"([a-z]{1,8})([0-9]{1,15})")
LETTERS = 26


def read_squares(text: str) -> list[str | list[int]]:
    """`b4 d5`, `0,1`, `0,1;2,3`, `(0, 1)` and `[[0, 1], "b4"]` all do."""
    if SQUARE.sub("", text).strip(PUNCTUATION):
        raise ValueError(
            f"{text[:40]!r} is not a list of squares. Write row,col pairs such as 0,1;2,3, or names such as b4."
        )
    return [name or [int(row), int(col)] for name, row, col in SQUARE.findall(text)]


def named_square(name: str, n: int) -> tuple[int, int] | None:
    """a1 is bottom left, and aa follows z."""
    if not (found := NAME.fullmatch(name.lower())):
        return None
    file = reduce(lambda number, letter: number * LETTERS + ord(letter) - ord("a") + 1, found[1], 0)
    return n - int(found[2]), file - 1
