"""Eight 32-bit lanes as a Numba type. Every vector primitive lives here, so the solvers hold no LLVM."""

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
WORD = ir.IntType(32)
VECTOR = ir.VectorType(WORD, LANES)

Lanes = Any
"""Exists only inside kernels, where `& | ^ + - << >>` work lane by lane."""

Emitter = Callable[..., Any]
Scalar = TypeVar("Scalar", bound=np.generic)

PACKINGS = np.array(
    [sorted(range(LANES), key=lambda lane: not mask >> lane & 1) for mask in range(1 << LANES)], np.uint32
).ravel()
"""At `mask * LANES`, the order that moves the lanes of `mask` to the front."""


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("lanes")


class LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, VECTOR)


register_model(LanesType)(LanesModel)
lanes = LanesType()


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

    def call(self, name: str, *arguments: Any) -> Any:
        signature = ir.FunctionType(arguments[0].type, [argument.type for argument in arguments])
        return self.ir.call(cgutils.get_or_insert_function(self.ir.module, signature, name), arguments)

    def vector_at(self, array: Any, index: Any) -> Any:
        data = self.context.make_array(self.signature.args[0])(self.context, self.ir, array).data
        return self.ir.bitcast(self.ir.gep(data, [index]), VECTOR.as_pointer())


ANY_ARRAY = object()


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
    first = build.ir.insert_element(VECTOR(None), value, WORD(0))
    return build.ir.shuffle_vector(first, first, VECTOR([0] * LANES))


@primitive(lanes, lanes, lanes)
def shuffle(build: Builder, value: Any, order: Any) -> Any:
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
    flags = build.ir.icmp_unsigned("!=", value, VECTOR(None))
    return build.ir.zext(build.ir.bitcast(flags, ir.IntType(LANES)), ir.IntType(64))


@primitive(types.intp, types.intp)
def popcount(build: Builder, value: Any) -> Any:
    return build.ir.ctpop(value)


@primitive(types.intp, types.intp)
def lowest_bit_index(build: Builder, value: Any) -> Any:
    return build.ir.cttz(value, ir.IntType(1)(0))


def _define_operator(python_operator: Callable[[Any, Any], Any], instruction: str) -> None:
    apply = primitive(lanes, lanes, lanes)(lambda build, first, second: getattr(build.ir, instruction)(first, second))

    def choose(first: Any, second: Any) -> Emitter | None:
        return (lambda first, second: apply(first, second)) if first == second == lanes else None

    overload(python_operator, strict=False)(choose)


_define_operator(operator.and_, "and_")
_define_operator(operator.or_, "or_")
_define_operator(operator.xor, "xor")
_define_operator(operator.add, "add")
_define_operator(operator.sub, "sub")
_define_operator(operator.lshift, "shl")
_define_operator(operator.rshift, "lshr")
