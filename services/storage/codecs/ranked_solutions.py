"""A sorted run of solutions with 4 ≤ n ≤ 32, as ranks among free squares, in one zstd frame."""

import numpy as np
import zstandard

from services.queens.frontier import Bytes
from services.queens.ranks import CODE_BYTES, Ranked, rank
from services.queens.unranking import as_rows, unrank
from services.storage.chunk import Chunk, Codec

SIZES = range(4, 33)
MOST_SOLUTIONS = 2**16

# Ranks repeat little, so nearly all of the gain is in each block's Huffman code, and looking for matches is waste.
PARAMETERS = zstandard.ZstdCompressionParameters(strategy=zstandard.STRATEGY_FAST, hash_log=6, min_match=7)


def encode(columns: Bytes) -> Chunk:
    """`columns` has shape (n, solutions)."""
    codes, heads = rank(columns)
    parts = *codes, heads
    frame, pieces = zstandard.ZstdCompressor(compression_params=PARAMETERS).compressobj(sum(map(len, parts))), []
    for part in parts:  # a block each, and so a code each
        pieces += frame.compress(part.data), frame.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK)
    return Chunk(columns.shape[1], Codec.RANKED_SOLUTIONS, b"".join([*pieces, frame.flush()]))


def decode(chunk: Chunk, n: int, mirrored: bool = False) -> Bytes:
    """If `mirrored`, the mirror images in reverse order. Raises ValueError if the bytes are not of this format."""
    count = chunk.entries
    if n not in SIZES or not 0 < count <= MOST_SOLUTIONS:
        raise ValueError("its codec holds no such solutions")
    codes_size = CODE_BYTES * count
    data = np.frombuffer(_decompress(chunk.data, range(codes_size, codes_size + n * count)), np.uint8)
    rows = as_rows(unrank(Ranked(data[:codes_size].reshape(CODE_BYTES, count), data[codes_size:]), n), mirrored)
    return rows[-count:] if mirrored else rows[:count]


def _decompress(frame: bytes, sizes: range) -> bytes:
    try:
        if zstandard.frame_content_size(frame) not in sizes:
            raise ValueError("its size does not fit its solutions")
        return zstandard.decompress(frame)
    except zstandard.ZstdError as error:
        raise ValueError("it cannot be decompressed") from error
