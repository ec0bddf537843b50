"""Draws boards with characters. They read just as well with no colour."""

from collections.abc import Sequence
from typing import Any

from rich.columns import Columns
from rich.text import Text

from bezzel.client.records import Json

QUEEN_SQUARE_WIDTH = 3
LIGHT, DARK = "on #f0d9b5", "on #b58863"
QUEEN, FIXED_QUEEN, BLOCKED = "#000000", "#0033cc", "#990000"

TILE_COLOURS = ("#e69f00", "#56b4e9", "#009e73", "#f0e442", "#cc79a7", "#d55e00", "#8fb8de")
JUNCTIONS = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"
"""By the sum of the lines that meet there: 1 up, 2 right, 4 down, 8 left."""
OUTSIDE = -1


def queens_width(n: int, base: int) -> int:
    return len(str(n - 1 + base)) + 1 + n * QUEEN_SQUARE_WIDTH


def draw_queens(columns: Sequence[int], base: int, spec: Json, in_colour: bool) -> Text:
    lines = range(base, len(columns) + base)
    fixed, blocked = ({tuple(square) for square in spec.get(name, ())} for name in ("fixed", "blocked"))
    margin = len(str(lines[-1]))
    drawing = Text(no_wrap=True).append(" " * margin + " " + "".join(f"{col:>2} " for col in lines), "dim")
    for row, queen in zip(lines, columns, strict=True):
        drawing.append(f"\n{row:>{margin}} ", "dim")
        for col in lines:
            mark, ink = " " if in_colour else "·", QUEEN
            if col == queen:
                mark, ink = ("♕" if not in_colour else "♛", FIXED_QUEEN) if (row, col) in fixed else ("♛", QUEEN)
            elif (row, col) in blocked:
                mark, ink = "×", BLOCKED
            drawing.append(f" {mark} ", f"{ink} {DARK if (row + col) % 2 else LIGHT}" if in_colour else "")
    return drawing


def side_by_side(drawings: Sequence[Text], gap: int) -> Columns:
    return Columns([Text.assemble("\n", drawing) for drawing in drawings], padding=(0, gap))


def tile_square_width(largest_number: int) -> int:
    return max(3, len(str(largest_number))) + 1


def draw_tiling(cells: Any, rows: int, cols: int) -> Text:
    """Draw the top left `rows` × `cols` of `cells`. A further row and column, if there, show which tiles go on."""
    numbers = {(row, col): int(number) for row, line in enumerate(cells) for col, number in enumerate(line)}
    inner = tile_square_width(max(numbers.values())) - 1
    drawing = Text(no_wrap=True)
    for row in range(rows + 1):
        upper, lower = Text(), Text()
        for col in range(cols + 1):
            corner = [numbers.get((row - up, col - back), OUTSIDE) for up in (1, 0) for back in (1, 0)]
            _, above, before, here = corner
            upper.append(_junction(*corner))
            lower.append(*((" ", _paint(here)) if before == here else ("│", "")))
            if col < cols:
                upper.append(*((" " * inner, _paint(here)) if above == here else ("─" * inner, "")))
                lower.append(f"{here:^{inner}}" if here else "▒" * inner, _paint(here))
        drawing.append(upper).append(Text.assemble("\n", lower, "\n") if row < rows else "")
    return drawing


def _junction(above_before: int, above: int, before: int, here: int) -> str:
    lines = above_before != above, above != here, before != here, above_before != before
    return JUNCTIONS[sum(is_drawn << place for place, is_drawn in enumerate(lines))]


def _paint(number: int) -> str:
    return f"#000000 on {TILE_COLOURS[number % len(TILE_COLOURS)]}" if number > 0 else ""
