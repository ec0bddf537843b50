"""How one board of queens looks, as text or as shapes. The queen is drawn from shapes, so no font is needed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from services.formats.pictures.scene import CROSS, INK, Figure, Grid, Outline, Rectangle, Shape, Stamps
from services.queens.board import Board

PAPER, SHADE = "#f6efe2", "#9dbbd0"
FIXED = "#b9a7e6"  # behind a fixed queen, as on the web page
RAMP = (PAPER, SHADE, INK, FIXED)

LARGEST_CHESSBOARD = 32  # past it, queens are too small to make out and the squares only flicker


def _with_mirror_image(*left_half: tuple[float, float]) -> Outline:
    return *left_half, *((100 - x, y) for x, y in reversed(left_half))


QUEEN = Figure(
    "queen",
    polygons=(
        _with_mirror_image((27, 68), (15, 32), (33, 53), (31.5, 22), (44, 50), (50, 17)),
        _with_mirror_image((27.5, 76), (27.5, 71)),
        ((25, 79), (75, 79), (75, 87), (25, 87)),
    ),
    discs=((15, 32, 5), (31.5, 22, 5), (50, 17, 5), (68.5, 22, 5), (85, 32, 5), (25, 83, 4), (75, 83, 4)),
)


class Look(NamedTuple):
    """Sizes are in squares."""

    is_chequered: bool
    queen: Figure
    margin: float
    frame: float


def look_of(n: int) -> Look:
    if n <= LARGEST_CHESSBOARD:
        return Look(is_chequered=True, queen=QUEEN, margin=0, frame=n / 80)
    # A dot grows past its square, so that it still shows when the picture is scaled to a slide.
    dot = Figure("queen", discs=((50, 50, 50),), size=n**0.5 / 6)
    return Look(is_chequered=False, queen=dot, margin=n / 80, frame=n / 240)


def as_text(solution: Sequence[int]) -> bytes:
    n = len(solution)
    rows = ((b". " * col) + b"Q" + (b" ." * (n - 1 - col)) + b"\n" for col in solution)
    return b"".join(rows)


def empty_board(board: Board) -> list[Shape]:
    """Draw a board without its queens, with its first square at the origin.

    A blocked square has a cross, or on a large board is shaded. A fixed queen's square is coloured.
    """
    n, look = board.n, look_of(board.n)
    shapes: list[Shape] = [_around(0, 0, n, look.margin + look.frame, INK)]
    if look.is_chequered:
        shapes.append(Grid((np.indices((n, n)).sum(axis=0) % 2).astype(np.uint8), (PAPER, SHADE)))
        return [*shapes, *(_around(*square, 1, 0, FIXED) for square in board.fixed), Stamps(CROSS, board.blocked)]
    shapes.append(_around(0, 0, n, look.margin, PAPER))
    if board.blocked:
        is_blocked = np.zeros((n, n), np.uint8)
        is_blocked[tuple(np.transpose(board.blocked))] = 1
        shapes.append(Grid(is_blocked, (PAPER, SHADE)))
    return [*shapes, *(_around(*square, 1, look.queen.size / 2, FIXED) for square in board.fixed)]


def _around(row: int, col: int, side: int, border: float, colour: str) -> Rectangle:
    return Rectangle(col - border, row - border, side + (2 * border), side + (2 * border), colour)
