"""The forms that solvers print: a variable for each row, a 0-or-1 variable for each square, and a SAT model."""

import re
from collections.abc import Iterator, Sequence
from math import isqrt

import numpy as np

from services.reading.cells import SMALLEST_SOLVABLE, TRUTHS, WORD, counts_up, filled
from services.reading.errors import CUT_SHORT, OtherForm, Unreadable, WrongSize, shown
from services.reading.forms.blocks import blocks, ending_if_whole, only_rows
from services.reading.forms.columns import NO_QUEEN, is_model, numbers_in
from services.reading.lines import NOT_THE_ANSWER, RUN_OF_NUMBERS, Line
from services.reading.placement import Numbers, Placement
from services.reading.reading import DIGITS, Parts, Reading
from services.reading.rows import Row

ROW, COLUMN = r"(?P<row>\d{1,15}+)", r"(?P<col>-?\d{1,15}+(?:\.0*+)?+|None|null)(?!\.?\d)"
STEM = r"\b(?:[a-z]|qs|queens?|rows?|cols|pos(?:ition)?s?|board|var|sol)"
EQUALS = r"""["']?\s{0,9}(?::|=>?|->)\s{0,9}["']?"""
NAMED_ROWS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b(?:row|queen)\W{{0,3}}{ROW}[^\d\]}}\n]{{1,30}}?col(?:umn)?\W{{0,4}}{COLUMN}",  # row 2, column 0
        rf"\bcol(?:umn)?\W{{0,3}}{COLUMN}(?: ?[:=] ?|[^\d\]}}\n]{{1,30}}?row\W{{0,3}}){ROW}",  # column 0: row 2
        rf"\(define-fun \w{{1,20}}?{ROW} \(\) Int\s{{1,40}}{COLUMN}\)",
        rf"{STEM}(?:_{{0,2}}| |[\[(]){ROW}[\])]?{EQUALS}{COLUMN}",  # Q2 = 4, q[2] = 4, Row 2: 4
        rf"(?:^ *|\(){STEM}(?:_{{0,2}}|\[){ROW}\]?[ \t]{{1,40}}{COLUMN}(?:\)|\s*$)",  # (q_2 4), q[2] 4
        rf"(?<![a-z#] )(?<![\w.:#-]){ROW}(?:{EQUALS}|[-/]){COLUMN}",  # {2: 4}, [2-4]
        rf"^ *{ROW}[.)] +{COLUMN}\s*$",  # 2) 4
    )
]
NAMING_MARK = re.compile(r"[-:=/_\[(a-zA-Z]")
PHRASES = NAMED_ROWS[:2]
DENIAL = re.compile(r"\b(?:not?|cannot|remov\w+)\b|n't", re.IGNORECASE)
VARIABLE = re.compile(
    r"""(?<![\w])(?P<stem>[a-z][a-z_]{0,19}?|(?=\())[_\[(]{1,2}(?P<row>\d{1,9})(?:_|\]\[|,[ _]?)"""
    r"(?P<col>\d{1,9})[\])]?"
    r"""["']?(?:\s{0,40}(?:=|:|->|\(\) Bool)\s{0,40}|[ \t*]{1,40})"""
    r"(?P<value>true|false|-?\d(?:\.\d{0,20})?(?:e[-+]\d{1,3})?)(?![\w.])",
    re.IGNORECASE,
)
BESIDE_A_VARIABLE = re.compile(r"\s*+\d*+\s*+@[-\d.e+\s]*+(?:\(obj:[-\d.]+\))?\s*")
"""CBC, GLPK and SCIP print an index before each variable, or costs and bounds after it."""
TOLERANCE = 1e-4
LITERAL = re.compile(r"-?\d{1,9}")


