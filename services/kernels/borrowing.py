"""Kernels that only borrow their arrays."""

from typing import Any, cast

from services.kernels.compiled import Function, kernel


def borrowing_kernel(function: Function) -> Function:
    """Compile a kernel that makes no array, nor do its helpers. Counting no references is several times faster."""
    compiled = kernel(function)
    cast(Any, compiled).targetoptions["_nrt"] = False
    return compiled
