"""Measure how far an LP point is from a point of the program, and which variables are to blame."""

from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Bools, Floats, Ints
from fuzzyglobal.jit import kernel, subroutine
from fuzzyglobal.rlt.branching import is_fractional
from fuzzyglobal.rlt.certificates import lagrangian
from fuzzyglobal.rlt.envelopes import excess
from fuzzyglobal.rlt.frame import Frame
from fuzzyglobal.rlt.lp import NodeLp
from fuzzyglobal.rlt.pool import Columns, Pool
from fuzzyglobal.rlt.rows import activity
from fuzzyglobal.rlt.terms import Factors, raised

_UNPRICED = 1e-3  # the price of a row that the program's point breaks, whatever its dual
_EXACT = 1e-10


@subroutine
def _weights(pool: Pool, columns: Columns, frame: Frame, point: Floats, prices: Floats) -> Floats:
    """Return what an error in each column costs."""
    true, weights = point.copy(), np.empty(len(frame.cost))
    for column in range(len(weights)):
        weights[column] = (abs(prices[0, column]) + prices[1, column]) / 2
        true[column] = 1.0
        for entry in range(columns.start[column], columns.start[column + 1]):
            true[column] *= raised(point[columns.variable[entry]], columns.power[entry])
    for row in range(1, pool.first_secant):
        value = activity(pool, frame, row, true)
        if (abs(value) if pool.equality[row] else -value) > frame.slop[row] + _EXACT:
            for entry in range(pool.start[row] + 1, pool.start[row + 1]):
                weights[pool.column[entry]] += _UNPRICED * abs(frame.values[entry])
    return weights


@subroutine
def _blame(
    factors: Factors, columns: Columns, frame: Frame, point: Floats, weights: Floats, scores: Floats
) -> float:
    """Share out the violations that only branching can remove. Return those that tangents can."""
    curable = 0.0
    for column in range(len(scores), len(weights)):
        first, last = columns.start[column], columns.start[column + 1]
        for entry in range(first, last):
            j = columns.variable[entry]
            missed = point[column] - point[j] * point[columns.lowered[entry]]
            if last - first == 1 and columns.power[entry] == 2 and missed < 0:
                curable -= weights[column] * missed
            elif abs(missed) > _EXACT:
                scores[j] += weights[column] * abs(missed)
    for k in range(len(factors.kind)):
        missed = excess(factors, columns, frame, k, point)
        weight = weights[factors.result[k]] + _UNPRICED
        if missed < 0:
            curable -= weight * missed
        elif missed > _EXACT:
            scores[factors.argument[k]] += weight * missed
    return curable


@kernel
def _examine(
    factors: Factors,
    integer: Bools,
    pool: Pool,
    columns: Columns,
    frame: Frame,
    rows: Ints,
    duals: Floats,
    point: Floats,
) -> tuple[Floats, bool, Floats, Floats, float, float]:
    """Return the fields of a ``Diagnosis``."""
    prices, x, scores = (
        lagrangian(pool, frame, rows, duals),
        np.empty(len(integer)),
        np.zeros(len(integer)),
    )
    weights = _weights(pool, columns, frame, point, prices)
    curable = _blame(factors, columns, frame, point, weights, scores)
    integral, lasting = True, 0.0
    for j in range(len(x)):
        x[j] = frame.origin[j] + frame.scale[j] * point[j]
        integral = integral and not (integer[j] and is_fractional(x[j]))
        lasting += scores[j]
    return x, integral, prices, scores, curable, lasting


class Diagnosis(NamedTuple):
    """What an LP's optimum says. Violations are priced by the duals, in units of the LP's cost."""

    x: Floats  # in the program's variables
    integral: bool
    prices: Floats  # as from ``lagrangian``
    scores: Floats  # each variable's share of ``lasting``
    curable: float  # the violation that tangents can remove
    lasting: float  # the violation that they cannot


def diagnose(lp: NodeLp) -> Diagnosis:
    parts = lp.factors, lp.terms.integer, lp.pool, lp.layout.columns, lp.frame
    return Diagnosis(*_examine(*parts, lp.rows, lp.duals, lp.point))
