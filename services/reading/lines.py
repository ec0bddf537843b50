"""Cuts a text into lines, and says of each what label it has and whether a form may pass over it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from services.reading.cells import SEPARATORS, WORD, filled, is_value, split_cells
from services.reading.errors import CUT_SHORT
from services.reading.records import field_names
from services.reading.rows import Row, find_rows

Kind = Literal["content", "record", "title", "comment", "number", "rule", "blanks", "frame", "gap"]
"""A form must read every `content` line, and every `record` of a CSV table. It may pass over the other kinds.

A `number` stands alone, like `8` or `8 x 8`. A `rule` is a run of dashes or the like, and `blanks` are bare separators:
either may also be a row with no queen. A `frame` is the border of a drawing, and a `gap` is an empty line.
"""

BOARD_FIELDS = ("solution", "board", "cells")
MOST_LINES_ABOVE_HEADING = 10
LONGEST_TITLE = 2000

# Not NFKC, which reads ² as 2 and takes quadratic time over a run of accents.
TYPOGRAPHY = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | str.maketrans(
    dict.fromkeys("\0\ufeff\u200b\ufe0e\ufe0f\x1a")
    | dict.fromkeys("\xa0\u2009\u202f\u3000", " ")
    | dict.fromkeys("│┃║", "|")
    | {"“": '"', "”": '"', "‘": "'", "’": "'", "−": "-", "…": "...", "→": "->"}
)
COLOUR_OR_BOLD = re.compile(r"\x1b\[[0-9;]*m|\*\*(?=[\w\[(])([^*]{1,200})\*\*")
NOT_A_TABLE = re.compile(r"[\[({=]|:\t")
"""In a line with one of these, a tab is only a space."""
PLAIN_ROW = re.compile(r" *+(?:\d++|[Q._])(?:( |,|\t|, )(?:\d++|[Q._]))(?:\1(?:\d++|[Q._])){2,}+ *+|\.*+Q\.*+")
LONE_NUMBER = re.compile(r"[\s,;]*+(\d{1,18})(?:\s?[x×]\s?\d{1,18}|[ ,;\t]\1)?[\s,;]*+")
FRAME = re.compile(
    r"(?=[-+=:|_\s\u2500-\u257f]*+$).*?(?:\+ ?[-=]|==|--+ +--|--:?\||\| ?:?[-_]{3}|-:\||[\u2500-\u257f])"
)
COMMENT = re.compile(r"\s*+(?:%|//|# |##+ )")
NUMBERING = re.compile(
    r"\s*+(?:#\d{1,15}+[.:]?(?= )|[\[(]?\d{1,15}+(?:[\])]:?(?= +[\w.\[({])|:(?!\d\d\b)|\.(?= ++(?!\d++\.))))"
)
LABEL = re.compile(
    r"(?:[^\n\[({]|\[\d{1,9}\]|\((?:[^\n(),]{0,40}|[a-z, ]{1,20})\)){0,200}(?:=>?|->|(?<!\d):|:(?!\d\d\b))"
)
LABELS_NUMBER = re.compile(r"(\d{1,15})\W*$")
REMARK = re.compile(r" (?:\((?=[^()]*[a-z]{2}|n ?=)[^()\[\]]*\)\W?|(?:#|//) [a-z]{2}.*)\s*$", re.IGNORECASE)
RUN_OF_NUMBERS = re.compile(r"(?<![\w.:/-])\d++(?:[-\s,;()\[\]]{0,20}[\s,;][-(\[]?\d++(?![.:]\d)){2}")
TOKEN = re.compile(r"\d+ ?[x×] ?\d+|[^\s,;|()\[\]{}=\"']+")

NOT_QUEENS = r"block|forbid|exclu|obstacle|wall|hole|missing|attack|conflict|diag|fixed|given|init|pre_?-?placed"
NOT_THE_ANSWER = re.compile(rf"(?!.*(?:solution|answer)).*?(?<![a-z])(?:{NOT_QUEENS})", re.IGNORECASE)
HEADS_OTHER_SQUARES = re.compile(rf"\W*+(?:{NOT_QUEENS})\w*+(?:[ ,;\t](?!solution|answer)\w+)?\W*", re.IGNORECASE)


class Line(NamedTuple):
    """A line of text, or several that a pair of brackets holds together.

    In `Solution 2: [1, 3, 0, 2]` the `label` is `Solution 2:`, and the `body` is the rest, which has one row.
    `fault` says why no form can read the line. `base` is what an export's heading counts from.
    """

    number: int
    text: str
    kind: Kind
    label: str = ""
    body: str = ""
    rows: Sequence[Row] = ()
    fault: str = ""
    base: int | None = None


def split_lines(texts: Iterable[tuple[int, str]]) -> Iterator[Line]:
    """Make a Line of each numbered text, and join those that a bracket holds together."""
    texts = iter(texts)
    are_other_squares = was_empty = False
    for number, text in texts:
        text = _plain(text)
        is_empty = not text.strip(" ")
        if is_empty and was_empty:  # each would cost a step in every form
            continue
        was_empty = is_empty
        if PLAIN_ROW.fullmatch(text):  # as most lines of a long list are
            yield Line(number, text, "content", "", text, [Row(number, split_cells(text), None, 0, False, text)])
            continue
        if number <= MOST_LINES_ABOVE_HEADING and _heads_records(text):
            yield Line(number, text, "record")
            yield from (Line(number, text, "record") for number, text in texts)
            return
        line = _joined(number, text, texts)
        if are_other_squares and line.rows and all(len(row.cells) == 2 for row in line.rows):
            line = line._replace(kind="title", rows=())
        else:
            are_other_squares = line.kind == "title" and bool(HEADS_OTHER_SQUARES.fullmatch(text))
        yield line


def _plain(text: str) -> str:
    text = text.rstrip("\r\n")
    if "\x1b" in text or ("**" in text and text.strip().strip("*Q")):  # `**Q**` alone is a row
        text = COLOUR_OR_BOLD.sub(r"\1", text)
    if "\t" in text and NOT_A_TABLE.search(text):
        text = text.replace("\t", " ")
    return text if text.isascii() and text.isprintable() else text.translate(TYPOGRAPHY)


def _heads_records(text: str) -> bool:
    """Tell whether this is a CSV heading with a column for the board, and another."""
    if len(text) > LONGEST_TITLE or not any(map(text.lower().__contains__, BOARD_FIELDS)):
        return False
    names = set(filled(field_names(text)))
    return bool(names.intersection(BOARD_FIELDS) and names.difference(BOARD_FIELDS)) and all(
        name.replace(".", "").isidentifier() for name in names
    )


def _joined(number: int, text: str, following: Iterator[tuple[int, str]]) -> Line:
    if COMMENT.match(text) and (WORD.search(text) or text.strip() in ("%", "//")):
        return Line(number, text, "comment")
    held, depth = [text], _open_brackets(text)
    while depth > 0:
        if (more := next(following, None)) is None:
            return Line(number, text, "content", fault=f"A bracket opens here and never closes. {CUT_SHORT}")
        held.append(_plain(more[1]))
        depth += _open_brackets(held[-1])
    return _line(number, "\n".join(held))


def _open_brackets(text: str) -> int:
    return sum(map(text.count, "[({")) - sum(map(text.count, "])}"))


def _line(number: int, text: str) -> Line:
    bare = text.strip(SEPARATORS + " ")
    if not text.strip(" ") or bare == "[]" or (bare.startswith("```") and bare.strip("`").isalpha()) or bare == "```":
        return Line(number, text, "gap")
    if not bare:
        return Line(number, text, "blanks", rows=[Row(number, split_cells(text))])
    if len(bare) > 2 and not bare.strip("-_=*~#"):
        return Line(number, text, "rule", rows=[Row(number, [bare])])
    if FRAME.match(text):
        return Line(number, text, "frame")
    label, body = _split_label(text)
    words, rows = find_rows(number, body)
    if words.strip(" \"'`-*") and (RUN_OF_NUMBERS.search(words) or not any(map(str.isalpha, words))):
        rows = []
    label += words if rows and any(map(str.isalpha, words)) else ""
    if label and NOT_THE_ANSWER.match(label) and (len(label.split()) < 4 or all(len(row.cells) < 3 for row in rows)):
        return Line(number, text, "title", label)
    if len(rows) == 1 and label and (name := LABELS_NUMBER.search(label[-40:])):
        rows = [rows[0]._replace(name=int(name[1]))]
    kind: Kind = "number" if LONE_NUMBER.fullmatch(text) else "title" if _is_title(label, body) else "content"
    return Line(number, text, kind, label, body, rows)


def _split_label(text: str) -> tuple[str, str]:
    """Take off a label such as `1)`, `Solution 2:` or `Qs =`, and a closing remark such as `(valid)`."""
    remark = REMARK.search(text, max(0, len(text) - 100))
    if remark and not RUN_OF_NUMBERS.search(remark[0]):
        text = text[: remark.start()]
    end = numbering.end() if (numbering := NUMBERING.match(text)) else 0
    label = LABEL.match(text, end) if any(mark in text for mark in ":=>") else None
    if label and any(map(str.isalpha, label[0])) and not RUN_OF_NUMBERS.search(label[0]):
        end = label.end()
    return text[:end], text[end:]


def _is_title(label: str, body: str) -> bool:
    """Tell a title, such as `4 queens` or `found: 92`, from a row with a slip, such as `3,two` or `0 1 0 oops`."""
    if not body.strip():
        return True
    body = body[:LONGEST_TITLE]
    is_worded = WORD.search(label) is not None or label.strip(" =:").lower() == "n"
    if not (is_worded or WORD.search(body)) or RUN_OF_NUMBERS.search(body):
        return False
    tokens = TOKEN.findall(body)
    values = [token for token in tokens if is_value(token)]
    words = sum(WORD.search(token) is not None for token in tokens if token not in values)
    if not words:
        is_verdict = len(tokens) == 1 and tokens[0].isalpha()  # such as Prolog's `false`
        return is_verdict or (is_worded and len(values) < 3 and not any(value.count("Q") for value in values))
    if values and tokens[0] == values[0] and not is_worded:
        is_delimited = any(mark in body.strip(SEPARATORS) for mark in SEPARATORS)
        return len(values) + is_delimited <= words
    return len(values) <= max(words, 2)
