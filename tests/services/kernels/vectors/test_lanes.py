"""Each primitive against NumPy. `test_targets` runs this again on the other targets."""

import inspect
from functools import cache

import numpy as np
import pytest

from services.kernels.compiled import kernel
from services.kernels.vectors import bits, lanes
from services.kernels.vectors.bits import lowest_bit_index, popcount
from services.kernels.vectors.lanes import (
    LANES,
    aligned,
    bit_indexes,
    compress,
    gather,
    lane_numbers,
    least_lane,
    load,
    load_bytes,
    load_short,
    load_shorts,
    load_word,
    minimum,
    nonzero,
    permute,
    popcounts,
    quotients,
    scatter,
    splat,
    store,
    store_bytes,
    store_shorts,
    where_less,
    where_zero,
    whole_vectors,
    without,
)

RNG = np.random.default_rng(0)
EDGES = np.array([0, 0, 1, 2**24 - 1, 2**31 - 1, 2**31, 2**32 - 1], np.uint32)
ALL_ONES = np.uint32(2**32 - 1)
UNTOUCHED = 77


def random_vectors():
    shape = 500, LANES
    return np.where(RNG.random(shape) < 0.4, RNG.choice(EDGES, shape), RNG.integers(2**32, size=shape, dtype=np.uint32))


A, B = random_vectors(), random_vectors()

EXPECTED = {
    "&": A & B,
    "|": A | B,
    "^": A ^ B,
    "+": A + B,
    "-": A - B,
    "*": A * B,
    "<<": A << (B % 32),
    ">>": A >> (B % 32),
    "splat": A[:, :1],
    "lane_numbers": np.arange(LANES),
    "permute": np.take_along_axis(A, B % LANES, axis=1),
    "nonzero": ((A != 0) @ (1 << np.arange(LANES)))[:, np.newaxis],
    "where_zero": (A == 0) * ALL_ONES,
    "where_less": (A.view(np.int32) < B.view(np.int32)) * ALL_ONES,
    "without": A & ~B,
    "minimum": np.minimum(A, B),
    "least_lane": (A | 1).min(axis=1, keepdims=True),
    "popcounts": np.bitwise_count(A),
    "quotients": (A % 2**24) // (((B % 2**24) >> (A % 32)) | 1),
    "bit_indexes": B % 32,
}


@kernel
def compute(first, second, results):
    for number in range(len(first)):
        a, b = load(first, number * LANES), load(second, number * LANES)
        shift, low_24 = b & splat(31), splat(2**24 - 1)
        vectors = (
            a & b,
            a | b,
            a ^ b,
            a + b,
            a - b,
            a * b,
            a << shift,
            a >> shift,
            splat(first[number, 0]),
            lane_numbers(),
            permute(a, b & splat(LANES - 1)),
            splat(nonzero(a)),
            where_zero(a),
            where_less(a, b),
            without(a, b),
            minimum(a, b),
            splat(least_lane(a | splat(1))),
            popcounts(a),
            quotients(a & low_24, ((b & low_24) >> (a & splat(31))) | splat(1)),
            bit_indexes(splat(1) << shift),
        )
        for line in range(len(vectors)):
            store(results, line * first.size + number * LANES, vectors[line])


@cache
def computed():
    results = np.empty((len(EXPECTED), *A.shape), np.uint32)
    compute(A, B, results)
    return dict(zip(EXPECTED, results, strict=True))


@pytest.mark.parametrize("name", EXPECTED)
def test_arithmetic_matches_numpy(name):
    assert np.array_equal(computed()[name], np.broadcast_to(EXPECTED[name], A.shape))


@kernel
def compress_by_every_mask(values, results):
    for mask in range(len(results)):
        store(results, mask * LANES, compress(load(values, 0), mask))


def test_compress_keeps_the_lanes_of_every_mask_in_order():
    values = RNG.integers(2**32, size=LANES, dtype=np.uint32)
    results = np.empty((1 << LANES, LANES), np.uint32)
    compress_by_every_mask(values, results)
    chosen = (np.arange(len(results))[:, np.newaxis] & (1 << np.arange(LANES))) != 0
    in_front = np.arange(LANES) < chosen.sum(axis=1, keepdims=True)
    assert np.array_equal(results[in_front], np.broadcast_to(values, chosen.shape)[chosen])


@kernel
def read_from(memory, at, indexes, results):
    store(results, 0 * LANES, load(memory, at))
    store(results, 1 * LANES, load_bytes(memory, at))
    store(results, 2 * LANES, load_shorts(memory, at))
    store(results, 3 * LANES, gather(memory, load(indexes, 0)))
    return load_word(indexes, at), load_short(results, at)


@pytest.mark.parametrize("at", range(5))
def test_loads_start_at_any_byte(at):
    memory = RNG.integers(256, size=1000, dtype=np.uint8)
    indexes = RNG.integers(len(memory) - 4, size=LANES, dtype=np.uint32)
    results = np.empty((4, LANES), np.uint32)
    assert read_from(memory, at, indexes, results) == (indexes[at], results[0, at] & 0xFFFF)
    expected = [np.frombuffer(memory, dtype, LANES, at) for dtype in ("<u4", "u1", "<u2")]
    expected.append([np.frombuffer(memory, "<u4", 1, index)[0] for index in indexes])
    assert np.array_equal(results, expected)


@kernel
def write_to(memory, at, stride, values):
    vector, width = load(values, 0), memory.shape[1]
    store(memory, at, vector)
    store_bytes(memory, width + at, vector)
    store_shorts(memory, 2 * width + at, vector)
    scatter(memory, 3 * width + at, stride, vector)


@pytest.mark.parametrize(("at", "stride"), [(0, 4), (1, 7), (2, 3), (203, -5)])
def test_stores_write_their_own_bytes_and_no_others(at, stride):
    values = RNG.integers(2**32, size=LANES, dtype=np.uint32)
    memory, expected = np.full((2, 4, 300), UNTOUCHED, np.uint8)
    write_to(memory, at, stride, values)
    for line, dtype in enumerate(["<u4", "u1", "<u2"]):
        written = values.astype(dtype).view(np.uint8)
        expected[line, at : at + len(written)] = written
    for lane, word in enumerate(values.view(np.uint8).reshape(LANES, 4)):
        expected[3, at + lane * stride :][:4] = word
    assert np.array_equal(memory, expected)


@kernel
def count_bits(number):
    return popcount(number), lowest_bit_index(number)


def test_the_bits_of_a_number_are_counted():
    numbers = RNG.integers(-(2**63), 2**63, size=640) << np.arange(640) % 64
    for number in numbers.view(np.uint64).tolist():
        digits = f"{number:064b}"
        signed = number - (number >> 63 << 64)
        assert count_bits(signed) == (digits.count("1"), len(digits) - len(digits.rstrip("0")))


def test_no_primitive_goes_untested():
    members = inspect.getmembers(lanes) + inspect.getmembers(bits)
    primitives = {name for name, member in members if type(member).__name__ == "_Intrinsic"}
    kernels = compute, compress_by_every_mask, read_from, write_to, count_bits
    called = {name for test_kernel in kernels for name in test_kernel.py_func.__code__.co_names}
    assert "compress" in primitives
    assert primitives <= called


def test_room_is_aligned_and_rounded_up():
    assert all(aligned(count, np.uint32).ctypes.data % 64 == 0 for count in range(1, 20))
    assert [whole_vectors(count) for count in (0, 1, LANES, LANES + 1)] == [0, LANES, LANES, 2 * LANES]
