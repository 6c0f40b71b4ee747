"""The residuals, and the sum of their squares that every model minimises."""

import math
from collections.abc import Sequence
from typing import Any

import pyomo.environ as pyo

from fuzzyglobal.formulations.algebra import Quantity
from fuzzyglobal.formulations.builder import Builder, Known
from fuzzyglobal.problem.problem import Problem

_ROOM = 1e-9  # keeps rounding from cutting off a residual at the end of its range


def allowance(problem: Problem, cap: float) -> float:
    """Return a bound on Σ weight · residual² for the systems whose error is at most ``cap``."""
    return max(cap - problem.offset, 0.0) * (1 + 1e-6) + 1e-13


def residual(builder: Builder, problem: Problem, row: int, cap: float, known: Known) -> Quantity:
    """Return a variable for a row's residual, whose range the cap may narrow."""
    radius = math.sqrt(allowance(problem, cap) / problem.weights[row])
    low, high = (min(max(end, -radius), radius) for end in (known.low, known.high))
    return builder.variable("residual", (row,), low - _ROOM, high + _ROOM, known.start)


def mean_squared_error(
    builder: Builder, problem: Problem, residuals: Sequence[Quantity], unit: float = 1.0
) -> Any:
    """Return the objective, as ``unit`` times the scaled error."""
    squares = (
        unit * weight * builder.expression(each) ** 2
        for weight, each in zip(problem.weights.tolist(), residuals, strict=True)
    )
    return pyo.Objective(expr=unit * problem.offset + pyo.quicksum(squares))
