"""The table of the forms of a queens board, and the functions with which the API and the command line read boards."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import numpy as np

from services.core.errors import InvalidRequest
from services.reading.cells import QUEENS
from services.reading.choosing import Attempt, choose, lines_of
from services.reading.errors import Unreadable
from services.reading.forms import columns, documents, drawings, squares, variables
from services.reading.placement import NOTATIONS, Numbers, Placement, Question
from services.reading.reading import Form, Parts, Reading, with_fields
from services.reading.shortcuts import read_at_once
from services.reading.sizes import limit_size

if TYPE_CHECKING:
    from services.core.limits import Limits

Opener = Callable[[], Iterable[tuple[int, str]]]
"""Gives the numbered lines of a text from its start, each time that it is called."""

HOLDS_NO_QUEENS = "It holds no queens. Give the queens, as in [1, 3, 0, 2]."
IS_EMPTY = 'It is empty. Give the queens, as in [1, 3, 0, 2], or "n" alone for a board with none.'
NOT_A_DRAWING = 'It is not a drawing. Draw every row, as in "_ Q _ _", or send "fixed".'


def _assemble_members(
    find: Callable[[Parts], Iterator[documents.Member]], parts: Parts, reading: Reading
) -> Iterator[Placement]:
    """Read each record's board in any other form, and keep the record's own fields with it."""
    for line, written, fields in find(parts):
        question = with_fields(Question(reading.question.notation, reading.n, reading.base), fields, line)
        try:
            found = list(_attempt(written, question, reading.limits, BOARD_FORMS).boards())
        except Unreadable as error:
            raise type(error)(line, error.cause) from None
        if len(found) != 1:
            raise Unreadable(line, "Its record should hold one board.")
        if given := [name for name, value in fields.items() if value]:
            reading.remark(f"applied the record's own {', '.join(given)}")
        yield found[0]._replace(line=line, own_rules=question.rules(found[0].n, line))


COLUMNS = Form("the column of each row's queen", ("columns",), columns.parse_lists, columns.assemble_lists)
PAIRS = Form("a row and a column for each queen", ("squares",), squares.parse_pairs, squares.assemble_pairs)
DRAWING = Form("a drawing", ("rows", "matrix"), drawings.parse_drawing, drawings.assemble_drawings)
BOARD_FORMS = (
    Form("atoms such as queen(1,2)", ("squares",), squares.parse_atoms, squares.assemble_atoms),
    Form(
        "a 0-or-1 variable for each square",
        ("squares", "matrix"),
        variables.parse_variables,
        variables.assemble_variables,
    ),
    Form("a SAT solver's model", ("matrix",), variables.parse_model, variables.assemble_model),
    COLUMNS,
    Form("one column on each line", ("columns",), columns.parse_one_a_line, columns.assemble_one_a_line),
    Form("a matrix of 0 and 1", ("matrix",), drawings.parse_matrix, drawings.assemble_matrices),
    PAIRS,
    Form(
        "a column for each named row", ("columns", "squares"), variables.parse_named_rows, variables.assemble_named_rows
    ),
    Form("names of squares (a1 is bottom left)", ("algebraic",), squares.parse_names, squares.assemble_names),
    Form("FEN", ("rows",), drawings.parse_fen, drawings.assemble_drawings),
    DRAWING,
    Form("a size and then the columns", ("columns",), columns.parse_wrapped, columns.assemble_wrapped),
    Form("a list of rows and a list of columns", ("squares",), squares.parse_two_lists, squares.assemble_two_lists),
)
FORMS = (
    Form("a JSON record", NOTATIONS, documents.parse_json, partial(_assemble_members, documents.json_members)),
    Form("a CSV record", NOTATIONS, documents.parse_csv, partial(_assemble_members, documents.csv_members)),
    *BOARD_FORMS,
)
"""Of forms that agree, or that are equally near a text that none accepts, the first is named."""


def read_boards(opener: Opener, question: Question, limits: "Limits | None" = None, is_list: bool = False) -> Attempt:
    """Read the boards of a text. The first fixes the form, the size and the base, and its queens must be on it.

    If no base is given it is 0, unless an export's heading counts from 1, or a list's first board fits only from 1.
    """

    def in_base(base: int) -> Attempt:
        asked, texts = question._replace(base=base), iter(opener())
        start = list(islice(texts, 2))
        if len(start) == 1 and (board := read_at_once(start[0][1], asked, start[0][0])):
            return _already_read(board, asked)
        return choose(_forms_for(question, FORMS), lines_of(chain(start, texts)), asked, limits)

    def fits(attempt: Attempt) -> bool:
        return not (attempt.first and len(attempt.first[0].strays()))

    def from_one() -> Attempt | None:
        if question.base is None:
            with suppress(Unreadable):
                other = in_base(1)
                if fits(other) and (is_list or len(other.first) > 1 or other.reading.heading_base == 1):
                    return other
        return None

    try:
        attempt = in_base(question.base or 0)
    except Unreadable:  # a record's own squares may be off the board
        if other := from_one():
            return other
        raise
    if (attempt.reading.heading_base == 1 or not fits(attempt)) and (other := from_one()):
        return other
    if attempt.first:
        attempt.first[0].require_on_board(attempt.reading.question)
    return attempt


def read_board(
    written: str | list[Any], question: Question, limits: "Limits | None" = None, first_line: int = 1
) -> tuple[Placement, str]:
    """Return the only board in some text or JSON, with its queens on it, and a sentence that says how it was read."""
    if limits:
        limit_size(written, limits)
    attempt = _attempt(written, question, limits, FORMS, first_line)
    boards, reading = attempt.boards(), attempt.reading
    if (board := next(boards, None)) is None:
        is_empty = not (written.strip(" \t\r\n[]") if isinstance(written, str) else written)
        if not (is_empty and question.n):
            raise Unreadable(None, IS_EMPTY if is_empty else HOLDS_NO_QUEENS)
        board, reading = columns.from_columns(np.zeros(0, np.int64), 0, question), Reading(COLUMNS, question)
    if (second := next(boards, None)) is not None:
        cure = 'Send one board at a time. If these are one board\'s columns, send "notation": "columns".'
        raise Unreadable(second.line, f"A second board starts here. {cure}")
    board.require_on_board(reading.question)
    return board, reading.sentence(described(board, reading))


def read_puzzle(written: str | list[Any], n: int | None, limits: "Limits | None" = None) -> Placement:
    """Read the drawn board of a question, whose queens are the fixed ones."""
    try:
        board, _ = read_board(written, Question(n=n), limits)
    except InvalidRequest as error:
        if error.detail in (IS_EMPTY, HOLDS_NO_QUEENS):
            raise Unreadable(None, NOT_A_DRAWING, "/puzzle") from None
        error.pointer = "/puzzle"
        raise
    if board.notation not in ("rows", "matrix"):
        raise Unreadable(None, NOT_A_DRAWING, "/puzzle")
    return board


def read_value(value: list[Any], question: Question) -> Iterator[Placement]:
    """Read an entry of an array as JSON is read. Its queens may be off the board."""
    return _attempt(value, question, None, BOARD_FORMS).boards()


def described(board: Placement, reading: Reading) -> str:
    counting = f", counting from {reading.base}" if board.notation in ("columns", "squares") else ""
    return f"{reading.form.name} on a board of {board.n:,} × {board.n:,}{counting}"


def _forms_for(question: Question, forms: tuple[Form, ...]) -> list[Form]:
    return [form for form in forms if question.notation in (None, *form.notations)]


def _attempt(
    written: Any, question: Question, limits: "Limits | None", forms: tuple[Form, ...], first_line: int = 1
) -> Attempt:
    """Read text or JSON. JSON's brackets tell one square from two columns, and all other JSON is read as text."""
    text = written if isinstance(written, str) else None
    if board := _from_json(written, question) if text is None else read_at_once(text, question, first_line):
        return _already_read(board, question)
    numbered = (
        [(0, line) for line in _as_lines(written)] if text is None else list(enumerate(text.splitlines(), first_line))
    )
    if forms is FORMS:
        return read_boards(lambda: numbered, question, limits)
    return choose(_forms_for(question, forms), lines_of(numbered), question, limits)


