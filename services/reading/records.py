"""Reads records with named fields from JSON, JSON Lines or CSV, for `check`, `grade` and `batch` alike."""

import csv
import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

from services.reading.cells import SEPARATORS
from services.reading.errors import CUT_SHORT, Unreadable, shown

Texts = Iterator[tuple[int, str]]
"""The lines of a file, each after its number."""

LARGEST_READ_WHOLE = 2**27  # far past the largest request that a service takes
LONGEST_NAME = 200
NOT_JSON = re.compile(r"[\s\ufeff\x1a]*+(?:$|//|#|```)")
JSON_OPENING = re.compile(r"[\s\ufeff]*+(?:\{|\[(?!\s*[^\W\d]))")  # not a title such as [Sheet 1]
BETWEEN_VALUES = re.compile(r"[\s,\ufeff\x1a]*+")
TOTAL = re.compile(r"\s*(?:grand |sub-?)?totals?:?\s*", re.IGNORECASE)
PYTHON_AS_JSON = str.maketrans("'()", '"[]')


class Record(NamedTuple):
    """The fields of a JSON object, or the cells of a CSV row under the names that `field_name` gives them."""

    line: int
    fields: Any
    delimiter: str | None = None
    """None for JSON."""
    item: int | None = None
    """Its place in a JSON list that is all on one line."""


def _whole_or_float(digits: str) -> float:
    number = float(digits)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


DECODER = json.JSONDecoder(parse_float=_whole_or_float, parse_constant=lambda word: None if word == "NaN" else word)
"""NumPy and pandas write 3 as 3.0, and a missing value as NaN."""


def json_or_text(text: str) -> Any:
    """Read JSON, or Python's way to print it. Return any other text as it is."""
    with suppress(ValueError, RecursionError):
        return DECODER.decode(text)
    with suppress(ValueError, RecursionError):
        words = re.sub(r"\b(?:True|False|None)\b", lambda word: word[0].lower().replace("none", "null"), text)
        return DECODER.decode(words.translate(PYTHON_AS_JSON))
    return text


def field_name(heading: str) -> str:
    """Fold a heading such as `Timeout seconds` to `timeout_seconds`. What follows a dot is the user's own key."""
    if heading.isidentifier():
        return heading.lower()
    name, dot, key = heading.strip(" \t\r\n\ufeff'\"").partition(".")
    return re.sub(r"[\s-]+", "_", name.lower()) + dot + key


def field_names(heading: str) -> list[str]:
    return [field_name(name[:LONGEST_NAME]) for name in heading.split(_delimiter(heading))]


def _delimiter(heading: str) -> str:
    return max(SEPARATORS[::-1], key=heading.count)


def read_records(
    texts: Texts, column: str, list_name: str, beside_list: dict[str, Any] | None = None
) -> Iterator[Record]:
    """Read a file of records, one at a time unless it is a single JSON document.

    A CSV heading is the first line that names `column`. JSON may wrap its records as `{list_name: [...]}`, and the
    wrapper's other fields are then added to `beside_list`.
    """
    columns = {field_name(column), field_name(column).partition(".")[0]}
    for number, text in texts:
        if JSON_OPENING.match(text):
            return _json_records(chain([(number, text)], texts), list_name, {} if beside_list is None else beside_list)
        if not NOT_JSON.match(text) or columns.intersection(field_names(text)):
            return csv_records(chain([(number, text)], texts), columns)
    return iter(())


def csv_records(texts: Texts, columns: Collection[str]) -> Iterator[Record]:
    """Read the rows below the first line that names one of `columns`. Titles and `sep=;` above it are passed over."""
    found = next(((number, text) for number, text in texts if set(field_names(text)).intersection(columns)), None)
    if not found:
        raise Unreadable(1, f"no row names the columns. Start with a header that has `{min(columns)}`.")
    delimiter = _delimiter(found[1])
    rows = _csv_rows(chain([found], texts), delimiter)
    line, heading = next(rows)
    names = list(map(field_name, heading))
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise Unreadable(line, f"there are two columns named {repeated[0]!r}. Keep one.")
    for line, cells in rows:
        is_comment = cells[0].startswith(("# ", "```")) and not any(cells[1:])
        is_heading = field_name(cells[-1][:LONGEST_NAME]) == names[-1] and list(map(field_name, cells)) == names
        if is_comment or is_heading or _is_total(cells, names, columns):  # joined files repeat their heading
            continue
        for column, cell in enumerate(cells[1:], 1):  # a first column with no name holds row numbers
            if cell.strip() and not any(names[column : column + 1]):
                cure = "Name the column, or put quotes around a cell that holds the separator."
                raise Unreadable(line, f"{shown(cell)} is in a column with no name. {cure}")
        fields = dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))
        yield Record(line, {name: cell for name, cell in fields.items() if name}, delimiter)


