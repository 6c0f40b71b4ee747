"""Compile the box method's inner functions, which allocate nothing."""

from typing import cast

import numba

from fuzzyglobal.jit import Function


def routine(function: Function) -> Function:
    """Compile a subroutine without reference counts, which would cost more than its arithmetic."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "no_rewrites": True}
    return cast(Function, numba.njit(_nrt=False, error_model="numpy", **options)(function))
