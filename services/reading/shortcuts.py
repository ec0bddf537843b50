"""Reads at once the plainest texts, which only one form accepts: a huge list of numbers, and a puzzle's drawing."""

import re

import numpy as np

from services.reading.cells import SMALLEST_SOLVABLE
from services.reading.forms.columns import from_columns
from services.reading.forms.squares import from_pairs
from services.reading.placement import Numbers, Placement, Question

SHORTEST_BULK = 100_000
AS_SPACES = str.maketrans("[](),", "     ")
PAIR = r"\d{1,9}+(?:, ?|[ \t])\d{1,9}+"
BULK = {
    "columns": (r"(?:\d{1,9}+(?:\r?\n|\Z))++|(\[)?(?:\d{1,9}+(?:, ?|[ \t]))++\d{1,9}+(?(1)\])\s*", from_columns),
    "squares": (rf"(?:{PAIR}(?:\r?\n|\Z))++|\[?(?:[\[(]{PAIR}[\])],? ?)++\]?\s*", from_pairs),
}


def read_at_once(text: str, question: Question, line: int = 1) -> Placement | None:
    """Return the board, or None if the text needs the table of forms."""
    for notation, (shape, place) in BULK.items():
        if len(text) > SHORTEST_BULK and question.notation in (None, notation) and re.fullmatch(shape, text, re.ASCII):
            numbers = np.array(text.translate(AS_SPACES).split(), np.int64)
            return None if notation == "columns" and _has_rivals(numbers) else place(numbers, line, question)
    return _bare_drawing(text.strip(), question, line)


def _has_rivals(numbers: Numbers) -> bool:
    """Tell whether the numbers could also be a size and then the columns, or a flat matrix, or flat pairs."""
    return bool(numbers[0] == len(numbers) - 1 or numbers.max() <= 1 or (np.diff(numbers[::2]) == 1).all())


def _bare_drawing(text: str, question: Question, line: int) -> Placement | None:
    """Read rows like `_ Q _ _` or `. Q . .`, with nothing else."""
    n = text.count("\n") + 1
    is_asked_for = question.n in (None, n) and question.notation in (None, "rows")
    if not is_asked_for or n < SMALLEST_SOLVABLE or len(text) != (2 * n * n) - 1:
        return None
    squares, gaps = text[::2], text[1::2]
    if squares.strip("Q_.") or "Q" not in squares or gaps != "\n".join([" " * (n - 1)] * n):
        return None
    rows, cols = np.divmod((np.frombuffer(squares.encode(), np.uint8) == ord("Q")).nonzero()[0], n)
    return Placement(n, rows, cols, "rows", line)
