"""Keeps a board that is mostly prose from holding up other requests."""

from api.framework.state import limits
from services.reading.reading import Reading


class LimitedReading(Reading):
    """Words take some ten times as long to read as the rows of a board, so only so many lines are passed over."""

    def pass_over(self, line: int) -> None:
        super().pass_over(line)
        limits().enforce("max_check_notes", self.titles, "The number of titles and notes, so far,", "/board")
