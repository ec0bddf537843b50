"""Reads a stored grid of numbers by window, whatever they stand for."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from services.formats.pictures.scene import Scene
from services.results.codecs import board_block
from services.storage.chunk import Chunks
from services.tiling.blocks import Block, Layout
from services.tiling.board import Cells, Window

PIECE_SQUARES = 2**19


@dataclass(frozen=True)
class StoredBoard(ABC):
    """A kind that opens its result as one of these gets every `/board` route."""

    layout: Layout
    chunks: Chunks

    @property
    @abstractmethod
    def largest_number(self) -> int: ...

    @abstractmethod
    def scene(self, window: Window) -> Scene: ...

    @property
    def side(self) -> int:
        return max(self.whole.height, self.whole.width)

    @cached_property
    def whole(self) -> Window:
        corner = self.layout.place(self.layout.blocks - 1)
        return Window(0, 0, corner.bottom, corner.right)

    def read(self, window: Window) -> Cells:
        """Read a window, fetching only the blocks under it. Any of its squares that are off the board are 0."""
        cells = np.zeros((window.height, window.width), np.uint32)
        for run in self.layout.under(window.overlap(self.whole)):
            for block in self._blocks(run.start, run.stop):
                block.paint(cells, window)
        return cells

    def stream(self, window: Window) -> Iterator[tuple[Window, Cells]]:
        """Yield the window in reading order, in pieces of bounded size: some whole rows, or a part of one long row."""
        height = max(1, PIECE_SQUARES // window.width)
        width = min(PIECE_SQUARES, window.width)
        for top in range(window.top, window.bottom, height):
            for left in range(window.left, window.right, width):
                piece = Window(top, left, height, width).overlap(window)
                yield piece, self.read(piece)

    def _blocks(self, start: int, stop: int) -> Iterator[Block]:
        return (
            board_block.decode(chunk, self.layout.place(index)) for index, chunk in self.chunks.between(start, stop)
        )
