"""Any CPU. LLVM cuts each vector into the registers that there are, and these functions go lane by lane."""

from services.kernels.vectors.builder import WORD, Builder, Value, type_suffix

FEATURES: tuple[str, ...] = ()
VECTOR_BITS = 256


def permute(build: Builder, value: Value, order: Value) -> Value:
    """Lane `i` of the result is lane `order[i]` of `value`."""
    permuted = value.type(None)
    for lane in map(WORD, range(value.type.count)):
        source = build.ir.extract_element(order, lane)
        permuted = build.ir.insert_element(permuted, build.ir.extract_element(value, source), lane)
    return permuted


def compress(build: Builder, value: Value, mask: Value) -> Value:
    """Move the lanes of `mask` to the front, in order. The lanes behind them may hold anything."""
    flags = build.flags_of(mask, value.type.count)
    return build.call(f"llvm.experimental.vector.compress.{type_suffix(value)}", value, flags, value.type(None))
