"""One block of a tiled board: a header, its loose squares, and its pattern as compressed differences."""

import struct
from functools import lru_cache

import numpy as np
import zstandard

from services.core.errors import DamagedResult
from services.storage.chunk import Chunk, Codec
from services.tiling.blocks import Block, LooseSquare, Pattern
from services.tiling.board import Window

HEADER = struct.Struct("<4I")  # the first tile owned, how many are owned, the shift, how many loose squares follow
LOOSE_SQUARE = struct.Struct("<3I")
NUMBER = np.dtype("<u4")
LEVEL = 5  # on the patterns of the textbook recursion, levels 7 and 9 are slower and no smaller


def encode(block: Block) -> Chunk:
    header = HEADER.pack(block.owns.start, len(block.owns), block.shift, len(block.loose))
    loose = b"".join(LOOSE_SQUARE.pack(*square) for square in block.loose)
    return Chunk(1, Codec.BOARD_BLOCK, header + loose + _compress(block.pattern))


def decode(chunk: Chunk, place: Window) -> Block:
    if chunk.codec != Codec.BOARD_BLOCK:
        raise DamagedResult(f"A block of this board has codec {chunk.codec}, which this release cannot read.")
    try:
        first, owned, shift, loose_squares = HEADER.unpack_from(chunk.data)
        frame_at = HEADER.size + (loose_squares * LOOSE_SQUARE.size)
        loose_bytes = chunk.data[HEADER.size : frame_at]
        loose = [LooseSquare(*fields) for fields in LOOSE_SQUARE.iter_unpack(loose_bytes)]
        pattern = _decompress(chunk.data[frame_at:], place.height, place.width)
    except (struct.error, zstandard.ZstdError) as error:
        raise DamagedResult('A block of this board is damaged. Submit the job again with "reuse": false.') from error
    return Block(place, pattern, range(first, first + owned), shift, loose)


@lru_cache(maxsize=8)
def _compress(pattern: Pattern) -> bytes:
    differences = np.diff(pattern.cells.ravel(), prepend=np.uint32(0))
    return zstandard.compress(differences.astype(NUMBER).tobytes(), LEVEL)


@lru_cache(maxsize=16)
def _decompress(frame: bytes, height: int, width: int) -> Pattern:
    if zstandard.frame_content_size(frame) != height * width * NUMBER.itemsize:
        raise zstandard.ZstdError("the frame is not of the block's size")
    differences = np.frombuffer(zstandard.decompress(frame), NUMBER)
    return Pattern(differences.cumsum(dtype=np.uint32).reshape(height, width))