def _already_read(board: Placement, question: Question) -> Attempt:
    form = {"columns": COLUMNS, "squares": PAIRS, "rows": DRAWING}[board.notation]
    return Attempt(Reading(form, question), [board], iter(()))


def _from_json(board: Any, question: Question) -> Placement | None:
    types = set(map(type, board)) if isinstance(board, list) else set()
    if types and types <= {int, type(None)} and question.notation in (None, "columns"):
        return columns.from_columns(_integers([columns.NO_QUEEN if col is None else col for col in board]), 0, question)
    if types != {list} or len(board) == 2:  # two pairs could be a matrix
        return None
    cell_types = set(map(type, chain.from_iterable(board)))
    if cell_types == {int} and set(map(len, board)) == {2} and question.notation in (None, "squares"):
        return squares.from_pairs(_integers(board).ravel(), 0, question)
    return read_at_once("\n".join(map(" ".join, board)), question, 0) if cell_types == {str} else None


def _as_lines(board: Any) -> list[str]:
    if not (isinstance(board, list) and set(map(type, board)) == {str}):
        return [json.dumps(board, ensure_ascii=False)]
    is_blank_where_empty = not "".join(board).strip(QUEENS + " ")
    return [row.replace(" ", ".") for row in board] if is_blank_where_empty else "\n".join(board).splitlines()


def _integers(numbers: list[Any]) -> Numbers:
    try:
        return np.array(numbers, np.int64)
    except OverflowError:
        raise Unreadable(None, "It has a number that is too large for any board.") from None
