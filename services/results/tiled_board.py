"""Reads a stored tiling, as a picture or by tile number."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from services.formats.pictures.scene import Scene
from services.results.stored_board import StoredBoard
from services.tiling.blocks import Block
from services.tiling.board import Board, Window
from services.tiling.pictures import tiling_scene


@dataclass(frozen=True)
class TiledBoard(StoredBoard):
    board: Board

    @property
    def total_tiles(self) -> int:
        return self.board.squares_to_cover // 3

    @property
    def largest_number(self) -> int:
        return self.total_tiles

    def scene(self, window: Window) -> Scene:
        return tiling_scene(self.read(window.grown()))

    def tiles(self, numbers: range) -> NDArray[np.int64]:
        """Return the squares of these tiles, all of which exist, in shape (tiles, 3, 2)."""
        found = [np.empty((0, 3), np.int64)]
        for block in self._owners(numbers) if numbers else ():
            found.append(
                block.squares_of(range(max(numbers.start, block.owns.start), min(numbers.stop, block.owns.stop)))
            )
        return np.concatenate(found)[:, 1:].reshape(len(numbers), 3, 2)

    def _owners(self, numbers: range) -> Iterator[Block]:
        places = range(self.layout.blocks)
        first = bisect_right(places, numbers.start, lo=1, key=lambda place: self._owner(place).owns.start) - 1
        for place in places[first:]:
            yield (block := self._owner(place))
            if block.owns.stop >= numbers.stop:
                return

    def _owner(self, place: int) -> Block:
        index = self.layout.owner(place)
        return next(self._blocks(index, index + 1))