def parse_named_rows(line: Line, reading: Reading) -> Sequence[Row] | None:
    """Take a line whose numbers, but for those in its label, are all pairs of a row's name and its queen's column."""
    if line.kind == "record" or not (line.label or not line.rows or NAMING_MARK.search(line.text)):
        return None
    for pattern in NAMED_ROWS:
        if found := list(pattern.finditer(line.text)):
            return _named_rows(line, found, pattern in PHRASES, reading)
    return None


def _named_rows(line: Line, found: list[re.Match[str]], is_prose: bool, reading: Reading) -> list[Row] | None:
    before = line.text[: found[0].start()]
    ends = [*(match.start() for match in found[1:]), len(line.text)]
    afters = [line.text[match.end() : end] for match, end in zip(found, ends, strict=True)]
    others = "".join(afters)
    if DIGITS.search(others) or RUN_OF_NUMBERS.search(before) or NOT_THE_ANSWER.match(before[:200]):
        return None
    if DENIAL.search(line.text) if is_prose else WORD.search(others.replace("and", "")):
        return None
    is_bare = found[0][0][0].isdecimal()
    is_range_or_time = is_bare and len(found) == 1 and (WORD.search(before) or re.search(r"\d[-/]", found[0][0]))
    if is_range_or_time or (DIGITS.search(before, len(line.label)) and not is_prose):
        return None
    rows, run = [], 0
    for match, after in zip(found, afters, strict=True):
        run += 1
        is_closed = "}" in after or "]" in after
        ends_board = is_closed and (run > 1 or ("}" in after and "]" in after))
        rows.append(Row(line.number, [match["col"]], int(match["row"]), ends=ends_board))
        run = 0 if is_closed else run
    return ending_if_whole(rows, reading)


def assemble_named_rows(parts: Parts, reading: Reading) -> Iterator[Placement]:
    """Make boards of named rows.

    Names that run from 0 or from 1 over the whole board have their own base: `Q_0` may well hold 1 to n.
    """
    for rows in blocks(parts):
        line, columns, names = rows[0].line, numbers_in(rows), np.array([row.name for row in rows], np.int64)
        n, is_run = reading.n or len(rows), counts_up(sorted(names.tolist()))
        if columns.min() > max(99, 2 * n):  # as in the numbered boards `1) 1302` and `2) 2031`
            raise OtherForm(line, f"{columns.min()} is too large to be a column of this board.")
        if is_run and len(rows) >= SMALLEST_SOLVABLE**2 and columns.min() == 0 and columns.max() == 1:
            yield _numbered_squares(columns[names.argsort()], line, reading)
            continue
        is_every_row, has_queen = is_run and len(rows) == n, columns != NO_QUEEN
        queen_rows = names[has_queen] - (names.min() if is_every_row else reading.base)
        reading.remark("took each row's number from its name")
        yield Placement(
            n, queen_rows, columns[has_queen] - reading.base, "columns" if is_every_row else "squares", line
        )


def parse_variables(line: Line, reading: Reading) -> Sequence[Row] | None:
    """Take `x_2_0 = True`, `x[2][0] = 1.0`, `x[2,0] 0` and the like. The cells are the name, row, column and value."""
    if line.kind == "record" or not any(mark in line.text for mark in "_[(") or not VARIABLE.search(line.text):
        return None
    rest = VARIABLE.sub("@", line.text)
    if DIGITS.search(rest[rest.index("@") :]) and not BESIDE_A_VARIABLE.fullmatch(rest):
        return None
    found = [match for match in VARIABLE.finditer(line.text) if not NOT_THE_ANSWER.match(match["stem"])]
    if any(not match["stem"] and ":" not in match[0] for match in found):
        return None
    rows = [Row(line.number, match.groups()) for match in found]
    if len(rows) > 1 and rest.rstrip().endswith(("]", "}")):
        rows[-1] = rows[-1]._replace(ends=True)
    return rows


