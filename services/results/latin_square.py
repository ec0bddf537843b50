"""Stores a Latin or magic square in blocks, as a board with no tiles, and reads it back."""

from dataclasses import dataclass
from typing import Self

from services.core.checkpoint import Checkpoint
from services.formats.pictures.scene import Scene
from services.latin.construction import leading_symbols
from services.latin.pictures import square_scene
from services.results.codecs import board_block
from services.results.stored_board import StoredBoard
from services.storage.chunk import Chunk, Chunks
from services.tiling.blocks import Bands, Block, Layout, Pattern
from services.tiling.board import Cells, Window

BLOCK_SIDE = 256  # part of the stored format, as a square's layout follows from its order


def chunks_of_square(cells: Cells, checkpoint: Checkpoint) -> list[Chunk]:
    n = len(cells)
    layout, chunks = _layout(n), []
    for index in range(layout.blocks):
        checkpoint()
        place = layout.place(index)
        numbers = cells[place.inside(Window(0, 0, n, n))].copy()  # the codec's cache must not keep all the square
        chunks.append(board_block.encode(Block(place, Pattern(numbers), owns=range(0))))
    return chunks


@dataclass(frozen=True)
class LatinSquare(StoredBoard):
    n: int
    magic: bool

    @classmethod
    def of(cls, n: int, magic: bool, chunks: Chunks) -> Self:
        return cls(_layout(n), chunks, n, magic)

    @property
    def largest_number(self) -> int:
        return self.n**2 if self.magic else self.n

    def scene(self, window: Window) -> Scene:
        numbers = self.read(window)
        return square_scene(self.n, numbers, leading_symbols(numbers, self.n) if self.magic else numbers)


def _layout(n: int) -> Layout:
    full_bands = (n - 1) // BLOCK_SIDE
    bands = Bands(BLOCK_SIDE, full_bands, n - full_bands * BLOCK_SIDE, 0)
    return Layout(bands, bands)
