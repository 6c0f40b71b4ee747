"""Secants and tangents of the factors, and tangents of the squares.

``touch`` holds, for each row of the pool's tangents, its point of contact in x, or NaN if the row
is free. A tangent holds on any box, so a node inherits its parent's.
"""

import math

import numpy as np

from fuzzyglobal.arrays import Bools, Floats, Ints
from fuzzyglobal.jit import inline, kernel
from fuzzyglobal.rlt.curves import curvature, height, slope
from fuzzyglobal.rlt.frame import Frame, normalise
from fuzzyglobal.rlt.pool import Columns, Pool
from fuzzyglobal.rlt.terms import Factors, rounding

_VIOLATED = 1e-8


@inline
def _write_line(
    pool: Pool, frame: Frame, row: int, side: float, x: float, y: float, rise: float
) -> None:
    """Write side * (result - y - rise * (argument - x)) >= 0."""
    first = pool.start[row]
    argument, result = pool.column[first + 1], pool.column[first + 2]
    frame.values[first] = side * (frame.origin[result] - y - rise * (frame.origin[argument] - x))
    frame.values[first + 1] = -side * rise * frame.scale[argument]
    frame.values[first + 2] = side * frame.scale[result]
    reach = abs(x) + abs(frame.origin[argument]) + frame.scale[argument] * frame.high[argument]
    magnitude = abs(frame.origin[result]) + abs(y) + abs(rise) * reach
    normalise(pool, frame, row, rounding(magnitude + frame.scale[result] * frame.high[result], 3))


@inline
def _square_roots(frame: Frame, j: int, x: float, integer: bool) -> tuple[float, float]:
    """Return a and b with (t - a)(t - b) >= 0: x twice, or the whole numbers around it."""
    x = np.floor(x) if integer else x
    return (x - frame.origin[j]) / frame.scale[j], (x + integer - frame.origin[j]) / frame.scale[j]


@inline
def _write_tangent(
    factors: Factors, integer: Bools, pool: Pool, frame: Frame, row: int, curve: int, x: float
) -> None:
    if curve < len(factors.kind):
        kind, exponent = factors.kind[curve], factors.exponent[curve]
        y, rise = height(kind, exponent, x), slope(kind, exponent, x)
        _write_line(pool, frame, row, curvature(kind, exponent), x, y, rise)
    else:
        first = pool.start[row]
        j = pool.column[first + 1]
        a, b = _square_roots(frame, j, x, integer[j])
        frame.values[first], frame.values[first + 1], frame.values[first + 2] = a * b, -a - b, 1.0
        normalise(pool, frame, row, rounding((1 + abs(a)) * (1 + abs(b)), 3))


@kernel
def write_envelopes(
    factors: Factors, integer: Bools, pool: Pool, frame: Frame, box: Floats, touch: Floats
) -> None:
    """Write the secants, which lie above a convex factor on its range, and the tangents in use."""
    for k in range(len(factors.kind)):
        kind, exponent = factors.kind[k], factors.exponent[k]
        lower, upper = box[0, factors.argument[k]], box[1, factors.argument[k]]
        first, last = height(kind, exponent, lower), height(kind, exponent, upper)
        rise = (last - first) / (upper - lower) if upper > lower else 0.0
        side = -curvature(kind, exponent)
        if not math.isfinite(rise):
            side = first = rise = 0.0
        _write_line(pool, frame, pool.first_secant + k, side, lower, first, rise)
    for slot in range(touch.shape[0]):
        for curve in range(touch.shape[1]):
            if not math.isnan(touch[slot, curve]):
                row = pool.first_tangent + slot * touch.shape[1] + curve
                _write_tangent(factors, integer, pool, frame, row, curve, touch[slot, curve])


@inline
def excess(factors: Factors, columns: Columns, frame: Frame, curve: int, point: Floats) -> float:
    """Return by how much a point is on the far side of a curve from its tangents, in t."""
    argument, result = columns.curve_argument[curve], columns.curve_result[curve]
    if curve >= len(factors.kind):
        return point[result] - point[argument] ** 2
    kind, exponent = factors.kind[curve], factors.exponent[curve]
    y = height(kind, exponent, frame.origin[argument] + frame.scale[argument] * point[argument])
    return curvature(kind, exponent) * (
        point[result] - (y - frame.origin[result]) / frame.scale[result]
    )


@kernel
def new_tangents(
    factors: Factors, integer: Bools, pool: Pool, frame: Frame, touch: Floats, point: Floats
) -> Ints:
    """Write the tangents that cut off the point, where a row is free. Return their rows."""
    slots, curves = touch.shape
    rows, count = np.empty(curves, np.int64), 0
    for curve in range(curves):
        slot = 0
        while slot < slots and not math.isnan(touch[slot, curve]):
            slot += 1
        if slot == slots:
            continue
        row = pool.first_tangent + slot * curves + curve
        first = pool.start[row]
        j, result = pool.column[first + 1], pool.column[first + 2]
        x = frame.origin[j] + frame.scale[j] * point[j]
        if curve < len(factors.kind) and x == 0:  # where a root is vertical
            x = 1e-4 * frame.scale[j]
        _write_tangent(factors, integer, pool, frame, row, curve, x)
        value = frame.values[first] + frame.values[first + 1] * point[j]
        if value + frame.values[first + 2] * point[result] + frame.slop[row] < -_VIOLATED:
            touch[slot, curve], rows[count] = x, row
            count += 1
    return rows[:count]
