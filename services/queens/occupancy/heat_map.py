"""An occupancy as a table or a heat map. A square is darker the more solutions use it, and blank if none does."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from services.formats.pictures.scene import CROSS, INK, PNG_PIXELS, SVG_PIXELS, Label, Rectangle, Scene, Shape, Stamps
from services.queens.board import Board
from services.queens.occupancy.tally import Cells
from services.queens.showing.pictures import FIXED, PAPER, QUEEN

HEAT = np.array([(0xDB, 0xE8, 0xF1), (0x5D, 0x93, 0xBD), (0x17, 0x23, 0x3B)])  # from pale blue to ink
DARK_FROM = 0.55  # the heat at which a label changes from ink to paper
LARGEST_COUNT_SHOWN = 9999  # with a longer one on the board, all labels are percentages
LABEL_HEIGHT = 0.3  # in squares
CAPTION_HEIGHT, GAP = 0.06, 0.001  # as shares of the board's side


@dataclass(frozen=True)
class Occupancy:
    board: Board
    cells: Cells
    """The number of solutions that have a queen on each square."""

    @property
    def side(self) -> int:
        return self.board.n

    def as_csv(self) -> bytes:
        return self._table(",", width=1)

    def as_text(self) -> bytes:
        return self._table(" ", width=len(str(self.cells.max())))

    def scene(self) -> Scene:
        n, band = self.side, self.side * CAPTION_HEIGHT
        unit = "Solutions" if self.cells.max() <= LARGEST_COUNT_SHOWN else "Percentage of solutions"
        caption = f"{unit} with a queen on each square, out of {self.cells[0].sum():,}"
        shapes = [
            *self._used_squares(),
            *(self._patch(row, col, FIXED) for row, col in self.board.fixed),
            Stamps(QUEEN, self.board.fixed),
            Stamps(CROSS, self.board.blocked),
            Label(n / 2, n + (band / 2), 0.4 * band, caption),
        ]
        title = f"The solutions through each square of the {n} × {n} board"
        return Scene(title, n, n + band, PAPER, shapes, SVG_PIXELS / n, PNG_PIXELS // n)

    def _table(self, separator: str, width: int) -> bytes:
        rows = (separator.join(f"{count:{width}}" for count in row) for row in self.cells.tolist())
        return "".join(f"{row}\n" for row in rows).encode()

    def _used_squares(self) -> Iterator[Shape]:
        """Draw the squares that solutions use, with a heat that runs from the least used to the most used."""
        most, solutions = int(self.cells.max()), int(self.cells[0].sum())
        least = int(self.cells.min(initial=most, where=self.cells > 0))
        for row, col in np.argwhere(self.cells).tolist():
            if (row, col) not in self.board.fixed:
                count = int(self.cells[row, col])
                heat = (count - least) / (most - least) if most > least else 0.5
                text = str(count) if most <= LARGEST_COUNT_SHOWN else f"{100 * count / solutions:.1f}"
                yield self._patch(row, col, _colour(heat))
                yield Label(col + 0.5, row + 0.5, LABEL_HEIGHT, text, PAPER if heat >= DARK_FROM else INK)

    def _patch(self, row: int, col: int, colour: str) -> Rectangle:
        gap = GAP * self.side
        return Rectangle(col + gap, row + gap, 1 - (2 * gap), 1 - (2 * gap), colour, f"{self.cells[row, col]:,}")


def _colour(heat: float) -> str:
    return "#" + bytes(round(np.interp(heat, (0, 0.5, 1), channel)) for channel in HEAT.T).hex()
