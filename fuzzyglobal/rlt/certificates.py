"""Turn an LP's multipliers into bounds that hold whatever errors the LP solver made."""

import math

import numpy as np

from fuzzyglobal.arrays import Bools, Floats, Ints
from fuzzyglobal.jit import kernel, subroutine
from fuzzyglobal.rlt.frame import Frame
from fuzzyglobal.rlt.pool import Columns, Pool
from fuzzyglobal.rlt.propagation import narrow
from fuzzyglobal.rlt.terms import rounding

_FAR = 1e6  # a column bound past this would turn rounding noise in a reduced cost into a large loss
_NOISE = 1e-11


@kernel
def certify(
    pool: Pool, frame: Frame, rows: Ints, duals: Floats, cost: Floats, reduced: Floats
) -> float:
    """Return a lower bound on cost · t, and fill in the reduced costs (Neumaier and Shcherbina).

    For any duals y, at least 0 on the inequalities g(t) >= 0, cost · t >= cost · t - y · g(t), and
    the right side is least at a corner of the columns' box. With no cost, a bound above 0 proves
    that no point is feasible. Duals of the wrong sign are set to 0.
    """
    mass = np.empty(len(cost))
    for column in range(len(cost)):
        reduced[column], mass[column] = cost[column], abs(cost[column])
    bound = magnitude = 0.0
    for place, row in enumerate(rows):
        if not math.isfinite(duals[place]) or (duals[place] < 0 and not pool.equality[row]):
            duals[place] = 0.0
        if duals[place] == 0:
            continue
        bound -= abs(duals[place]) * frame.slop[row]
        for entry in range(pool.start[row], pool.start[row + 1]):
            column, part = pool.column[entry], duals[place] * frame.values[entry]
            if column < 0:
                bound, magnitude = bound - part, magnitude + abs(part)
            else:
                reduced[column] -= part
                mass[column] += abs(part)
    for column in range(len(cost)):
        end = frame.low[column] if reduced[column] > 0 else frame.high[column]
        if abs(end) > _FAR and abs(reduced[column]) <= _NOISE * mass[column]:
            reduced[column] = end = 0.0
        bound += reduced[column] * end
        magnitude += mass[column] * max(abs(end), min(frame.high[column] - frame.low[column], 1.0))
    bound -= rounding(magnitude, len(rows) + len(cost))
    return bound if bound < math.inf else -math.inf


@subroutine
def lagrangian(pool: Pool, frame: Frame, rows: Ints, duals: Floats) -> Floats:
    """Return the cost less the priced rows, but for those that hold all over the box.

    Row 0 of the result has the coefficients, and row 1 the summed sizes of their parts.
    """
    result = np.empty((2, len(frame.cost)))
    for column, cost in enumerate(frame.cost):
        result[0, column], result[1, column] = cost, abs(cost)
    for place, row in enumerate(rows):
        if duals[place] == 0 or row >= pool.first_bound_factor:
            continue
        is_tangent = pool.first_tangent <= row < pool.first_product
        if is_tangent and pool.column[pool.start[row] + 2] >= len(frame.origin):  # of a square
            continue
        for entry in range(pool.start[row] + 1, pool.start[row + 1]):
            result[0, pool.column[entry]] -= duals[place] * frame.values[entry]
            result[1, pool.column[entry]] += abs(duals[place] * frame.values[entry])
    return result


@subroutine
def _slopes(columns: Columns, frame: Frame, prices: Floats) -> Floats:
    """Return how fast the Lagrangian rises at least, from each variable's lower and upper end."""
    slopes = np.empty((2, len(frame.origin)))
    for j in range(len(frame.origin)):
        noise = _NOISE * prices[1, j]
        slopes[0, j], slopes[1, j] = prices[0, j] - noise, -prices[0, j] - noise
    for column in range(len(frame.origin), len(frame.cost)):
        price = prices[0, column] * frame.high[column]
        for entry in range(columns.start[column], columns.start[column + 1]):
            slopes[0, columns.variable[entry]] += min(price, 0.0)
            slopes[1, columns.variable[entry]] -= max(price, 0.0) * columns.power[entry]
    return slopes


@kernel
def tighten(
    columns: Columns,
    frame: Frame,
    integer: Bools,
    reduced: Floats,
    prices: Floats,
    room: float,
    box: Floats,
) -> float:
    """Shrink the box around the points whose cost is within ``room`` of the certified bound.

    The Lagrangian is at least that bound all over the box, so where it rises from one end of a
    variable's range at a rate of at least r, such points lie within room / r of that end. A
    reduced cost is such a rate too. Return the largest share lost, as ``narrow`` does.
    """
    slopes, lost = _slopes(columns, frame, prices), 0.0
    for j in range(len(frame.origin)):
        noise = _NOISE * prices[1, j]
        up, down = max(slopes[0, j], reduced[j] - noise), max(slopes[1, j], -reduced[j] - noise)
        high = frame.low[j] + room / up if up > 0 else math.inf
        low = frame.high[j] - room / down if down > 0 else -math.inf
        pad = rounding(abs(frame.origin[j]) + frame.scale[j], 2)
        low, high = frame.origin[j] + frame.scale[j] * low, frame.origin[j] + frame.scale[j] * high
        lost = max(lost, narrow(box, j, integer[j], low - pad, high + pad))
    return lost


def is_descent_ray(pool: Pool, frame: Frame, ray: Floats) -> bool:
    """Tell whether the cost falls along a direction that keeps every bound and program row."""
    ray = np.where(np.isinf(np.where(ray > 0, frame.high, frame.low)), ray, 0.0)
    starts, end = pool.start[: pool.first_secant], pool.start[pool.first_secant]
    parts = frame.values[:end] * np.append(ray, 0.0)[pool.column[:end]]
    change, noise = np.add.reduceat(parts, starts), _NOISE * np.add.reduceat(abs(parts), starts)
    missed = np.where(pool.equality[: pool.first_secant], abs(change), -change)
    return bool(change[0] > noise[0] and (missed <= noise).all())
