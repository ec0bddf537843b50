"""A window of a stored board as a page or a file."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from services.formats.delimited import delimited
from services.formats.npy import npy_header
from services.results.exports.file import File, FixedWidthFile
from services.results.stored_board import PIECE_SQUARES, StoredBoard
from services.tiling.board import Window

BYTES_PER_STREAMED_SQUARE = 32  # with its text, and the blocks that are fetched ahead


class BoardPart(NamedTuple):
    board: StoredBoard
    window: Window
    base: int = 0

    def memory(self) -> int:
        """Return about how many bytes a file of it holds while it waits for its reader."""
        return BYTES_PER_STREAMED_SQUARE * min(self.window.squares, PIECE_SQUARES)


def as_json(part: BoardPart) -> bytes:
    top, left, height, width = part.window
    place = b'"top":%d,"left":%d,"height":%d,"width":%d' % (top + part.base, left + part.base, height, width)
    return b'{%b,"cells":[%b]}\n' % (place, delimited(part.board.read(part.window), prefix=b",[", suffix=b"]")[1:])


def as_csv(part: BoardPart) -> File:
    return _text_file(part, b",")


def as_text(part: BoardPart) -> File:
    return _text_file(part, b"\t")


def as_npy(part: BoardPart) -> File:
    board, window, _ = part
    cell_type = np.min_scalar_type(board.largest_number).newbyteorder("<")
    header = npy_header((window.height, window.width), cell_type)

    def write_rows(start: int, stop: int) -> Iterator[bytes]:
        for _, cells in board.stream(window._replace(top=window.top + start, height=stop - start)):
            yield cells.astype(cell_type, copy=False).tobytes()

    return File(FixedWidthFile(lambda: [header], window.height, window.width * cell_type.itemsize, write_rows))


def _text_file(part: BoardPart, separator: bytes) -> File:
    def write() -> Iterator[bytes]:
        for piece, cells in part.board.stream(part.window):
            yield delimited(cells, separator, suffix=b"\n" if piece.right == part.window.right else separator)

    return File(write, part.window.height, part.window.squares)
