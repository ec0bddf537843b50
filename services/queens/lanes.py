"""Vectors of 256 bits as Numba types. Every vector primitive lives here, so the solvers hold no LLVM."""

import operator
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model
from numpy.typing import NDArray

LANES = 8
WIDE_LANES = 4
WORD = ir.IntType(32)
LONG = ir.IntType(64)
VECTOR = ir.VectorType(WORD, LANES)
WIDE_VECTOR = ir.VectorType(LONG, WIDE_LANES)

Lanes = Any
"""Eight 32-bit lanes. Exists only inside kernels, where `& | ^ + - << >>` work lane by lane."""

Wide = Any
"""The same register as four 64-bit lanes."""

Emitter = Callable[..., Any]
Scalar = TypeVar("Scalar", bound=np.generic)

PACKINGS = np.array(
    [sorted(range(LANES), key=lambda lane: not mask >> lane & 1) for mask in range(1 << LANES)], np.uint32
).ravel()
"""At `mask * LANES`, the order that moves the lanes of `mask` to the front."""

PAIR_PACKINGS = PACKINGS.reshape(-1, LANES)[[int(f"{mask:b}", 4) * 3 for mask in range(1 << WIDE_LANES)]]
"""The same for four 64-bit lanes, each moved as a pair of 32-bit ones."""


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, vector: Any) -> None:
        super().__init__(f"lanes{vector.element.width}")
        self.shape = vector.element.width, vector.count


class LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, ir.VectorType(ir.IntType(numba_type.shape[0]), numba_type.shape[1]))


register_model(LanesType)(LanesModel)
lanes, wide = LanesType(VECTOR), LanesType(WIDE_VECTOR)


def aligned(count: int, dtype: type[Scalar]) -> NDArray[Scalar]:
    """Zeros that start on a cache line."""
    size = count * np.dtype(dtype).itemsize
    raw = np.zeros(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype)


class Builder:
    """What a primitive needs to write its instructions."""

    def __init__(self, context: Any, builder: Any, signature: Any) -> None:
        self.context, self.ir, self.signature = context, builder, signature

    def has(self, feature: str) -> bool:
        """Calling an instruction that the target lacks aborts the process, so ask first."""
        return f"+{feature}" in self.context.codegen().magic_tuple()[2].split(",")

    def call(self, name: str, *arguments: Any, returns: Any = None) -> Any:
        signature = ir.FunctionType(returns or arguments[0].type, [argument.type for argument in arguments])
        return self.ir.call(cgutils.get_or_insert_function(self.ir.module, signature, name), arguments)

    def vector_at(self, array: Any, index: Any, vector: Any = VECTOR) -> Any:
        data = self.context.make_array(self.signature.args[0])(self.context, self.ir, array).data
        return self.ir.bitcast(self.ir.gep(data, [index]), vector.as_pointer())

    def spread(self, value: Any, vector: Any) -> Any:
        first = self.ir.insert_element(vector(None), value, WORD(0))
        return self.ir.shuffle_vector(first, first, ir.VectorType(WORD, vector.count)(None))

    def mask_of(self, flags: Any) -> Any:
        return self.ir.zext(self.ir.bitcast(flags, ir.IntType(flags.type.count)), LONG)


ANY_ARRAY = object()
PLACES = types.UniTuple(types.intp, 2)


def primitive(returns: Any, *takes: Any) -> Callable[[Emitter], Callable[..., Any]]:
    """Turn a function that writes instructions into one that kernels call, without its first parameter."""

    def define(emit: Emitter) -> Callable[..., Any]:
        def typed(*given: Any) -> tuple[Any, Emitter]:
            wanted = (actual if stated is ANY_ARRAY else stated for stated, actual in zip(takes, given, strict=True))
            return returns(*wanted), lambda context, builder, signature, values: emit(
                Builder(context, builder, signature), *values
            )

        by_arity = (  # Numba reads the arity from the signature
            lambda _, a: typed(a),
            lambda _, a, b: typed(a, b),
            lambda _, a, b, c: typed(a, b, c),
            lambda _, a, b, c, d: typed(a, b, c, d),
        )
        return cast(Callable[..., Any], intrinsic(by_arity[len(takes) - 1]))

    return define


@primitive(lanes, ANY_ARRAY, types.intp)
def load(build: Builder, array: Any, index: Any) -> Any:
    return build.ir.load(build.vector_at(array, index), align=1)


@primitive(types.void, ANY_ARRAY, types.intp, lanes)
def store(build: Builder, array: Any, index: Any, value: Any) -> Any:
    build.ir.store(value, build.vector_at(array, index), align=1)
    return build.context.get_dummy_value()


@primitive(lanes, types.uint32)
def splat(build: Builder, value: Any) -> Any:
    return build.spread(value, VECTOR)


@primitive(lanes, lanes, lanes)
def shuffle(build: Builder, value: Any, order: Any) -> Any:
    return _shuffled(build, value, order)


def _shuffled(build: Builder, value: Any, order: Any) -> Any:
    if build.has("avx2"):
        return build.call("llvm.x86.avx2.permd", value, order)
    shuffled = VECTOR(None)
    for lane in map(WORD, range(LANES)):
        source = build.ir.extract_element(order, lane)
        shuffled = build.ir.insert_element(shuffled, build.ir.extract_element(value, source), lane)
    return shuffled


@primitive(lanes, lanes, lanes)
def without(build: Builder, value: Any, bits: Any) -> Any:
    return build.ir.and_(value, build.ir.not_(bits))