def _is_total(cells: list[str], names: list[str], columns: Collection[str]) -> bool:
    """Tell a spreadsheet's row of sums. It starts with "Total", and has nothing of its own in `columns`."""
    label = next(cell for cell in cells if cell.strip())
    if not TOTAL.fullmatch(label):
        return False
    return all(
        cell.strip() in ("", "0", label.strip()) for name, cell in zip(names, cells, strict=False) if name in columns
    )


def _csv_rows(texts: Texts, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that is not blank, after the number of the line on which it starts."""
    numbers: list[int] = []

    def lines() -> Iterator[str]:
        for number, text in texts:
            numbers.append(number)
            yield text.strip("\ufeff\x1a\r\n") + "\n"

    csv.field_size_limit(LARGEST_READ_WHOLE)
    try:
        for cells in csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True):
            if any(map(str.strip, cells)):
                yield numbers[0], cells
            numbers.clear()
    except csv.Error:
        cause = 'a quoted cell does not end properly. Inside one, write " as "".'
        raise Unreadable(numbers[0], f"{cause} {CUT_SHORT}") from None


def _json_records(texts: Texts, list_name: str, beside_list: dict[str, Any]) -> Iterator[Record]:
    """Read a line at a time, until a value runs past the end of its line. Then read the rest as one text."""
    lines = ((number, "" if NOT_JSON.match(text) else text.rstrip()) for number, text in texts)
    for number, text in lines:
        try:
            try:
                yield from list(_values(text, number, list_name, beside_list))
            except json.JSONDecodeError as error:
                if error.pos < len(text):
                    raise
                yield from _values(_whole(chain([text], (more for _, more in lines))), number, list_name, beside_list)
        except json.JSONDecodeError as error:
            cause = f"this is not JSON. {error.msg.removesuffix(' at')} at column {error.colno}."
            raise Unreadable(number + error.lineno - 1, f"{cause} Check its quotes, commas and brackets.") from None
        except UnicodeError:
            raise
        except (ValueError, RecursionError):
            raise Unreadable(number, "from here on, a number is too long or brackets are nested too deeply.") from None


def _whole(texts: Iterable[str]) -> str:
    held, size = [], 0
    for text in texts:
        held.append(text)
        if (size := size + len(text)) > LARGEST_READ_WHOLE:
            raise Unreadable(None, f"over {LARGEST_READ_WHOLE >> 20} MB is too large for one document. Use JSON Lines.")
    return "\n".join(held).rstrip()


def _values(text: str, line: int, list_name: str, beside_list: dict[str, Any]) -> Iterator[Record]:
    """Yield the values that follow one another in a text. A list gives its items, each with its own line."""
    counted = end = 0
    while (start := _skip(text, end)) < len(text):
        value, end = DECODER.raw_decode(text, start)
        items, place = [value], start
        if isinstance(value, dict) and isinstance(value.get(list_name), list):
            items = value.pop(list_name)
            beside_list |= value
            opening = re.compile(rf'"{list_name}"\s*:\s*\[').search(text, start)
            place = opening.end() if opening else start
        elif isinstance(value, list):
            items, place = value, start + 1
        is_one_line = text.find("\n", start, end) < 0
        for at, item in enumerate(items):
            place = _skip(text, place)
            line, counted = line + text.count("\n", counted, place), place
            yield Record(line, item, item=at if is_one_line and len(items) > 1 else None)
            if not is_one_line:
                _, place = DECODER.raw_decode(text, place)


def _skip(text: str, at: int) -> int:
    between = BETWEEN_VALUES.match(text, at)
    return between.end() if between else at
