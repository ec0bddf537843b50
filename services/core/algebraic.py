"""Reads and writes the chess names of squares. a1 is the bottom left, and a column is a file: a to z, then aa."""

import re
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from services.core.errors import InvalidRequest
from services.core.squares import Square, square_on_board

NAME = re.compile(r"([a-z]{1,7})([0-9]{1,10})", re.IGNORECASE | re.ASCII)


def file_name(col: int) -> str:
    """Return a column's letters: 0 is a, and 26 is aa."""
    letters = ""
    while col >= 0:
        col, letter = divmod(col, 26)
        letters = ascii_lowercase[letter] + letters
        col -= 1
    return letters


def file_number(letters: str) -> int:
    """Return the column that these letters name."""
    col = -1
    for letter in letters.lower():
        col = (col + 1) * 26 + ascii_lowercase.index(letter)
    return col


def square_name(square: Square, n: int) -> str:
    row, col = square
    return f"{file_name(col)}{n - row}"


def named_square(name: str, n: int, pointer: str) -> Square:
    """Return the square that a name such as b4 means, or refuse the request's field at `pointer`."""
    if not (match := NAME.fullmatch(name.strip())):
        raise InvalidRequest(f'{name[:20]!r} is not a square. Write a pair like [4, 1] or a name like "b4".', pointer)
    row, col = n - int(match[2]), file_number(match[1])
    if not (0 <= row < n and col < n):
        raise InvalidRequest(f"{name} is off the board, which runs from a1 to {square_name((0, n - 1), n)}.", pointer)
    return row, col


def read_squares(written: Sequence[list[int] | str], n: int, base: int, pointer: str) -> tuple[Square, ...]:
    """Return the squares that a request gives as pairs or names, in order and without repeats."""
    # There may be a million, and numbers sort ten times as fast as pairs.
    places = sorted({(row * n) + col for row, col in _each_square(written, n, base, pointer)})
    return tuple(divmod(place, n) for place in places)


def _each_square(written: Sequence[list[int] | str], n: int, base: int, pointer: str) -> Iterator[Square]:
    """Yield each square. A name is slow to read, so one that is repeated is skipped."""
    names = set()
    for at, square in enumerate(written):
        if not isinstance(square, str):
            yield square_on_board(square, n, n, base, f"{pointer}/{at}")
        elif square not in names:
            names.add(square)
            yield named_square(square, n, f"{pointer}/{at}")