def assemble_variables(parts: Parts, reading: Reading) -> Iterator[Placement]:
    """Make boards of the true variables.

    Variables that cover the board count from 0 or from 1 as they show, whatever `base` is.
    """
    for rows in blocks(_without_gaps_in_matrix(parts)):
        if len(stems := {row.cells[0] for row in rows}) > 1:
            raise Unreadable(
                rows[0].line, f"It has variables {min(stems)!r} and {max(stems)!r}. Keep only the queens'."
            )
        values = {(int(row.cells[1]), int(row.cells[2])): _bit(row) for row in rows}
        if len(values) < len(rows):
            raise Unreadable(rows[0].line, "A variable is given twice. Put a title between two solutions.")
        squares = np.array(list(values), np.int64)
        queens = squares[np.array(list(values.values()))]
        least, extent = int(squares.min()), int(np.ptp(squares)) + 1
        n = reading.n or (len(queens) if len(queens) == len(squares) else extent)
        if len(squares) == extent**2 > 1 and extent != n:
            raise WrongSize(rows[0].line, f"Its variables cover {extent} × {extent} squares, but n is {n:,}.")
        base = least if extent == n and least in (0, 1) else reading.base
        reading.question = reading.question._replace(base=base) if not reading.boards else reading.question
        yield Placement(n, queens[:, 0] - base, queens[:, 1] - base, "squares", rows[0].line)


def _without_gaps_in_matrix(parts: Parts) -> Parts:
    """Drop the empty lines if false variables are printed too, as they then part one board's rows and not boards."""
    has_false = False
    for part in parts:
        has_false = has_false or (isinstance(part, Row) and not _bit(part))
        if isinstance(part, Row) or part.kind != "gap" or not has_false:
            yield part


def _bit(row: Row) -> bool:
    text = row.cells[3].lower()
    value = TRUTHS[text] if text in TRUTHS else float(text)
    if min(abs(value), abs(value - 1)) > TOLERANCE:
        raise Unreadable(row.line, f"A square's variable should be 0 or 1, and this one is {shown(text)}.")
    return value > TOLERANCE


def parse_model(line: Line, reading: Reading) -> Sequence[Row] | None:
    """Take a SAT solver's `v -1 2 -3 ... 0`, with its `c` and `s` lines, or the literals alone."""
    if line.text.startswith(("c ", "s ")):
        return []
    if len(line.rows) != 1:
        return None
    cells = filled(line.rows[0].cells)
    literals = cells[1:] if cells[0] == "v" else cells
    is_ours = (cells[0] == "v" or is_model(cells)) and all(map(LITERAL.fullmatch, literals))
    return [Row(line.number, literals, ends=cells[0] != "v" or cells[-1] == "0")] if is_ours and literals else None


def assemble_model(parts: Parts, reading: Reading) -> Iterator[Placement]:
    for rows in blocks(only_rows(parts)):
        literals = numbers_in(rows)
        literals = literals[:-1] if literals[-1] == 0 else literals
        order = np.abs(literals).argsort()
        if not rows[-1].ends or not np.array_equal(np.abs(literals[order]), np.arange(1, len(literals) + 1)):
            raise Unreadable(rows[0].line, f"A model gives each variable from 1 up, once, and ends with 0. {CUT_SHORT}")
        yield _numbered_squares((literals[order] > 0).astype(np.int64), rows[0].line, reading)


def _numbered_squares(bits: Numbers, line: int, reading: Reading) -> Placement:
    """Read variables that number the squares row by row. Only `n` can tell where an encoding's own begin."""
    n = reading.n or isqrt(len(bits))
    if not n or len(bits) < n**2 or not (reading.n or (len(bits) == n**2 and bits.sum() == n)):
        cause = f"{int(bits.sum()):,} of its {len(bits):,} variables are true, which is not n of n × n."
        raise Unreadable(line, f'{cause} If the first n × n are the squares, row by row, send "n".')
    reading.remark(f"took the first {n**2:,} variables as the squares, row by row")
    rows, cols = np.divmod(np.flatnonzero(bits[: n**2]), n)
    return Placement(n, rows, cols, "matrix", line)
