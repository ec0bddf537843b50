"""A window of a stored board as a page or a file."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from services.formats.delimited import delimited
from services.formats.npy import npy_header
from services.results.exports.file import File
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
    return File(NpyFile(part.board, part.window))


def _text_file(part: BoardPart, separator: bytes) -> File:
    def write() -> Iterator[bytes]:
        for piece, cells in part.board.stream(part.window):
            yield delimited(cells, separator, suffix=b"\n" if piece.right == part.window.right else separator)

    return File(write, part.window.height, part.window.squares)


class NpyFile:
    def __init__(self, board: StoredBoard, window: Window) -> None:
        self.board, self.window = board, window
        self.type = np.min_scalar_type(board.largest_number).newbyteorder("<")
        self.header = npy_header((window.height, window.width), self.type)
        self.size = len(self.header) + (window.squares * self.type.itemsize)

    def between(self, start: int, stop: int) -> Iterator[bytes]:
        """Write the file's bytes from `start` to `stop - 1`."""
        row_bytes = self.window.width * self.type.itemsize
        skipped = max(0, start - len(self.header)) // row_bytes
        rest = self.window._replace(top=self.window.top + skipped, height=self.window.height - skipped)
        opening = self.header[start:stop]
        at = len(self.header) + (skipped * row_bytes)
        for _, cells in self.board.stream(rest):
            data = cells.astype(self.type, copy=False).ravel().view(np.uint8)
            yield opening + data[max(0, start - at) : max(0, stop - at)].tobytes()
            opening = b""
            at += len(data)
            if at >= stop:
                return
