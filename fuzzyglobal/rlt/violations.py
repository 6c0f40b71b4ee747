"""Measure how far an LP point is from a point of the program, and which variables are to blame."""

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.jit import inline, kernel
from fuzzyglobal.rlt.envelopes import excess
from fuzzyglobal.rlt.frame import Frame
from fuzzyglobal.rlt.pool import Columns, Pool
from fuzzyglobal.rlt.terms import Factors

_UNPRICED = 1e-3  # the price of a row that the program's point breaks, whatever its dual
_EXACT = 1e-9


@inline
def _true_columns(factors: Factors, columns: Columns, frame: Frame, point: Floats) -> Floats:
    """Return what the columns would be if each equalled its monomial or its factor."""
    true = point.copy()
    for column in range(len(frame.origin), len(frame.cost)):
        true[column] = 1.0
        for entry in range(columns.start[column], columns.start[column + 1]):
            true[column] *= point[columns.variable[entry]] ** columns.power[entry]
    return true


@inline
def _add_broken_rows(pool: Pool, frame: Frame, true: Floats, weights: Floats) -> None:
    for row in range(1, pool.first_secant):
        value = 0.0
        for entry in range(pool.start[row], pool.start[row + 1]):
            value += frame.values[entry] * true[pool.column[entry]]
        if (abs(value) if pool.equality[row] else -value) > frame.slop[row] + _EXACT:
            for entry in range(pool.start[row] + 1, pool.start[row + 1]):
                weights[pool.column[entry]] += _UNPRICED * abs(frame.values[entry])


@kernel
def blame(
    factors: Factors,
    pool: Pool,
    columns: Columns,
    frame: Frame,
    point: Floats,
    prices: Floats,
    mix: float,
) -> tuple[Floats, float]:
    """Return each variable's share of the priced violations that only branching can remove.

    The second result is the priced violation that tangents can remove.
    """
    variables, curable = len(frame.origin), 0.0
    scores, weights = np.zeros(variables), np.empty(len(frame.cost))
    for column in range(len(weights)):
        weights[column] = mix * abs(prices[0, column]) + (1 - mix) * prices[1, column]
    _add_broken_rows(pool, frame, _true_columns(factors, columns, frame, point), weights)
    for column in range(variables, len(weights)):
        first, last = columns.start[column], columns.start[column + 1]
        for entry in range(first, last):
            j = columns.variable[entry]
            missed = point[column] - point[j] * point[columns.lowered[entry]]
            if last - first == 1 and columns.power[entry] == 2 and missed < 0:
                curable -= weights[column] * missed
            else:
                scores[j] += weights[column] * abs(missed)
    for k in range(len(factors.kind)):
        missed = excess(factors, columns, frame, k, point)
        weight = prices[1, factors.result[k]] + _UNPRICED
        if missed < 0:
            curable -= weight * missed
        else:
            scores[factors.argument[k]] += weight * missed
    return scores, curable
