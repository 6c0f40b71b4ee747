"""Write the pool's rows in the coordinates of one box: x = origin + scale * t."""

import math
from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.jit import inline, kernel, subroutine
from fuzzyglobal.rlt.pool import Columns, Layout, Pool, Recipe
from fuzzyglobal.rlt.terms import EPSILON, Terms, allowance, raised, rounding

_WIDE = 1e3  # a linear variable with a wider range is scaled by its rows instead
_LARGEST_ENTRY = 1e3  # only a column held at 0 can have a larger one, and there it is arbitrary


class Frame(NamedTuple):
    """A node's LP. Each row holds at every feasible point once its ``slop`` is added."""

    origin: Floats
    scale: Floats
    low: Floats  # by column
    high: Floats
    values: Floats  # by entry of the pool
    slop: Floats  # by row of the pool
    cost: Floats  # by column


def new_frame(layout: Layout) -> Frame:
    variables, columns = len(layout.columns.nonlinear), len(layout.columns.start) - 1
    origin, scale = np.zeros((2, variables))
    low, high, cost = np.zeros((3, columns))
    slop = np.full(len(layout.pool.equality), 64 * EPSILON)
    return Frame(origin, scale, low, high, layout.values.copy(), slop, cost)


@subroutine
def _place(columns: Columns, frame: Frame, box: Floats) -> bool:
    """Map each range to [0, 1], or to [0, 0] if it is one value. Tell whether any is left wide."""
    wide = False
    for j in range(box.shape[1]):
        lower, upper = box[0, j], box[1, j]
        origin, scale = lower, upper - lower
        if scale == 0:
            scale = 1.0
        elif scale > _WIDE and not columns.nonlinear[j]:
            origin, scale, wide = min(max(lower, 0.0), upper), 1.0, True
        frame.origin[j], frame.scale[j] = origin, scale
        frame.low[j], frame.high[j] = (lower - origin) / scale, (upper - origin) / scale
    for column in range(box.shape[1], len(frame.high)):
        frame.high[column] = 1.0
        for entry in range(columns.start[column], columns.start[column + 1]):
            frame.high[column] *= frame.high[columns.variable[entry]]
    return wide


@subroutine
def _expand(columns: Columns, recipe: Recipe, frame: Frame) -> Floats:
    """Expand each monomial Π (origin + scale * t)^power by the binomial theorem."""
    weights, first = np.empty(recipe.weights), 0
    for column in recipe.expanded:
        weights[first], size = 1.0, 1
        for entry in range(columns.start[max(column, 0)], columns.start[column + 1]):
            j, power, binomial = columns.variable[entry], columns.power[entry], 1.0
            for k in range(power, -1, -1):
                factor = binomial * raised(frame.origin[j], power - k) * raised(frame.scale[j], k)
                for place in range(first, first + size):
                    weights[place + k * size] = weights[place] * factor
                binomial = binomial * k / (power - k + 1)
            size *= power + 1
        first += size
    return weights


@inline
def _is_wide(frame: Frame, column: int) -> bool:
    return frame.high[column] - frame.low[column] > _WIDE


@subroutine
def _scale_wide_variables(pool: Pool, frame: Frame) -> None:
    """Scale each so that its entries are like the others in its rows, by geometric mean."""
    logarithms, counts = np.zeros(len(frame.scale)), np.zeros(len(frame.scale))
    for row in range(1, pool.first_secant):
        others = 0.0
        for entry in range(pool.start[row] + 1, pool.start[row + 1]):
            if not _is_wide(frame, pool.column[entry]):
                others = max(others, abs(frame.values[entry]) * frame.high[pool.column[entry]])
        others = max(others, 1e-3 * abs(frame.values[pool.start[row]]))
        for entry in range(pool.start[row] + 1, pool.start[row + 1]):
            if others > 0 and _is_wide(frame, pool.column[entry]):
                logarithms[pool.column[entry]] += math.log(others / abs(frame.values[entry]))
                counts[pool.column[entry]] += 1
    for j in range(len(counts)):
        if counts[j]:
            natural = math.exp(logarithms[j] / counts[j])
            frame.scale[j] = min(max(natural, 1.0), frame.high[j] - frame.low[j])
    for entry in range(pool.start[pool.first_secant]):
        if 0 <= pool.column[entry] < len(counts) and counts[pool.column[entry]]:
            frame.values[entry] *= frame.scale[pool.column[entry]]
    for j in range(len(counts)):
        if counts[j]:
            frame.low[j], frame.high[j] = (
                frame.low[j] / frame.scale[j],
                frame.high[j] / frame.scale[j],
            )


@inline
def _magnitude(terms: Terms, row: int, frame: Frame) -> float:
    """Bound the summed sizes of what the expansion of a row adds up."""
    total = 0.0
    for term in range(terms.row_start[row], terms.row_start[row + 1]):
        size = abs(terms.coefficient[term])
        for entry in range(terms.term_start[term], terms.term_start[term + 1]):
            j = terms.variable[entry]
            reach = frame.scale[j] if frame.high[j] > frame.low[j] else 0.0
            size *= raised(abs(frame.origin[j]) + reach, terms.power[entry])
        total += size
    return total


@inline
def normalise(pool: Pool, frame: Frame, row: int, slop: float) -> float:
    """Divide a row by its largest entry, or by its slop if that is larger. Return the divisor."""
    first, last, unit = pool.start[row], pool.start[row + 1], slop
    for entry in range(first + 1, last):
        if frame.high[pool.column[entry]] > frame.low[pool.column[entry]]:
            unit = max(unit, abs(frame.values[entry]))
    unit = max(unit, 1e-12 * abs(frame.values[first]), 1e-290)
    frame.values[first] /= unit
    for entry in range(first + 1, last):
        frame.values[entry] = min(max(frame.values[entry] / unit, -_LARGEST_ENTRY), _LARGEST_ENTRY)
    frame.slop[row] = slop / unit
    return unit


@kernel
def write_rows(
    terms: Terms, pool: Pool, columns: Columns, recipe: Recipe, frame: Frame, box: Floats
) -> tuple[float, float]:
    """Fill the frame, but for its secants and tangents. Return (offset, unit).

    The objective is ``offset + unit * (cost · columns)``, to within ``unit * slop[0]``.
    """
    wide = _place(columns, frame, box)
    weights, values = _expand(columns, recipe, frame), frame.values
    for entry in range(pool.start[pool.first_bound_factor]):
        values[entry] = 0.0
    for step in range(recipe.direct):
        values[recipe.target[step]] += recipe.multiplier[step] * weights[recipe.source[step]]
    if wide:
        _scale_wide_variables(pool, frame)
    offset, unit, values[0] = -values[0], 1.0, 0.0
    for row in range(pool.first_secant - 1, -1, -1):
        magnitude = _magnitude(terms, row, frame)
        count = terms.row_start[row + 1] - terms.row_start[row]
        slop = allowance(magnitude, count) if row else rounding(magnitude, count)
        unit = normalise(pool, frame, row, slop)
    for entry in range(1, pool.start[1]):
        frame.cost[pool.column[entry]] = -values[entry]
    for step in range(recipe.direct, len(recipe.target)):
        values[recipe.target[step]] += recipe.multiplier[step] * values[recipe.source[step]]
    for k, row in enumerate(recipe.product_origin):
        frame.slop[pool.first_product + k] = 2 * frame.slop[row]
    return offset, unit