@primitive(lanes, lanes, lanes)
def minimum(build: Builder, first: Any, second: Any) -> Any:
    return build.ir.select(build.ir.icmp_unsigned("<", first, second), first, second)


@primitive(types.intp, lanes)
def nonzero(build: Builder, value: Any) -> Any:
    """One bit for each lane that is not zero."""
    return build.mask_of(build.ir.icmp_unsigned("!=", value, VECTOR(None)))


@primitive(types.intp, types.intp)
def popcount(build: Builder, value: Any) -> Any:
    return build.ir.ctpop(value)


@primitive(types.intp, types.intp)
def lowest_bit_index(build: Builder, value: Any) -> Any:
    return build.ir.cttz(value, ir.IntType(1)(0))


@primitive(types.int64, types.int64, types.int64)
def extract_bits(build: Builder, value: Any, mask: Any) -> Any:
    """The bits of `value` under `mask`, moved together at the low end."""
    if build.has("bmi2"):
        return build.call("llvm.x86.bmi.pext.64", value, mask)
    code, steps = build.ir, [LONG(1 << step) for step in range(6)]
    value, gaps = code.and_(value, mask), code.shl(code.not_(mask), LONG(1))
    for distance in steps:  # a bit moves by each power of two in the number of gaps below it
        odd = gaps
        for step in steps:
            odd = code.xor(odd, code.shl(odd, step))
        moving, gaps = code.and_(odd, mask), code.and_(gaps, code.not_(odd))
        mask = code.or_(code.xor(mask, moving), code.lshr(moving, distance))
        moved = code.and_(value, moving)
        value = code.or_(code.xor(value, moved), code.lshr(moved, distance))
    return value


@primitive(wide, ANY_ARRAY, types.intp)
def load_wide(build: Builder, array: Any, index: Any) -> Any:
    return build.ir.load(build.vector_at(array, index, WIDE_VECTOR), align=1)


@primitive(types.void, ANY_ARRAY, types.intp, wide)
def store_wide(build: Builder, array: Any, index: Any, value: Any) -> Any:
    build.ir.store(value, build.vector_at(array, index, WIDE_VECTOR), align=1)
    return build.context.get_dummy_value()


@primitive(wide, types.int64)
def splat_wide(build: Builder, value: Any) -> Any:
    return build.spread(value, WIDE_VECTOR)


@primitive(wide, wide)
def popcounts(build: Builder, value: Any) -> Any:
    return build.call(f"llvm.ctpop.v{WIDE_LANES}i64", value)


@primitive(types.int64, wide)
def sum_of_lanes(build: Builder, value: Any) -> Any:
    return build.call(f"llvm.vector.reduce.add.v{WIDE_LANES}i64", value, returns=LONG)


@primitive(types.int64, wide)
def union_of_lanes(build: Builder, value: Any) -> Any:
    return build.call(f"llvm.vector.reduce.or.v{WIDE_LANES}i64", value, returns=LONG)


@primitive(types.intp, ANY_ARRAY, types.intp, wide, wide)
def append_where_zero(build: Builder, array: Any, at: Any, value: Any, test: Any) -> Any:
    """Write from `at` the lanes of `value` whose `test` is zero, and return their end. It spoils a vector's room."""
    packed, kept = _zeros_first(build, value, test)
    build.ir.store(packed, build.vector_at(array, at, WIDE_VECTOR), align=1)
    return build.ir.add(at, kept)


@primitive(PLACES, ANY_ARRAY, PLACES, wide, wide)
def divide_where_zero(build: Builder, array: Any, places: Any, value: Any, test: Any) -> Any:
    """Append at the first place as above, put the other lanes just below the second, and return both, moved on."""
    packed, kept = _zeros_first(build, value, test)
    up, down = cgutils.unpack_tuple(build.ir, places)
    starts = up, build.ir.sub(down, LONG(WIDE_LANES))
    for start in starts:
        build.ir.store(packed, build.vector_at(array, start, WIDE_VECTOR), align=1)
    return cgutils.pack_array(build.ir, [build.ir.add(start, kept) for start in starts])


def _zeros_first(build: Builder, value: Any, test: Any) -> tuple[Any, Any]:
    """The lanes of `value` with those whose `test` is zero in front, and how many of them there are."""
    keep = build.mask_of(build.ir.icmp_unsigned("==", test, WIDE_VECTOR(None)))
    orders = ir.ArrayType(VECTOR, len(PAIR_PACKINGS))([VECTOR(order) for order in PAIR_PACKINGS.tolist()])
    table = build.context.insert_unique_const(build.ir.module, "pair_packings", orders)
    order = build.ir.load(build.ir.gep(table, [LONG(0), keep]))
    packed = _shuffled(build, build.ir.bitcast(value, VECTOR), order)
    return build.ir.bitcast(packed, WIDE_VECTOR), build.ir.ctpop(keep)


def _define_operator(python_operator: Callable[[Any, Any], Any], instruction: str) -> None:
    def choose(first: Any, second: Any) -> Emitter | None:
        if not (isinstance(first, LanesType) and first == second):
            return None
        apply = primitive(first, first, first)(lambda build, *operands: getattr(build.ir, instruction)(*operands))
        return lambda first, second: apply(first, second)

    overload(python_operator, strict=False)(choose)


_define_operator(operator.and_, "and_")
_define_operator(operator.or_, "or_")
_define_operator(operator.xor, "xor")
_define_operator(operator.add, "add")
_define_operator(operator.sub, "sub")
_define_operator(operator.lshift, "shl")
_define_operator(operator.rshift, "lshr")
