"""Functions of one variable that are convex or concave wherever they are defined.

Such a function lies between its tangents and its secant, which is all that the relaxation uses.
"""

import math

import numpy as np

from fuzzyglobal.jit import inline, subroutine

EXP, LOG, POWER, ABS = range(4)  # POWER has a fractional exponent, so its argument is at least 0


@subroutine
def height(kind: int, exponent: float, x: float) -> float:
    if kind == EXP:
        return np.exp(x)
    if kind == LOG:
        return np.log(x)
    return x**exponent if kind == POWER else abs(x)


@subroutine
def slope(kind: int, exponent: float, x: float) -> float:
    if kind == EXP:
        return np.exp(x)
    if kind == LOG:
        return 1 / x
    return exponent * x ** (exponent - 1) if kind == POWER else math.copysign(1.0, x)


@inline
def curvature(kind: int, exponent: float) -> float:
    """Return 1 for a convex function and -1 for a concave one."""
    return -1.0 if kind == LOG or (kind == POWER and 0 < exponent < 1) else 1.0


@subroutine
def image(kind: int, exponent: float, low: float, high: float) -> tuple[float, float]:
    """Return the range over an interval of the domain."""
    first, last = height(kind, exponent, low), height(kind, exponent, high)
    return 0.0 if kind == ABS and low < 0 < high else min(first, last), max(first, last)


@subroutine
def preimage(kind: int, exponent: float, low: float, high: float) -> tuple[float, float]:
    """Return an interval that holds every argument with a value in [low, high]."""
    if kind == LOG:
        return np.exp(low), np.exp(high)
    low, high = max(low, 0.0) + 0.0, max(high, 0.0) + 0.0  # adding 0 turns -0 into 0
    if kind == EXP:
        return np.log(low), np.log(max(high, 1e-300))
    if kind == ABS:
        return -high, high
    first, last = low ** (1 / exponent), high ** (1 / exponent)
    return min(first, last), max(first, last)
