"""Primitives on vectors of 32-bit lanes.

A mask is a number with a bit for each lane, the first lane's lowest. No primitive checks an array's bounds.
"""

from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import register_jitable
from numpy.typing import NDArray

from services.kernels.vectors.builder import BYTE, LONG, WORD, Builder, Value, type_suffix
from services.kernels.vectors.primitive import ANY_ARRAY, VECTOR, lanes, primitive
from services.kernels.vectors.targets.chosen import TARGET

Lanes = Any
"""`LANES` unsigned 32-bit lanes. Exists only inside kernels, where `& | ^ + - * << >>` work lane by lane."""

Scalar = TypeVar("Scalar", bound=np.generic)

LANES: int = VECTOR.count
BYTES = ir.VectorType(BYTE, LANES)
SHORTS = ir.VectorType(ir.IntType(16), LANES)
FLOATS = ir.VectorType(ir.FloatType(), LANES)
CACHE_LINE = 64


def aligned(count: int, dtype: type[Scalar]) -> NDArray[Scalar]:
    """Make an array of zeros that starts on a cache line."""
    size = count * np.dtype(dtype).itemsize
    raw = np.zeros(size + CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % CACHE_LINE
    return raw[start : start + size].view(dtype)


@register_jitable  # type: ignore[untyped-decorator]
def whole_vectors(count: int) -> int:
    """Round `count` up to a multiple of `LANES`. Kernels may call it too."""
    return (count + LANES - 1) & -LANES


@primitive(lanes, ANY_ARRAY, types.intp)
def load(build: Builder, array: Value, index: Value) -> Value:
    return build.load(array, index, VECTOR)


@primitive(types.void, ANY_ARRAY, types.intp, lanes)
def store(build: Builder, array: Value, index: Value, value: Value) -> None:
    build.store(array, index, value)


@primitive(lanes, ANY_ARRAY, types.intp)
def load_bytes(build: Builder, array: Value, index: Value) -> Value:
    """Load one byte into each lane."""
    return build.ir.zext(build.load(array, index, BYTES), VECTOR)


@primitive(types.void, ANY_ARRAY, types.intp, lanes)
def store_bytes(build: Builder, array: Value, index: Value, value: Value) -> None:
    """Store the low byte of each lane."""
    build.store(array, index, build.ir.trunc(value, BYTES))


@primitive(lanes, ANY_ARRAY, types.intp)
def load_shorts(build: Builder, array: Value, index: Value) -> Value:
    """Load 16 bits into each lane."""
    return build.ir.zext(build.load(array, index, SHORTS), VECTOR)


@primitive(types.void, ANY_ARRAY, types.intp, lanes)
def store_shorts(build: Builder, array: Value, index: Value, value: Value) -> None:
    """Store the low 16 bits of each lane."""
    build.store(array, index, build.ir.trunc(value, SHORTS))


@primitive(types.uint32, ANY_ARRAY, types.intp)
def load_word(build: Builder, array: Value, index: Value) -> Value:
    """Load one aligned word. LLVM leaves a loop with this load scalar, where it would use slower gathers."""
    return build.ir.load_atomic(build.address(array, index, WORD), "unordered", align=4)


@primitive(types.uint16, ANY_ARRAY, types.intp)
def load_short(build: Builder, array: Value, index: Value) -> Value:
    """Load the first 16 bits of an element, as `load_word` would load 32."""
    return build.ir.load_atomic(build.address(array, index, ir.IntType(16)), "unordered", align=2)


@primitive(lanes, ANY_ARRAY, lanes)
def gather(build: Builder, array: Value, indexes: Value) -> Value:
    """Load the little-endian word that starts at each lane's index."""
    words = VECTOR(None)
    for lane in map(WORD, range(LANES)):
        index = build.ir.zext(build.ir.extract_element(indexes, lane), LONG)
        words = build.ir.insert_element(words, build.load(array, index, WORD), lane)
    return words


@primitive(types.void, ANY_ARRAY, types.intp, types.intp, lanes)
def scatter(build: Builder, array: Value, index: Value, stride: Value, value: Value) -> None:
    """Write the lanes as little-endian words, `stride` elements apart, the first lane first."""
    for lane in map(WORD, range(LANES)):
        build.store(array, index, build.ir.extract_element(value, lane))
        index = build.ir.add(index, stride)


@primitive(lanes, types.uint32)
def splat(build: Builder, value: Value) -> Value:
    return build.splat(value, VECTOR)


@primitive(lanes)
def lane_numbers(build: Builder) -> Value:
    """Return 0, 1, 2 and so on."""
    return VECTOR(list(range(LANES)))


@primitive(lanes, lanes, lanes)
def permute(build: Builder, value: Value, order: Value) -> Value:
    """Lane `i` of the result is lane `order[i]` of `value`. Every `order[i]` must be below `LANES`."""
    return TARGET.permute(build, value, order)


@primitive(lanes, lanes, types.intp)
def compress(build: Builder, value: Value, mask: Value) -> Value:
    """Move the lanes of `mask` to the front, in order. The lanes behind them may hold anything."""
    return TARGET.compress(build, value, mask)


@primitive(types.intp, lanes)
def nonzero(build: Builder, value: Value) -> Value:
    """Return the mask of the lanes that are not zero."""
    return build.mask_of(build.ir.icmp_unsigned("!=", value, value.type(None)))


@primitive(lanes, lanes)
def where_zero(build: Builder, value: Value) -> Value:
    """Return all ones in each lane that is zero, and zero in the others."""
    return build.ir.sext(build.ir.icmp_unsigned("==", value, value.type(None)), value.type)


@primitive(lanes, lanes, lanes)
def where_less(build: Builder, first: Value, second: Value) -> Value:
    """Return all ones in each lane where `first` is less, as signed numbers, and zero in the others."""
    return build.ir.sext(build.ir.icmp_signed("<", first, second), first.type)


@primitive(lanes, lanes, lanes)
def without(build: Builder, value: Value, bits: Value) -> Value:
    return build.ir.and_(value, build.ir.not_(bits))


@primitive(lanes, lanes, lanes)
def minimum(build: Builder, first: Value, second: Value) -> Value:
    return build.call(f"llvm.umin.{type_suffix(first)}", first, second)


@primitive(types.intp, lanes)
def least_lane(build: Builder, value: Value) -> Value:
    """Return the smallest number in any lane."""
    return build.ir.zext(build.call(f"llvm.vector.reduce.umin.{type_suffix(value)}", value, returns=WORD), LONG)


@primitive(lanes, lanes)
def popcounts(build: Builder, value: Value) -> Value:
    return build.call(f"llvm.ctpop.{type_suffix(value)}", value)


@primitive(lanes, lanes, lanes)
def quotients(build: Builder, dividend: Value, divisor: Value) -> Value:
    """Rounded down. It divides floats, so both must be below 2^24, and the divisor not zero."""
    exact = build.ir.fdiv(build.ir.sitofp(dividend, FLOATS), build.ir.sitofp(divisor, FLOATS))
    return build.ir.fptosi(exact, VECTOR)


@primitive(lanes, lanes)
def bit_indexes(build: Builder, value: Value) -> Value:
    """Read the position of each lane's only bit from its exponent as a float. It is 1 for a lane of zero."""
    float_bits = build.ir.bitcast(build.ir.sitofp(value, FLOATS), VECTOR)
    biased_exponent = build.ir.lshr(float_bits, build.splat(WORD(23), VECTOR))
    exponent = build.ir.sub(biased_exponent, build.splat(WORD(127), VECTOR))
    return build.ir.and_(exponent, build.splat(WORD(31), VECTOR))
