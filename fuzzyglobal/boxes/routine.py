"""Compile the box method's functions, which allocate nothing."""

from typing import Any, cast

import numba

from fuzzyglobal.jit import Function, kernel


def entry(function: Function) -> Function:
    """Compile a kernel without reference counts."""
    dispatcher: Any = kernel(function)
    dispatcher.targetoptions["_nrt"] = False
    return cast(Function, dispatcher)


def routine(function: Function) -> Function:
    """Compile a subroutine without reference counts, which would cost more than its arithmetic."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "no_rewrites": True}
    return cast(Function, numba.njit(_nrt=False, error_model="numpy", **options)(function))


def outline(function: Function) -> Function:
    """Paste a function that mostly calls others into its one caller before compiling.

    Numba optimises each function together with all that it calls, so depth costs compile time.
    """
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))
