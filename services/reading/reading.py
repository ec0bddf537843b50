"""Says what a form is, and takes one form through a text, accounting for every line that it does not read."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from services.reading.cells import SMALLEST_SOLVABLE
from services.reading.errors import CUT_SHORT, Unreadable, WrongSize, other_size, shown
from services.reading.lines import Line
from services.reading.placement import Question
from services.reading.rows import Row

if TYPE_CHECKING:  # the command line reads with no limits, and starts faster without pydantic
    from services.core.limits import Limits

Parts = Iterator[Row | Line]
"""The rows that a form took from a text, in order with the lines that it passed over."""

MOST_LINES_NAMED = 5
SIZE = re.compile(r"\W*+n ?[=:] ?([1-9]\d{0,8})\W*", re.IGNORECASE)
DIGITS = re.compile(r"\d+")
NEVER_READ = ("gap", "frame", "rule", "blanks", "comment")


class Form(NamedTuple):
    """One way to write a board.

    `parse` returns the rows in a line, or None if the line is not in this form. `assemble` makes boards of the rows,
    and raises Unreadable to decline. The `notation` of a request picks forms by their `notations`.
    """

    name: str
    notations: tuple[str, ...]
    parse: Callable[[Line, "Reading"], Sequence[Row] | None]
    assemble: Callable[[Parts, "Reading"], Iterator[Any]]


@dataclass
class Reading:
    """One form's pass over a text, and what it has found and passed over so far."""

    form: Form
    question: Question
    limits: "Limits | None" = None
    boards: int = 0
    side: int | None = None
    last_line: int = 0
    """With `side`, where the latest board starts, and its n."""
    characters: int = 0
    heading_base: int | None = None
    stranger: Line | None = None
    """The line at which the form stopped, as it could neither read it nor pass over it."""
    remarks: dict[str, None] = field(default_factory=dict)
    titles: int = 0
    title_lines: list[int] = field(default_factory=list)
    numbers: list[tuple[int, int]] = field(default_factory=list)
    """The line and value of each lone number since the latest board."""
    counts: list[tuple[int, int]] = field(default_factory=list)
    """The same for a number above a board that can only be the count of boards."""

    @property
    def n(self) -> int | None:
        return self.question.n

    @property
    def base(self) -> int:
        return self.question.base or 0

    def read(self, lines: Iterable[Line]) -> Iterator[Any]:
        """Yield the boards as they are asked for. Their queens may be off the board."""
        try:
            for board in self.form.assemble(self._parts(lines), self):
                self._count(board.n, board.line)
                yield board
        except Unreadable:
            if not self.stranger:  # which explains a board that breaks off
                raise
        if line := self.stranger:
            raise Unreadable(line.number, line.fault or self._complaint(line))
        self._close()

    def limit_cells(self, cells: int) -> None:
        if self.limits:
            self.limits.enforce("max_check_cells", cells, "The number of cells", "/board")

    def remark(self, clause: str) -> None:
        """Add to `read_as` something that was done besides reading the board."""
        self.remarks[clause] = None

    def note_numbers(self, line: int, text: str) -> None:
        """Keep numbers that stand apart from the boards. Each must prove to be a size, a place or a count."""
        self.numbers += [(line, int(number)) for number in DIGITS.findall(text)]
        if len(self.numbers) > SMALLEST_SOLVABLE:
            raise _unaccounted(*self.numbers[0])

    def sentence(self, what: str) -> str:
        """Return the `read_as` of a verdict."""
        clauses = [what, *self.remarks]
        lines = ", ".join(map(str, self.title_lines))
        if self.titles > MOST_LINES_NAMED:
            lines += f" and {self.titles - MOST_LINES_NAMED:,} more"
        if self.titles == 1:
            clauses.append(f"passed over line {lines} as a title, heading or note")
        elif self.titles:
            clauses.append(f"passed over lines {lines} as titles, headings or notes")
        return f"Read as {'; '.join(clauses)}."

    def _parts(self, lines: Iterable[Line]) -> Parts:
        parse, label = self.form.parse, ""
        for line in lines:
            self.characters += len(line.text) + 1
            if line.kind in NEVER_READ:
                yield line
            elif not line.fault and (rows := parse(line, self)) is not None:
                label = line.label
                yield from rows
                continue
            elif line.fault or line.kind in ("content", "record") or _is_labelled_alike(line, label):
                self.stranger = line
                return
            else:
                yield line
            self._pass_over(line)

    def _complaint(self, line: Line) -> str:
        return f"{shown(line.text)} is not a title, and does not fit the rest, which is {self.form.name}."

    def _pass_over(self, line: Line) -> None:
        if line.kind == "number":
            self.note_numbers(line.number, line.text)
        elif line.kind in ("title", "comment"):
            self.titles += 1
            self.title_lines += [line.number] * (self.titles <= MOST_LINES_NAMED)
            if self.limits:  # words take some ten times as long to read as the rows of a board
                self.limits.enforce("max_check_notes", self.titles, "The number of titles and notes, so far,", "/board")
            if line.base is not None:
                self.heading_base = line.base
            if line.kind == "title" and self.form.notations and (size := SIZE.fullmatch(line.text)):
                self.question = with_fields(self.question, {"n": int(size[1])}, line.number)

    def _count(self, n: int, line: int) -> None:
        """Account for the numbers above a board. Each is its size or its place in the list, but for one count."""
        if self.side and n != self.side:
            raise other_size(line, n, self.side)
        for place, number in self.numbers:
            if number == n:
                self.remark("took a number above the board as its size")
            elif number in (self.boards, self.boards + 1):
                self.remark("took a number above the board as its place in the list")
            elif self.counts:
                raise _unaccounted(place, number)
            else:
                self.counts.append((place, number))
        self.numbers = []
        self.boards, self.side, self.last_line = self.boards + 1, n, line

    def _close(self) -> None:
        """Account for the last numbers. A judge may print the first few solutions, and then how many there are."""
        for line, number in self.counts + self.numbers:
            if number == self.boards:
                self.remark(f"took line {line} as the count of boards")
            elif line > self.last_line and number > self.boards > 1:
                self.remark(f"took line {line} as a total of {number:,}, of which {self.boards:,} are listed")
            else:
                raise _unaccounted(line, number)


def with_fields(question: Question, fields: dict[str, Any], line: int) -> Question:
    """Add to a question the fields that its text gives."""
    if question.n and fields.get("n", question.n) != question.n:
        raise WrongSize(line, f"It gives n as {fields['n']:,}, but n is {question.n:,}. Correct one of the two.")
    return question._replace(**fields)


def _is_labelled_alike(line: Line, label: str) -> bool:
    """Tell whether a line is labelled as the board's are, like `Solution 2: 2 0` below `Solution 1: 1 3 0 2`."""
    return bool(label and line.body.strip()) and DIGITS.sub("", line.label) == DIGITS.sub("", label)


def _unaccounted(line: int, number: int) -> Unreadable:
    return Unreadable(line, f"{number} is no part of a board, nor its size, nor the count of boards. {CUT_SHORT}")
