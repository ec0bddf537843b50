"""Primitives on the bits of one 64-bit number."""

from llvmlite import ir
from numba import types

from services.kernels.vectors.builder import Builder, Value
from services.kernels.vectors.primitive import primitive


@primitive(types.intp, types.intp)
def popcount(build: Builder, value: Value) -> Value:
    return build.ir.ctpop(value)


@primitive(types.intp, types.intp)
def lowest_bit_index(build: Builder, value: Value) -> Value:
    """Return the position of the lowest set bit, or 64 for zero."""
    return build.ir.cttz(value, ir.IntType(1)(0))
