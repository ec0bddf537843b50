"""Says why a text was not read as a board."""

from services.core.errors import InvalidRequest

MOST_SHOWN = 40
CUT_SHORT = "The text was edited or cut short."


class Unreadable(InvalidRequest):
    def __init__(self, line: int | None, cause: str, pointer: str | None = "/board") -> None:
        """Name the line and the cause. The line is None or 0 where the board came as JSON."""
        super().__init__(f"Line {line}: {cause}" if line else cause, pointer)
        self.line, self.cause = line, cause


class OtherForm(Unreadable):
    """The lines could be a form's, but the whole has another shape. Any other form's reason is nearer the mark."""


class OffBoard(Unreadable):
    """The board was read, but a queen is not on it."""


class WrongSize(Unreadable):
    """The board was read, but its side is not the n that was asked for."""


def other_size(line: int, n: int, first: int) -> Unreadable:
    """Make the refusal of a board whose side is not that of the first in its list."""
    cure = "If it holds lists for several sizes, save and check one list at a time. If not, it was edited or cut short."
    return Unreadable(line, f"This board's side is {n:,}, and the first one's is {first:,}. {cure}")


def shown(text: str) -> str:
    """Quote the start of some text for a message."""
    return repr(text.strip()[:MOST_SHOWN])
