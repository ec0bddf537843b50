"""The decorators that make a function a Numba kernel."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from services.kernels.cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

COMMON = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile for this CPU, without the GIL, and keep the code on disk."""
    # Left unsaid, forceinline would be inherited from an inlined caller, and the kernel compiled into each call.
    compiled = numba.njit(function, nogil=True, forceinline=False, **COMMON)
    compiled._cache = KernelCache(function)  # where `cache=True` would put Numba's own
    return cast(Function, compiled)


def borrowing_kernel(function: Function) -> Function:
    """Compile a kernel that makes no array, nor do its helpers. Counting no references is several times faster."""
    compiled = kernel(function)
    cast(Any, compiled).targetoptions["_nrt"] = False
    return compiled


def inlined(function: Function) -> Function:
    """Compile a helper for kernels only. LLVM inlines it, which is much quicker than Numba's own inlining."""
    return cast(Function, numba.njit(function, forceinline=True, no_cpython_wrapper=True, **COMMON))
