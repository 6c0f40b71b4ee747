"""A quadratic over a box, and its minimum once the box's sides have prices.

In the box, (x - low)(x - high) ≤ 0. So with any prices μ ≥ 0, the free minimum of
q(x) + Σ μ (x - low)(x - high) is at most the minimum of q in the box, whether q is convex or not.
"""

import math
from typing import Any, NamedTuple, Self

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.boxes.routine import routine
from fuzzyglobal.jit import leaf

NEGLIGIBLE = 1e-13  # of its diagonal entry: a smaller pivot is rounding
ROUNDING = 2e-15
RIDGE_MARGIN = 1e3


class Quadratic(NamedTuple):
    """q(x) = [x 1] matrix [x 1]ᵀ, for low ≤ x ≤ high and rows [x 1]ᵀ ≥ 0.

    Attributes:
        rows: The limits, followed by room for two more for each variable.
        swept: After ``sweep``: minus the inverse curvature, bordered by minus the minimiser, with
            the minimum in the corner.
        column, slacks, multipliers: Scratch.
    """

    matrix: Floats
    low: Floats
    high: Floats
    rows: Floats
    prices: Floats
    swept: Floats
    column: Floats
    slacks: Floats
    multipliers: Floats

    @classmethod
    def empty(cls, size: int, limits: int) -> Self:
        square, rows = (size + 1, size + 1), limits + 2 * size
        shapes: tuple[Any, ...] = (
            square,
            size,
            size,
            (rows, size + 1),
            size,
            square,
            size + 1,
            rows,
            rows,
        )
        return cls(*map(np.zeros, shapes))


@routine
def clear(matrix: Floats) -> None:
    for row in range(matrix.shape[0]):
        for column in range(matrix.shape[1]):
            matrix[row, column] = 0.0


@routine
def copy(source: Floats, target: Floats) -> None:
    for row in range(source.shape[0]):
        for column in range(source.shape[1]):
            target[row, column] = source[row, column]


@routine
def add_square(matrix: Floats, vector: Floats, weight: float) -> None:
    """Add weight · vector vectorᵀ."""
    for row in range(len(vector)):
        scale = weight * vector[row]
        if scale != 0.0:
            for column in range(len(vector)):
                matrix[row, column] += scale * vector[column]


@leaf
def minimiser(q: Quadratic, variable: int) -> float:
    return -q.swept[variable, len(q.low)]


@leaf
def add_price(q: Quadratic, variable: int, price: float) -> None:
    """Add price · (x - low)(x - high) to ``swept``, for a variable that is not yet swept."""
    swept, last, low, high = q.swept, len(q.low), q.low[variable], q.high[variable]
    if price > 0.0:
        swept[variable, variable] += price
        swept[variable, last] -= 0.5 * price * (low + high)
        swept[last, variable] -= 0.5 * price * (low + high)
        swept[last, last] += price * low * high


@routine
def sweep(q: Quadratic) -> float:
    """Minimise ``swept`` plus the priced sides by Gauss-Jordan steps, and return the minimum.

    A price is raised where the curvature needs it. Without one, the minimum is minus infinity.
    """
    swept, column, last = q.swept, q.column, len(q.low)
    for variable in range(last):
        if q.low[variable] == q.high[variable]:
            _hold(q, variable)
            continue
        add_price(q, variable, q.prices[variable])
        pivot = _positive_pivot(q, variable)
        if not pivot > 0.0:
            return -math.inf
        for other in range(last + 1):
            column[other] = swept[variable, other]
        add_square(swept, column, -1.0 / pivot)
        for other in range(last + 1):
            swept[variable, other] = swept[other, variable] = column[other] / pivot
        swept[variable, variable] = -1.0 / pivot
    return swept[last, last]


@routine
def _hold(q: Quadratic, variable: int) -> None:
    swept, last, value = q.swept, len(q.low), q.low[variable]
    swept[last, last] += value * (2.0 * swept[variable, last] + value * swept[variable, variable])
    for other in range(last):
        swept[other, last] = swept[last, other] = (
            swept[other, last] + value * swept[variable, other]
        )
        swept[variable, other] = swept[other, variable] = 0.0
    swept[variable, last] = swept[last, variable] = -value


@leaf
def _ridge(q: Quadratic, variable: int) -> float:
    diagonal = abs(q.matrix[variable, variable])
    return NEGLIGIBLE * diagonal if diagonal > 0.0 else 1e-20


@leaf
def _positive_pivot(q: Quadratic, variable: int) -> float:
    """Return a variable's pivot, priced until it dominates its row if it was not positive.

    An unbounded variable has no price. It gets a ridge instead, which ``certify`` takes off.
    """
    swept, width = q.swept, q.high[variable] - q.low[variable]
    pivot, noise = swept[variable, variable], NEGLIGIBLE * abs(q.matrix[variable, variable])
    if width == math.inf:
        return pivot + _ridge(q, variable)
    if pivot > noise:
        return pivot
    price = 2.0 * (noise - pivot) + 1e-100
    for other in range(variable + 1, len(q.low)):
        price += abs(swept[variable, other]) * min((q.high[other] - q.low[other]) / width, 10.0)
    q.prices[variable] += price
    add_price(q, variable, price)
    return swept[variable, variable]


@routine
def certify(q: Quadratic) -> float:
    """Return the bound that the prices prove, computed afresh and lowered for rounding.

    A ridge δ lifts the minimum by at most 1 + δ / curvature times its value at the minimiser. That
    is taken off for every curvature that the matrix's digits can express.
    """
    last = len(q.low)
    copy(q.matrix, q.swept)
    value = sweep(q)
    size = math.sqrt(abs(q.matrix[last, last]))
    for variable in range(last):
        size += math.sqrt(abs(q.matrix[variable, variable])) * abs(minimiser(q, variable))
        if q.high[variable] - q.low[variable] == math.inf:
            value -= RIDGE_MARGIN * _ridge(q, variable) * minimiser(q, variable) ** 2
        elif q.prices[variable] > 0.0:
            size += math.sqrt(q.prices[variable]) * (abs(q.low[variable]) + abs(q.high[variable]))
    value -= ROUNDING * size * size
    return value if abs(value) < math.inf else -math.inf


@routine
def contract(q: Quadratic, variable: int, slack: float) -> tuple[float, float]:
    """Return the part of a variable's range where q can be within ``slack`` of the proved bound.

    With the others free, q ≥ bound + (x - x*)² / variance - μ (x - low)(x - high).
    """
    low, high, price = q.low[variable], q.high[variable], q.prices[variable]
    center, variance = minimiser(q, variable), -1.01 * q.swept[variable, variable]
    if not (low < high and variance > 0.0):
        return low, high
    if high - low == math.inf:
        is_pinned = variance * _ridge(q, variable) < 1e-4  # and not by the ridge
        radius = math.sqrt(slack * variance) if is_pinned else math.inf
        return max(low, center - radius), min(high, center + radius)
    return (
        low + _cut(low - center, high - low, variance, price, slack),
        high - _cut(center - high, high - low, variance, price, slack),
    )


@routine
def _cut(offset: float, width: float, variance: float, price: float, slack: float) -> float:
    """The least t ≥ 0 with (offset + t)² / variance + price · t (width - t) ≤ slack."""
    excess = offset * offset / variance - slack
    if not excess > 0.0:
        return 0.0
    slope = 2.0 * offset / variance + price * width
    discriminant = slope * slope - 4.0 * (1.0 / variance - price) * excess
    fall = math.sqrt(max(discriminant, 0.0)) - slope
    return min(1.999 * excess / fall, 2.0 * width) if fall > 0.0 else 2.0 * width
