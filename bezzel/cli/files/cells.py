"""The value that a spreadsheet's cell stands for."""

import re
import unicodedata
from decimal import Decimal
from typing import Any

from bezzel.cli.files.squares import read_squares

TEXT_FIELDS = ("kind", "method")
SQUARE_FIELDS = ("fixed", "blocked", "missing")
FLAG_FIELDS = ("unique", "reuse")
FLAGS = dict.fromkeys(["true", "yes", "y", "t", "1", "1.0", "wahr", "vrai", "verdadero", "vero", "waar"], True)
FLAGS |= dict.fromkeys(["false", "no", "n", "f", "0", "0.0", "falsch", "faux", "falso", "onwaar"], False)
BLANKS = ("", "-", "na", "n/a", "#n/a", "nan", "null", "none")

GROUPED = re.compile(r"[1-9][0-9]{0,2}([,. '’_])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")
NUMBER = re.compile(r"[-+]?[0-9]{1,30}(?:[.,][0-9]{0,30})?(?:e[-+]?[0-9]{1,2})?")
FORCED_TEXT = re.compile(r"""^'|^="|"$""")  # how Excel is told that a cell is text


def cell_value(field: str, cell: str, decimal_mark: str | None) -> Any:
    """None for a blank. `decimal_mark` is None where the file does not tell. It raises ValueError with the cure."""
    if field == "label":
        return cell.strip() or None
    text = FORCED_TEXT.sub("", unicodedata.normalize("NFKC", cell).strip().lower())
    if text in BLANKS:
        return None
    if field in SQUARE_FIELDS:
        return read_squares(text)
    if field in FLAG_FIELDS:
        return FLAGS.get(text, text)
    return text if field in TEXT_FIELDS else read_number(text, decimal_mark)


def read_number(text: str, decimal_mark: str | None) -> int | float | str:
    """What is no number stays text, for the service to refuse by name."""
    if grouped := GROUPED.fullmatch(text):
        mark = grouped[1]
        if mark in ".," and len(re.findall("[.,]", text)) == 1 and decimal_mark in (mark, None):
            whole, decimal = text.replace(mark, ""), text.rstrip("0").rstrip(mark)
            raise ValueError(f"{text!r} may mean {whole} or {decimal}. Write it with no thousands separator.")
        text = text.replace(mark, "")
    if not NUMBER.fullmatch(text):
        return text
    number = Decimal(text.replace(",", "."))
    return int(number) if number == int(number) else float(number)
