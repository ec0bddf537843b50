"""A cube drawn as its layers: a flat board for each value of the coordinates before the last two."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from services.core.squares import Square
from services.formats.pictures.scene import Scene
from services.queens.board import Board
from services.queens.cubes.cube import Cube
from services.queens.showing.sheets import Sheet

FEWEST_PIXELS_A_SQUARE = 6


@dataclass(frozen=True)
class Layers:
    cube: Cube
    positions: Sequence[Sequence[int]]

    @property
    def side(self) -> int:
        return self.cube.n

    def as_text(self, base: int) -> bytes:
        """Draw one layer under another, with a blank line between."""
        drawings = []
        for name, queens in self._named(base).items():
            rows = [["."] * self.cube.n for _ in range(self.cube.n)]
            for row, col in queens:
                rows[row][col] = "Q"
            drawings.append("\n".join([f"Layer {name}", *map(" ".join, rows)]) + "\n")
        return "\n".join(drawings).encode()

    def scene(self, base: int) -> Scene:
        return self.sheet(base).scene(least_pixels_a_square=FEWEST_PIXELS_A_SQUARE)

    def _named(self, base: int) -> dict[str, list[Square]]:
        """Return every layer's queens, in order, under a name such as "0, 3"."""
        layers: dict[tuple[int, ...], list[Square]] = {
            layer: [] for layer in product(range(self.cube.n), repeat=self.cube.dimensions - 2)
        }
        for *layer, row, col in self.positions:
            layers[tuple(layer)].append((row, col))
        return {", ".join(str(coordinate + base) for coordinate in layer): layers[layer] for layer in layers}

    def sheet(self, base: int) -> Sheet:
        """Past three dimensions, a row of layers runs through whole axes, so a column of layers keeps them fixed."""
        n, outer_axes = self.cube.n, self.cube.dimensions - 2
        layers = self._named(base)
        return Sheet(
            Board(n),
            list(layers.values()),
            captions=list(layers),
            title=f"The layers of a cube of side {n} in {self.cube.dimensions} dimensions",
            boards_a_row=None if outer_axes == 1 else n ** math.ceil(outer_axes / 2),
        )
