"""A sorted run of solutions with 4 ≤ n ≤ 32: the low bytes of their codes and then the high ones, in a zstd frame."""

import threading

import numpy as np
import zstandard

from services.queens.search.frontier import Bytes
from services.results.codecs.plain_solutions import WHOLE
from services.results.codecs.ranking import Numbers, codes_of, numbers_of
from services.results.codecs.unranking import unrank
from services.storage.chunk import Chunk, Codec

SIZES = range(4, 33)
MOST_SOLUTIONS = 2**16

# Codes repeat little, so the gain is in each section's Huffman code, and a hard look for matches would be wasted.
PARAMETERS = zstandard.ZstdCompressionParameters(strategy=zstandard.STRATEGY_FAST, hash_log=10, min_match=7)


class PerThread(threading.local):
    """Making a compressor takes as long as using it, and threads cannot share one."""

    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(compression_params=PARAMETERS)


PER_THREAD = PerThread()


def encode(columns: Bytes) -> Chunk:
    """Encode solutions, given in an array of shape (n, solutions).

    Raise ValueError unless each is a solution, as no other would come back.
    """
    n, count = columns.shape
    if n not in SIZES or not 0 < count <= MOST_SOLUTIONS:
        raise ValueError(f"the ranked codec cannot hold {count} solutions of {n} queens")
    return encode_numbers(numbers_of(columns))


def encode_numbers(numbers: Numbers) -> Chunk:
    """Encode the band numbers of 1 to MOST_SOLUTIONS solutions."""
    (low, high), sizes = codes_of(numbers)
    bottom_end = sizes[0]
    second_end = bottom_end + (sizes[1] if len(sizes) > 1 else 0)
    frame = PER_THREAD.compressor.compressobj(2 * len(low))
    pieces: list[bytes] = []
    for section in low[:bottom_end], low[bottom_end:second_end], low[second_end:]:
        pieces.append(frame.compress(section.data))
        pieces.append(frame.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK))  # the next section gets a Huffman code of its own
    pieces.append(frame.compress(high.data))
    pieces.append(frame.flush())
    return Chunk(numbers.shape[1], Codec.RANKED_SOLUTIONS, b"".join(pieces))


def decode(chunk: Chunk, n: int, mirrored: bool = False, wanted: slice = WHOLE) -> Bytes:
    """Decode all of the chunk, or only a `wanted` run of it. If `mirrored`, give the mirror images in reverse order.

    Raises ValueError if the bytes are not of this format.
    """
    if n not in SIZES or not 0 < chunk.entries <= MOST_SOLUTIONS:
        raise ValueError("its codec holds no such solutions")
    data = _decompress(chunk.data, range(2, n * chunk.entries + 1, 2))
    codes = np.frombuffer(data, np.uint8).reshape(2, -1)
    return unrank(codes, n, chunk.entries, range(chunk.entries)[wanted], mirrored)


def _decompress(frame: bytes, sizes: range) -> bytes:
    try:
        if zstandard.frame_content_size(frame) not in sizes:
            raise ValueError("its size does not fit its solutions")
        return zstandard.decompress(frame)
    except zstandard.ZstdError as error:
        raise ValueError("it cannot be decompressed") from error
