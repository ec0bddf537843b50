"""Vector primitives for searching, listing and decoding."""

from typing import Any

from llvmlite import ir
from numba import types

from services.queens.lanes import ANY_ARRAY, LANES, LONG, VECTOR, WORD, Builder, lanes, primitive

BYTES = ir.VectorType(ir.IntType(8), LANES)
FLOATS = ir.VectorType(ir.FloatType(), LANES)


def whole_vectors(count: int) -> int:
    return count + -count % LANES


@primitive(lanes, ANY_ARRAY, types.intp)
def load_bytes(build: Builder, array: Any, index: Any) -> Any:
    """One byte into each lane."""
    return build.ir.zext(build.ir.load(build.vector_at(array, index, BYTES), align=1), VECTOR)


@primitive(types.void, ANY_ARRAY, types.intp, lanes)
def store_bytes(build: Builder, array: Any, index: Any, value: Any) -> Any:
    """The low byte of each lane."""
    build.ir.store(build.ir.trunc(value, BYTES), build.vector_at(array, index, BYTES), align=1)
    return build.context.get_dummy_value()


@primitive(lanes, lanes)
def where_zero(build: Builder, value: Any) -> Any:
    """All ones in each lane that is zero, and zero in the others."""
    return build.ir.sext(build.ir.icmp_unsigned("==", value, VECTOR(None)), VECTOR)


@primitive(lanes, lanes, lanes)
def where_less(build: Builder, first: Any, second: Any) -> Any:
    """All ones in each lane where `first` is less, as signed numbers, and zero in the others."""
    return build.ir.sext(build.ir.icmp_signed("<", first, second), VECTOR)


@primitive(lanes, lanes, lanes)
def times(build: Builder, first: Any, second: Any) -> Any:
    return build.ir.mul(first, second)


@primitive(lanes, lanes, lanes)
def quotients(build: Builder, dividend: Any, divisor: Any) -> Any:
    """Rounded down. It divides floats, so both must be below 2^24, and the divisor not zero."""
    exact = build.ir.fdiv(build.ir.sitofp(dividend, FLOATS), build.ir.sitofp(divisor, FLOATS))
    return build.ir.fptosi(exact, VECTOR)


@primitive(lanes, lanes)
def bit_counts(build: Builder, value: Any) -> Any:
    return build.call("llvm.ctpop.v8i32", value)


@primitive(lanes, lanes)
def bit_indexes(build: Builder, value: Any) -> Any:
    """The position of each lane's only bit, read from its exponent as a float. It is 1 for a lane of zero."""
    exponent = build.ir.lshr(build.ir.bitcast(build.ir.sitofp(value, FLOATS), VECTOR), VECTOR([23] * LANES))
    return build.ir.and_(build.ir.sub(exponent, VECTOR([127] * LANES)), VECTOR([31] * LANES))


@primitive(types.void, ANY_ARRAY, types.intp, types.intp, lanes)
def scatter(build: Builder, array: Any, index: Any, stride: Any, value: Any) -> Any:
    """Write the lanes as little-endian words, `stride` elements apart."""
    for lane in range(LANES):
        build.ir.store(build.ir.extract_element(value, WORD(lane)), build.vector_at(array, index, WORD), align=1)
        index = build.ir.add(index, stride)
    return build.context.get_dummy_value()


@primitive(lanes, ANY_ARRAY, lanes)
def gather(build: Builder, array: Any, indexes: Any) -> Any:
    """The little-endian word that starts at each lane's index."""
    words = VECTOR(None)
    for lane in map(WORD, range(LANES)):
        index = build.ir.zext(build.ir.extract_element(indexes, lane), LONG)
        words = build.ir.insert_element(words, build.ir.load(build.vector_at(array, index, WORD), align=1), lane)
    return words
