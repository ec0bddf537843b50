"""Lists of squares, as people type them in an option or a cell."""

import re

SQUARE = re.compile(r"([a-z]+[0-9]+)|(-?[0-9]{1,15})\s*,\s*(-?[0-9]{1,15})", re.IGNORECASE)
PUNCTUATION = " \t\n,;[]()\"'"


def read_squares(text: str) -> list[str | list[int]]:
    """Read squares written like `b4 d5`, `0,1`, `0,1;2,3`, `(0, 1)` or `[[0, 1], "b4"]`."""
    if SQUARE.sub("", text).strip(PUNCTUATION):
        raise ValueError(
            f"{text[:40]!r} is not a list of squares. Write row,col pairs such as 0,1;2,3, or names such as b4."
        )
    return [name or [int(row), int(col)] for name, row, col in SQUARE.findall(text)]
