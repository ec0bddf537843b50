import random
from contextlib import suppress
from itertools import combinations_with_replacement, product, starmap

import numpy as np
import pytest
import zstandard

from services.kinds.in_memory import solve_in_memory
from services.kinds.queens.enumerate import KIND
from services.kinds.queens.request import board_spec
from services.results.codecs import plain_solutions, ranked_solutions
from services.results.entries import EntryShape
from services.results.solution_list import DECODERS, ENCODERS
from services.storage.chunk import Chunk, Codec
from tests.naive_queens import part_solved
from tests.solution_lists import all_solutions, as_array, is_safe, shuffled


def read_plain(data, entries, n):
    """Written from docs/storage.md alone, like the next."""
    size = 1 if n <= 256 else 2 if n <= 65536 else 4
    columns = [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]
    return [columns[at * n : at * n + n] for at in range(entries)]


def read_ranked(data, entries, n):
    planes = zstandard.decompress(data)
    codes = [low + 256 * high for low, high in zip(planes, planes[len(planes) // 2 :], strict=False)]
    bands, count = [], entries
    for stop in [n, *range(n - 7, 0, -2)]:
        band, codes = codes[:count], codes[count:]
        bands.append((stop, band))
        count = sum(code % 2 for code in band)
    boards = [[]]
    for stop, band in reversed(bands):
        parents, boards = iter(boards), []
        for code in band:
            if code % 2:
                parent = next(parents)
            board, number = list(parent), code // 2
            while len(board) < stop:
                free = [col for col in range(n) if is_safe(board, col)]
                number, rank = divmod(number, len(free))
                board.append(free[rank])
            boards.append(board)
    return boards


def some_solutions(n):
    fields = board_spec(part_solved(n, 15, seed=1), 0) if n > 20 else {"n": n}
    reader = solve_in_memory(KIND, fields | {"limit": 300}).reader
    return reader.read(0, reader.total)


def framed(planes, entries):
    return Chunk(entries, Codec.RANKED_SOLUTIONS, zstandard.compress(bytes(planes)))


@pytest.mark.parametrize("n", [1, 8, 256, 257, 65536, 65537])
def test_a_plain_chunk_reads_as_documented(n):
    solutions = shuffled(n, 2)
    chunk, shape = plain_solutions.encode(solutions, n), EntryShape.of_queens(n)
    assert (
        read_plain(chunk.data, chunk.entries, n) == plain_solutions.decode(chunk, shape).tolist() == solutions.tolist()
    )
    assert np.array_equal(plain_solutions.decode(chunk, shape, mirrored=True), n - 1 - solutions[::-1])


@pytest.mark.parametrize("n", [*range(4, 20), 26, 32])
def test_a_ranked_chunk_reads_as_documented(n):
    solutions = some_solutions(n)
    chunk = ranked_solutions.encode(solutions.T)
    assert read_ranked(chunk.data, chunk.entries, n) == solutions.tolist()
    assert np.array_equal(ranked_solutions.decode(chunk, n), solutions)
    assert np.array_equal(ranked_solutions.decode(chunk, n, mirrored=True), n - 1 - solutions[::-1])
    for wanted in starmap(slice, combinations_with_replacement(np.linspace(0, len(solutions), 6, dtype=int), 2)):
        assert np.array_equal(ranked_solutions.decode(chunk, n, False, wanted), solutions[wanted])
        assert np.array_equal(ranked_solutions.decode(chunk, n, True, wanted), n - 1 - solutions[wanted][::-1])


@pytest.mark.parametrize("count", range(1, 26))
def test_a_ranked_chunk_may_end_anywhere_in_a_vector(count):
    solutions = some_solutions(13)[::7][:count]
    chunk = ranked_solutions.encode(solutions.T)
    assert np.array_equal(ranked_solutions.decode(chunk, 13), solutions)
    assert np.array_equal(ranked_solutions.decode(chunk, 13, mirrored=True), 12 - solutions[::-1])


def test_the_documented_example_keeps_its_meaning():
    solutions = [[0, 4, 7, 5, 2, 6, 1, 3], [0, 5, 7, 2, 6, 3, 1, 4], [1, 3, 5, 7, 2, 0, 6, 4]]
    planes = zstandard.decompress(ranked_solutions.encode(as_array(solutions, 8).T).data)
    assert planes.hex(" ") == "41 42 5b 01 02 00 00 00 00 00"
    assert ranked_solutions.decode(framed(planes, 3), 8).tolist() == solutions


@pytest.mark.parametrize("n", [4, 9, 13, 32])
def test_bad_codes_give_an_error_or_real_solutions(n):
    solutions, chance, refusals = some_solutions(n)[:20], random.Random(n), 0
    sound = zstandard.decompress(ranked_solutions.encode(solutions.T).data)
    for _ in range(500):
        planes = bytearray(sound)
        for _ in range(chance.choice([1, 1, 2, 30])):
            planes[chance.randrange(len(planes))] = chance.randrange(256)
        try:
            decoded = ranked_solutions.decode(framed(planes, len(solutions)), n).tolist()
        except ValueError:
            refusals += 1
        else:
            assert all(
                0 <= board[row] < n and is_safe(board[:row], board[row]) for board in decoded for row in range(n)
            )
    assert refusals > 100


@pytest.mark.parametrize(
    "change",
    [
        {"entries": 0},
        {"entries": 91},
        {"entries": 93},
        {"entries": 2**40},
        {"data": b""},
        {"data": b"not a frame"},
        {"data": zstandard.compress(b"")},
        {"data": zstandard.compress(b"\1" * 201)},
        {"data": zstandard.compress(bytes(10**7))},
        {"data": zstandard.compress(bytes(200))[:-1]},
    ],
    ids=range(10),
)
@pytest.mark.parametrize("codec", ENCODERS)
def test_a_chunk_of_the_wrong_shape_is_refused(codec, change):
    shape = EntryShape.of_queens(8)
    chunk = ENCODERS[codec](some_solutions(8).T, shape)
    with pytest.raises(ValueError):  # noqa: PT011
        DECODERS[codec](chunk._replace(**change), shape, False)


def test_a_plain_queen_off_the_board_is_refused():
    with pytest.raises(ValueError, match="off the board"):
        plain_solutions.decode(Chunk(1, Codec.PLAIN_SOLUTIONS, bytes([1, 3, 0, 4])), EntryShape.of_queens(4))


def test_the_ranked_codec_takes_solutions_and_nothing_else():
    taken = []
    for board in product(range(6), repeat=5):
        with suppress(ValueError):
            ranked_solutions.encode(np.array([board], np.uint8).T)
            taken.append(list(board))
    assert taken == all_solutions(5)
