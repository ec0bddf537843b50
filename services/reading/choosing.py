"""Has every form try a text, and accepts a reading only if no other form reads the text differently."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, tee
from typing import TYPE_CHECKING, Any, NamedTuple

from services.core.errors import InvalidRequest
from services.reading.cells import SMALLEST_SOLVABLE
from services.reading.errors import OtherForm, Unreadable, shown
from services.reading.headings import under_headings
from services.reading.latex import with_plain_arrays
from services.reading.lines import Line, split_lines
from services.reading.placement import Question
from services.reading.reading import NEVER_READ, Form, Reading

if TYPE_CHECKING:
    from services.core.limits import Limits

HEAD_CHARACTERS = 2**14
"""A longer text keeps the form that reads this much of it, and its first two boards."""
MOST_CHANGES_OF_FORM = 20


class Attempt(NamedTuple):
    """What one form made of a text: its `first` boards, and then the `rest` or the error with which it declined."""

    reading: Reading
    first: list[Any]
    rest: Iterator[Any]
    error: InvalidRequest | None = None

    @property
    def is_whole(self) -> bool:
        """Tell whether `first` holds every board of the text."""
        return self.reading.characters <= HEAD_CHARACTERS

    def boards(self) -> Iterator[Any]:
        return chain(self.first, self.rest)


def lines_of(texts: Iterable[tuple[int, str]]) -> Iterator[Line]:
    return under_headings(split_lines(with_plain_arrays(texts)))


def choose(
    forms: Sequence[Form], lines: Iterator[Line], question: Question, limits: "Limits | None", changes: int = 0
) -> Attempt:
    """Return the attempt that reads the text. It has no boards if the text has none.

    If forms disagree, the error names two of their readings. If all decline, it is that of the nearest.
    """
    head = _head(lines)
    copies = tee(chain(head, lines), len(forms))
    attempts = [_attempt(Reading(form, question, limits), copy) for form, copy in zip(forms, copies, strict=True)]
    if accepted := [attempt for attempt in attempts if attempt.first and not attempt.error]:
        for rival in accepted[1:]:
            _require_agreement(accepted[0], rival)
        return accepted[0]
    is_short = sum(len(line.text) + 1 for line in head) < HEAD_CHARACTERS
    if is_short and changes < MOST_CHANGES_OF_FORM and (mixed := _in_several_forms(forms, attempts, head, changes)):
        return mixed
    nearest = max(attempts, key=lambda attempt: _nearness(attempt, head))
    if (line := nearest.reading.stranger) and not line.fault and not _nearness(nearest, head)[0]:
        cure = "Give a board lines of its own, and put any other numbers in a comment that starts with #."
        raise Unreadable(line.number, f"{shown(line.text)} is neither a title nor a board in any known form. {cure}")
    if nearest.error:
        raise nearest.error
    return nearest


def _head(lines: Iterator[Line]) -> list[Line]:
    head, characters = [], 0
    while characters < HEAD_CHARACTERS and (line := next(lines, None)):
        head.append(line)
        characters += len(line.text) + 1
    return head


def _attempt(reading: Reading, lines: Iterator[Line]) -> Attempt:
    first, boards = [], reading.read(lines)
    try:
        for board in boards:
            first.append(board)
            if reading.characters > HEAD_CHARACTERS and len(first) > 1 and not reading.stranger:
                break
    except InvalidRequest as error:
        return Attempt(reading, first, iter(()), error)
    return Attempt(reading, first, boards)


def _require_agreement(one: Attempt, other: Attempt) -> None:
    is_whole = one.is_whole and other.is_whole
    are_alike = all(board.is_like(rival) for board, rival in zip(one.first, other.first, strict=False))
    names, sides = [each.reading.form.name for each in (one, other)], [each.first[0].n for each in (one, other)]
    notations = [each.reading.form.notations[:1] for each in (one, other)]
    is_chance = sides == [2, 2] and notations == [("matrix",), ("squares",)]  # as with [[0, 1], [1, 0]]
    if are_alike and not is_chance and (len(one.first) == len(other.first) or not is_whole):
        return
    if notations[0] != notations[1]:
        cure = f'Send "notation": "{notations[0][0]}" or "{notations[1][0]}".'
    else:
        cure = f'Send "n": {sides[0]} or {sides[1]}.' if sides[0] != sides[1] else "Write it in another form."
    raise Unreadable(one.first[0].line, f"It could be {names[0]}, or {names[1]}. {cure}")


def _in_several_forms(
    forms: Sequence[Form], attempts: list[Attempt], lines: list[Line], changes: int
) -> Attempt | None:
    """Read a short list whose boards change form. Each must be whole, and of one size, so that none is a fragment."""
    begun = [
        attempt for attempt in attempts if attempt.first and attempt.reading.stranger and attempt.reading.form.notations
    ]
    begun = [attempt for attempt in begun if attempt.first[0].n >= SMALLEST_SOLVABLE and not attempt.reading.counts]
    if not begun:
        return None
    reading, first, *_ = max(begun, key=lambda attempt: attempt.reading.characters)
    rest = lines[next(at for at, line in enumerate(lines) if line is reading.stranger) :]
    try:
        others = choose(forms, iter(rest), reading.question, reading.limits, changes + 1)
    except Unreadable:
        return None
    if not others.first or not all(board.is_complete and board.n == reading.side for board in first + others.first):
        return None
    reading.remark(f"read the boards from line {rest[0].number} on in another form")
    return Attempt(reading, first + others.first, iter(()))


def _nearness(attempt: Attempt, head: list[Line]) -> tuple[int, bool]:
    """Count the lines that are in a form. Of two with as many, one that has its own reason to decline is nearer."""
    reading = attempt.reading
    if isinstance(attempt.error, OtherForm):
        return 0, False
    readable = (line for line in head if line.kind not in NEVER_READ and not line.fault)
    return sum(reading.form.parse(line, reading) is not None for line in readable), not reading.stranger
