"""One or more boards as a picture of a chosen size, with captions and coordinates. Lengths are in squares."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from services.core.algebraic import file_name
from services.core.squares import Square
from services.formats.pictures.scene import PNG_PIXELS, SVG_PIXELS, Group, Label, Scene, Stamps
from services.queens.board import Board
from services.queens.showing.pictures import LARGEST_CHESSBOARD, PAPER, RAMP, empty_board, look_of

SLIDE_SHAPE = 4 / 3


@dataclass(frozen=True)
class Sheet:
    board: Board
    boards: Sequence[Sequence[Square]]
    """The queens of each copy of the board."""
    title: str
    captions: Sequence[str] = ()
    """One for each board, or none."""
    footer: str = ""
    coordinates: bool = False
    boards_a_row: int | None = None
    """By default, as many as give the sheet the shape of a slide."""

    @classmethod
    def of_solutions(cls, board: Board, solutions: Sequence[Sequence[int]], **options: Any) -> "Sheet":
        title = f"{'A solution' if len(solutions) == 1 else 'Solutions'} of the {board.n}-queens puzzle"
        return cls(board, [list(enumerate(solution)) for solution in solutions], title, **options)

    def scene(self, pixels: int | None = None, least_pixels_a_square: int = 0) -> Scene:
        """Draw the sheet so many `pixels` wide. By default a bare board has a whole number of pixels to a square."""
        width, height = self.extent
        svg_scale, png_scale = (pixels or SVG_PIXELS) / width, (pixels or PNG_PIXELS) / width
        if not (pixels or self.captions or self.coordinates):
            png_scale = math.ceil(PNG_PIXELS / self.n)
        empty, queen = empty_board(self.board), look_of(self.n).queen
        placed = zip(self.corners(), self.boards, strict=True)
        shapes = [Group(left, top, [*empty, Stamps(queen, queens)]) for (left, top), queens in placed]
        svg_scale, png_scale = max(svg_scale, least_pixels_a_square), max(png_scale, least_pixels_a_square)
        return Scene(self.title, width, height, PAPER, [*shapes, *self.labels()], svg_scale, png_scale, RAMP)

    @property
    def n(self) -> int:
        return self.board.n

    @cached_property
    def border(self) -> float:
        look = look_of(self.n)
        return look.margin + look.frame

    @cached_property
    def line(self) -> float:
        """Return the room for a line of text."""
        return self.n / 8

    @cached_property
    def across(self) -> int:
        return self.boards_a_row or min(len(self.boards), math.ceil(math.sqrt(len(self.boards) * SLIDE_SHAPE)))

    @cached_property
    def edge(self) -> float:
        """Return the width of the frame and the paper round a board. A bare board has no paper."""
        return self.border + (self.line / 2 if self.captions or self.coordinates else 0)

    @cached_property
    def cell(self) -> tuple[float, float]:
        """Return the width and height of a board with its paper and its text."""
        side = self.n + 2 * self.edge + self.line * self.coordinates
        return side, side + self.line * bool(self.captions)

    @property
    def extent(self) -> tuple[float, float]:
        width, height = self.cell
        down = math.ceil(len(self.boards) / self.across)
        return self.across * width, down * height + self.line * bool(self.footer)

    def corners(self) -> Iterator[tuple[float, float]]:
        """Yield the top left corner of each board's first square."""
        width, height = self.cell
        for place in range(len(self.boards)):
            down, across = divmod(place, self.across)
            yield across * width + self.edge + self.line * self.coordinates, down * height + self.edge

    def labels(self) -> Iterator[Label]:
        below = self.n + self.border + self.line / 2
        for place, (left, top) in enumerate(self.corners()):
            if self.coordinates:
                yield from self._coordinates(left, top)
            if self.captions:
                y = top + below + self.line * (self.coordinates + 0.2)
                yield Label(left + self.n / 2, y, 0.8 * self.line, self.captions[place])
        if self.footer:
            width, height = self.extent
            yield Label(width / 2, height - 0.7 * self.line, 0.6 * self.line, self.footer)

    def _coordinates(self, left: float, top: float) -> Iterator[Label]:
        """Yield letters below and numbers to the left, as in the name b4. A large board labels only some lines."""
        step = math.ceil(self.n / LARGEST_CHESSBOARD)
        height = 0.55 * min(step, self.line)
        away = self.border + self.line / 3
        for at in range(0, self.n, step):
            yield Label(left + at + 0.5, top + self.n + away, height, file_name(at))
            yield Label(left - away, top + self.n - at - 0.5, height, str(at + 1))
