"""Writes the LLVM instructions of a primitive."""

from functools import cache
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import config
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numpy.typing import NDArray

BYTE, WORD, LONG = ir.IntType(8), ir.IntType(32), ir.IntType(64)

Value = Any
"""An LLVM value, of a number or a vector."""


@cache
def cpu_features() -> frozenset[str]:
    """Return the features that Numba compiles for. An instruction that is not among them aborts the process."""
    listed = config.CPU_FEATURES
    if listed is None:
        listed = get_host_cpu_features()
        if binding.get_process_triple().startswith(("aarch64", "arm64")):
            listed += ",+neon"  # every such CPU has it, but LLVM lists it only where the system does
    return frozenset(feature[1:] for feature in listed.split(",") if feature.startswith("+"))


class Builder:
    """LLVM's own builder as `ir`, and the steps that many primitives share."""

    def __init__(self, context: Any, builder: Any, signature: Any) -> None:
        self.context = context
        self.ir = builder
        self.signature = signature

    def call(self, name: str, *arguments: Value, returns: Any = None) -> Value:
        """Call an LLVM intrinsic. By default it returns the type of its first argument."""
        signature = ir.FunctionType(returns or arguments[0].type, [argument.type for argument in arguments])
        return self.ir.call(cgutils.get_or_insert_function(self.ir.module, signature, name), arguments)

    def load(self, array: Value, index: Value, value_type: Any) -> Value:
        return self.ir.load(self.address(array, index, value_type), align=1)

    def store(self, array: Value, index: Value, value: Value) -> None:
        self.ir.store(value, self.address(array, index, value.type), align=1)

    def address(self, array: Value, index: Value, value_type: Any) -> Value:
        """Point to element `index` of `array`, flattened. It must be the primitive's first argument, and contiguous."""
        data = self.context.make_array(self.signature.args[0])(self.context, self.ir, array).data
        return self.ir.bitcast(self.ir.gep(data, [index]), value_type.as_pointer())

    def splat(self, value: Value, vector_type: Any) -> Value:
        first = self.ir.insert_element(vector_type(None), value, WORD(0))
        return self.ir.shuffle_vector(first, first, ir.VectorType(WORD, vector_type.count)(None))

    def mask_of(self, flags: Value) -> Value:
        """Turn a vector of truth values into a number, with a bit for each lane."""
        return self.ir.zext(self.ir.bitcast(flags, ir.IntType(flags.type.count)), LONG)

    def flags_of(self, mask: Value, count: int) -> Value:
        """Undo `mask_of`, for a vector of `count` lanes."""
        return self.ir.bitcast(self.ir.trunc(mask, ir.IntType(count)), ir.VectorType(ir.IntType(1), count))

    def table_row(self, name: str, table: NDArray[np.unsignedinteger[Any]], row: Value) -> Value:
        """Load one row of a constant table as a vector. Tables of the same `name` must be equal."""
        row_type = ir.VectorType(ir.IntType(8 * table.itemsize), table.shape[1])
        contents = cgutils.make_bytearray(table.tobytes())
        constant = self.context.insert_unique_const(self.ir.module, name, contents)
        constant.align = 64
        rows = self.ir.bitcast(constant, row_type.as_pointer())
        return self.ir.load(self.ir.gep(rows, [row]), align=table[0].nbytes)


def type_suffix(vector: Value) -> str:
    """Spell a vector's type as the name of an LLVM intrinsic does, such as v8i32."""
    return f"v{vector.type.count}i{vector.type.element.width}"
