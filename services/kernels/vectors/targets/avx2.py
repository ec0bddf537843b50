"""x86 with AVX2: 256 bits. It has no instruction to compress, so a mask picks a shuffle from a table."""

from services.kernels.vectors.builder import Builder, Value
from services.kernels.vectors.targets.orders import compressing_orders

FEATURES = ("avx2",)
VECTOR_BITS = 256


def permute(build: Builder, value: Value, order: Value) -> Value:
    return build.call("llvm.x86.avx2.permd", value, order)


def compress(build: Builder, value: Value, mask: Value) -> Value:
    """Widen a row of bytes into the shuffle, as a table of words would take a quarter of the first-level cache."""
    order = build.table_row("lane_orders", compressing_orders(value.type.count), mask)
    return permute(build, value, build.ir.zext(order, value.type))
