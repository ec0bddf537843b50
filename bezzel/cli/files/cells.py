"""The value that a spreadsheet's cell stands for."""

import re
import unicodedata
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from bezzel.cli.options import read_squares
from services.reading.records import Record

CellType = Literal["text", "choice", "flag", "number", "squares", "list"]

FLAGS = dict.fromkeys(["true", "yes", "y", "t", "1", "1.0", "wahr", "vrai", "verdadero", "vero", "waar"], True)
FLAGS |= dict.fromkeys(["false", "no", "n", "f", "0", "0.0", "falsch", "faux", "falso", "onwaar"], False)
BLANKS = ("", "-", "na", "n/a", "#n/a", "nan", "null", "none")

GROUPED = re.compile(r"[1-9][0-9]{0,2}([,. '’_])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")
NUMBER = re.compile(r"[-+]?[0-9]{1,30}(?:[.,][0-9]{0,30})?(?:e[-+]?[0-9]{1,2})?")
LIST_ITEM = re.compile(r"""[^\s,;\[\]"']+""")
FORCED_TEXT = re.compile(r"""^'|^="|"$""")  # how Excel is told that a cell is text


class Cell(NamedTuple):
    text: str
    decimal_mark: str | None = None
    """None where the file does not tell."""

    def read(self, cell_type: CellType) -> Any:
        """Return the value, or None for a blank. A cell that has no such value raises ValueError with the cure."""
        if cell_type == "text":
            return self.text.strip() or None
        text = FORCED_TEXT.sub("", unicodedata.normalize("NFKC", self.text).strip().lower())
        if text in BLANKS:
            return None
        match cell_type:
            case "choice":
                return text
            case "flag":
                return FLAGS.get(text, text)
            case "number":
                return read_number(text, self.decimal_mark)
            case "squares":
                return read_squares(text)
            case "list":
                return [read_number(item, ".") for item in LIST_ITEM.findall(text)]


def cells_of(record: Record) -> dict[str, Any]:
    """Return a record's fields. Those of CSV become Cells, as their types are still to be found."""
    if record.delimiter is None:
        return dict(record.fields)
    return {name: Cell(text, "." if record.delimiter == "," else None) for name, text in record.fields.items()}


def read_number(text: str, decimal_mark: str | None) -> int | float | str:
    """Read a number as a spreadsheet writes it. Other text stays as it is, for the service to refuse by name."""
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
