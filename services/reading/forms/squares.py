"""The forms that list the queens' squares: as pairs, as two lists, as a logic program's atoms, or by chess names."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from services.core.algebraic import file_number
from services.reading.cells import SMALLEST_SOLVABLE, SQUARE_NAME, filled, is_digits, is_name
from services.reading.errors import OtherForm, Unreadable, shown
from services.reading.forms.blocks import blocks, ending_if_whole, mostly, only_rows, without_margins
from services.reading.forms.columns import is_entry, is_flat_squares, numbers_in
from services.reading.lines import NUMBERING, Line
from services.reading.placement import Numbers, Placement, Question
from services.reading.reading import Parts, Reading
from services.reading.rows import Row, cut, nested

NAMES_QUEENS = re.compile(
    r"(?<![a-z])(?:queens?|qs|sol(?:ution)?s?|ans(?:wer)?|res(?:ult)?s?|output|board|pos(?:ition)?s?|place(?:d|ments?)?"
    r"|coord(?:inate)?s?|perm(?:utation)?|col(?:umn)?s|assignment|value|case)(?![a-z])|^\W*[a-z]\d*\W*$",
    re.IGNORECASE,
)
"""A name that a program may give to its queens. A list of squares under any other name may be something else."""
NAMES_ROWS_OR_COLUMNS = re.compile(r"\W*+(?:queens?[_ ])?(?:(?P<rows>row)|col(?:umn)?)s?\W*+", re.IGNORECASE)
ROWS, COLUMNS = 0, 1
"""The `name` of a list whose label says which of the two it holds."""
ATOM = re.compile(r"(?<![\w-])(-?[a-z]\w{0,40}+)\(([\w ,-]{0,80}+)\)", re.IGNORECASE)
QUEEN_ATOM = re.compile(r"q|\w*queens?(?:_?at)?|placed?|at|pos|position", re.IGNORECASE)
BLOCK_ATOM = re.compile(r"block(?:ed|s)?", re.IGNORECASE)
ATOM_PUNCTUATION = " \t\n.,;[]{}\"'"


def from_pairs(numbers: Numbers, line: int, question: Question) -> Placement:
    """Place the queens. Without `n`, the board is as large as there are queens."""
    squares = numbers - (question.base or 0)
    return Placement(question.n or len(numbers) // 2, squares[0::2], squares[1::2], "squares", line)


def parse_pairs(line: Line, reading: Reading) -> Sequence[Row] | None:
    """Take `(0, 1) (1, 3)`, `[[0, 1], [1, 3]]`, `0,1 1,3`, or one pair, which may follow its number."""
    rows = list(line.rows)
    if not rows or not _may_label_squares(line, reading):
        return None
    if len(rows) == 1 and len(cells := filled(rows[0].cells)) > 3:
        is_asked_for = reading.question.notation and not NAMES_ROWS_OR_COLUMNS.fullmatch(line.label)
        is_flat = is_asked_for or is_flat_squares(rows[0], reading.n)
        return nested(line.number, cut(cells, 2)) if is_flat else None
    are_pairs = all(_is_pair(row, line) for row in rows) and any(map(str.isdecimal, line.body))
    return ending_if_whole(rows, reading) if are_pairs else None


def _is_pair(row: Row, line: Line) -> bool:
    """Tell whether a row is two numbers. A slip may stand for one, but not among blanks, as in a drawing."""
    cells = filled(row.cells)
    if len(cells) not in (2, 2 if row.depth else 3):
        return False
    return all(map(is_entry, cells)) or (all(row.cells) and mostly(is_entry, cells, line))


def _may_label_squares(line: Line, reading: Reading) -> bool:
    """Tell whether a label allows queens. A program's name must say so, as must the words before one pair."""
    label = line.label
    if not any(map(str.isalpha, label)) or reading.question.notation:
        return True
    if len(line.rows) == 1:
        return bool(re.search(r"queen|\bq\d|position|place", label, re.IGNORECASE)) and not label[-1].isalpha()
    return bool(NAMES_QUEENS.search(label)) or label.rstrip().endswith(":")


def assemble_pairs(parts: Parts, reading: Reading) -> Iterator[Placement]:
    for rows in blocks(parts):
        if len(filled(rows[0].cells)) == 3:
            rows = without_margins(rows, reading, ends=[0])
        for row in rows:
            if len(cells := filled(row.cells)) != 2 or not all(
                cell[-1].isdecimal() or cell[0].isdecimal() or len(cell) > 4 for cell in cells
            ):
                cause = f"{shown(' '.join(cells))} is not a square."
                raise Unreadable(row.line, f"{cause} Give each as a row and a column.")
        is_list_of_two = len(rows) == 1 and rows[0].depth < 2 and (reading.n or 0) <= 2
        if is_list_of_two and not reading.question.notation:
            raise Unreadable(rows[0].line, 'It has only one square. To check that, send "n".')
        yield from_pairs(numbers_in(rows), rows[0].line, reading.question)


