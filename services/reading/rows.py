"""Finds the rows of cells in one line: the line itself, each innermost list in it, or the parts that share it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from services.reading.cells import QUEENS, filled, is_drawn, split_cells

WRAPPER = re.compile(
    r"\b(?:\w{1,9}\.)?(?:array|matrix|tensor|list|tuple|vector|c)(?=\()"  # np.array(
    r"|\barray\dd(?=\()|(?<=[( ])\d{1,9}\.\.\d{1,9},"  # MiniZinc's array2d(1..4, 1..4,
    r"|,\s{0,99}(?:dtype|shape|device)=(?:\([\d, ]{0,40}\)|[\w.:'<]{1,20})",
    re.IGNORECASE,
)
NUMPY_NUMBER = re.compile(r"\b(?:np\.|numpy\.)?(?:u?int|float)\d\d?\(([-\d.]{1,20})\)")
BOXED_SQUARES = re.compile(r"[\s\d]*+(?:\[ ?[^\[\]]? ?\] *+){3,}+")
BOXED_SQUARE = re.compile(r"\[ ?([^\[\] ]?) *\]")
QUOTED = re.compile(r"""(["'`])([^"'`\n]*+)\1""")
INNERMOST_LIST = re.compile(r"[\[({]([^\[\](){}]*+)[\])}]")
BEFORE_LISTS = re.compile(r"""([^\[({]*+)[\s\[({"']*+(?:\d{1,15}[,:][\s\[({]*+)?""")
BETWEEN_LISTS = re.compile(
    r"""[\s,;.\[\](){}"']*+(?:and |(?:q|queen ?)\d{1,9} ?[:=] ?|\d{1,15}[,:][\s\[({]*+)?""", re.IGNORECASE
)
AFTER_LISTS = re.compile(r"""[\s,;.!\])}"'`]*+(?:(?<= )[^\W\d][^\d\[({]*+)?""")
TIGHT_PAIRS = re.compile(r"\d++,\d++(?: ++\d++,\d++)++")
DECIMAL_COMMAS = re.compile(r"(?:[\s;]*+-?\d++,0++\b)++[\s;]*+")


class Row(NamedTuple):
    """A run of cells. `name` is the number that labels it, and `depth` is 0 if bare, 1 in a list and 2 if nested.

    It `ends` a board if a list of lists closes after it. `text` is how a bare row was written.
    """

    line: int
    cells: Sequence[str]
    name: int | None = None
    depth: int = 0
    ends: bool = False
    text: str = ""


def find_rows(line: int, text: str) -> tuple[str, list[Row]]:
    """Return the words before the first list, and the rows. There are no rows if other text stands among the lists."""
    if not any(bracket in text for bracket in "[({"):
        return "", _unfolded(line, text, depth=0)
    if BOXED_SQUARES.fullmatch(text):
        return "", _unfolded(line, BOXED_SQUARE.sub(lambda box: f" {box[1] or '.'} ", text), depth=0)
    if "(" in text:
        text = WRAPPER.sub("", NUMPY_NUMBER.sub(r"\1", text))
    before, *pieces = INNERMOST_LIST.split(text)
    opening = BEFORE_LISTS.fullmatch(before)
    if not (pieces and opening and AFTER_LISTS.fullmatch(pieces[-1])):
        return "", []
    if not all(map(BETWEEN_LISTS.fullmatch, set(pieces[1:-1:2]))):
        return "", []
    depth = 1 if len(pieces) == 2 and before == opening[1] else 2
    rows: list[Row] = []
    line += before.count("\n")
    for inside, after in zip(pieces[::2], pieces[1::2], strict=True):
        rows += _unfolded(line, inside.replace("\n", " "), depth)
        if rows and ("]" in after or ")" in after or "}" in after):
            rows[-1] = rows[-1]._replace(ends=True)
        line += inside.count("\n") + after.count("\n")
    return opening[1], rows


def nested(line: int, parts: Sequence[Sequence[str]]) -> list[Row]:
    """Make the rows of one whole board that was written on one line."""
    return [Row(line, cells, depth=2, ends=at == len(parts)) for at, cells in enumerate(parts, 1)]


def cut(cells: Sequence[str], width: int) -> list[Sequence[str]]:
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def _unfolded(line: int, text: str, depth: int) -> list[Row]:
    """Split rows that share a line, as in `0 1 0; 0 0 0; 1 0 0`, `0,1 1,3` and `.Q../...Q`."""
    if '"' in text or "'" in text or "`" in text:
        text = QUOTED.sub(_unquoted, text)
    if TIGHT_PAIRS.fullmatch(text.strip()):
        return [Row(line, pair.split(","), depth=2) for pair in text.split()]
    for mark in ";|/":
        if mark in text and mark in (inner := text.strip(mark + " ")) and not DECIMAL_COMMAS.fullmatch(text):
            parts = [filled(split_cells(part.strip())) for part in inner.split(mark)]
            if min(map(len, parts)) > (0 if mark == "/" and "#" not in text[:1] else 1):
                return nested(line, parts)
    cells = split_cells(text)
    return [Row(line, cells, None, depth, False, text)] if any(cells) else []


def _unquoted(quoted: re.Match[str]) -> str:
    """Take the quotes off a cell. A drawn row in quotes becomes one cell, whatever spaces it has."""
    text = quoted[2]
    if len(text) > 3 and not text.strip(QUEENS + " "):
        return text.replace(" ", ".")
    return tight if len(tight := text.replace(" ", "")) > 3 and is_drawn(tight) else text.strip()
