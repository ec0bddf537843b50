"""Progress bars and spinners. They are drawn on stderr if it is a terminal, and vanish when the work ends."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

from bezzel.cli.exits import as_text
from bezzel.cli.views.terminal import console
from bezzel.cli.views.wording import clock

if TYPE_CHECKING:
    from rich.console import RenderableType

BAR_WIDTH = 24
PACE_SECONDS = 1  # an ETA from less than this would be noise


class Bar(NamedTuple):
    """One row of the display. Work that `is_steady` gets its ETA from its pace so far."""

    title: str
    fraction: float | None
    note: str = ""
    eta_seconds: float | None = None
    is_steady: bool = False


class Bars:
    def __init__(self) -> None:
        self.rows: list[Bar] = []
        self.began = time.monotonic()
        self.first_fraction: float | None = None
        self.is_visible = console(stderr=True).is_interactive

    def show(self, rows: list[Bar]) -> None:
        if self.first_fraction is None:
            self.first_fraction = rows[0].fraction
        self.rows = rows

    def __rich__(self) -> "RenderableType":
        from rich.progress_bar import ProgressBar
        from rich.table import Column, Table
        from rich.text import Text

        grid = Table.grid(*(Column(no_wrap=True) for _ in range(4)), padding=(0, 1))
        for place, row in enumerate(self.rows):
            bar = ProgressBar(None if row.fraction is None else 1, row.fraction or 0, BAR_WIDTH, complete_style="cyan")
            percent = "" if row.fraction is None else f"{int(row.fraction * 100):3}%"
            grid.add_row(Text(as_text(row.title)), bar, percent, Text(self._remarks(row, place == 0), "dim"))
        return grid

    def _remarks(self, row: Bar, is_first: bool) -> str:
        elapsed = time.monotonic() - self.began
        gained = (row.fraction or 0) - (self.first_fraction or 0)
        eta = row.eta_seconds
        if row.is_steady and gained > 0 and elapsed > PACE_SECONDS:
            eta = elapsed * (1 - (row.fraction or 0)) / gained
        remarks = [clock(elapsed) * is_first, "" if eta is None else f"ETA {clock(eta)}", row.note]
        return "  ".join(filter(None, remarks))


@contextmanager
def bars() -> Iterator[Bars]:
    with _live(shown := Bars()):
        yield shown


@contextmanager
def spinner(title: str) -> Iterator[None]:
    from rich.spinner import Spinner
    from rich.text import Text

    with _live(Spinner("dots", Text(as_text(title), "dim"), style="cyan")):
        yield


@contextmanager
def _live(content: "RenderableType") -> Iterator[None]:
    from rich.live import Live

    live = Live(content, console=console(stderr=True), transient=True, redirect_stdout=False, refresh_per_second=8)
    try:
        if live.console.is_interactive:
            live.start()
        yield
    finally:
        with suppress(OSError):  # a closed terminal must not hide the hang-up that came with it
            live.stop()