def parse_two_lists(line: Line, reading: Reading) -> Sequence[Row] | None:
    """Take what `numpy.where` prints, or `rows = [...]` above or below `cols = [...]`."""
    if not line.rows or not all(len(row.cells) > 2 and all(map(is_digits, row.cells)) for row in line.rows[:3]):
        return None
    if label := NAMES_ROWS_OR_COLUMNS.fullmatch(line.label):
        return [row._replace(name=ROWS if label["rows"] else COLUMNS) for row in line.rows]
    are_lists = all(row.depth for row in line.rows[:3])
    has_brackets = any(bracket in line.text for bracket in "[({")  # unlike the rows below a table's heading
    return [row._replace(name=None) for row in line.rows] if are_lists and has_brackets else None


def assemble_two_lists(parts: Parts, reading: Reading) -> Iterator[Placement]:
    """Pair the two lists. Unless both are named, the rows must come first, and be in order."""
    if not (lists := list(islice(only_rows(parts), 3))):
        return
    are_named = {row.name for row in lists} == {ROWS, COLUMNS}
    if are_named and lists[0].name == COLUMNS:
        rows, cols = numbers_in(lists[-1:]), numbers_in(lists[:1])
    else:
        rows, cols = numbers_in(lists[:1]), numbers_in(lists[-1:])
    if len(lists) != 2 or len(rows) != len(cols) or (not are_named and (np.diff(rows) < 0).any()):
        raise OtherForm(lists[0].line, "It is not a list of rows, in order, and then a list of as many columns.")
    yield from_pairs(np.column_stack([rows, cols]).ravel(), lists[0].line, reading.question)


def parse_atoms(line: Line, reading: Reading) -> Sequence[Row] | None:
    """Take `queen(1,2) block(2,2)`. A blocked square's row is named 0, and any other atom is passed over."""
    text = line.text[numbering.end() :] if (numbering := NUMBERING.match(line.text)) else line.text
    text = line.text[len(line.label) :] if line.label.rstrip().endswith((":", "=")) else text
    if "(" not in text or (line.label and not line.body and "(" not in line.text[len(line.label) :][:1]):
        return None
    between, *pieces = ATOM.split(text)
    if not pieces or (between + "".join(pieces[2::3])).strip(ATOM_PUNCTUATION):
        return None
    queens, blocked = [], []
    for name, arguments in zip(pieces[0::3], pieces[1::3], strict=True):
        cells = arguments.replace(" ", "").split(",")
        if len(cells) == 2 and BLOCK_ATOM.fullmatch(name):
            blocked.append(Row(line.number, cells, name=0))
        elif len(cells) == 2 and QUEEN_ATOM.fullmatch(name):
            queens.append(Row(line.number, cells))
        elif len(cells) > 3:
            return None
        else:
            reading.remark("passed over the atoms that are not queens")
    return blocked + ending_if_whole(queens, reading)


def assemble_atoms(parts: Parts, reading: Reading) -> Iterator[Placement]:
    blocked: list[list[int]] = []
    for rows in blocks(parts):
        if found := [row for row in rows if row.name == 0]:
            blocked = numbers_in(found).reshape(-1, 2).tolist()
        if queens := [row for row in rows if row.name is None]:
            board = from_pairs(numbers_in(queens), queens[0].line, reading.question)
            if blocked:
                reading.remark("took the block atoms as blocked squares")
            own = Question(base=reading.base, blocked=blocked)
            yield board if len(board.strays()) else board._replace(own_rules=own.rules(board.n, board.line))


def parse_names(line: Line, reading: Reading) -> Sequence[Row] | None:
    """Take `b4, d3, Qa2, c1`, or one name, which may follow its number."""
    rows = []
    for row in line.rows:
        cells = [cell for cell in row.cells if cell not in ("", "and", "-")]
        cells = cells[1:] if len(cells) == 2 and is_digits(cells[0]) else cells
        if not cells or (
            not (reading.question.notation and line.kind == "content") and not mostly(is_name, cells, line)
        ):
            return None
        ranks = (int(name[3]) for name in map(SQUARE_NAME.fullmatch, cells) if name)
        is_whole = len(cells) >= SMALLEST_SOLVABLE and (
            len(cells) == reading.side or max(ranks, default=0) <= len(cells)
        )
        rows.append(Row(row.line, cells, ends=row.ends or is_whole))
    return rows or None


def assemble_names(parts: Parts, reading: Reading) -> Iterator[Placement]:
    """Make boards of the names.

    `Qa2` is a queen on a2. So are `qa2` and `QA2`, unless the board is wide enough to have a file `qa`.
    """
    for rows in blocks(parts):
        side = reading.n or sum(len(row.cells) for row in rows)
        squares: list[int] = []
        for row in rows:
            for cell in row.cells:
                if not (name := SQUARE_NAME.fullmatch(cell)):
                    raise Unreadable(row.line, f'{shown(cell)} is not a square. Write a name like "b4".')
                piece, file, rank = name.groups()
                could_be_file = piece in ("q", "Q") and piece.isupper() == file.isupper()
                is_file = could_be_file and file_number(piece + file) < side
                squares += side - int(rank), file_number(piece + file if is_file else file)
        numbers = np.array(squares, np.int64)
        yield Placement(side, numbers[0::2], numbers[1::2], "algebraic", rows[0].line)
