"""A program as flat arrays, and its values at a point."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Bools, Floats, Ints
from fuzzyglobal.jit import inline, kernel
from fuzzyglobal.rlt.curves import height, slope
from fuzzyglobal.rlt.polynomials import scaled
from fuzzyglobal.rlt.program import Program

EPSILON = 2.0**-52


class Terms(NamedTuple):
    """Rows of terms, and terms of powers. Row 0 is minus the objective; the others are >= 0."""

    row_start: Ints
    equality: Bools
    coefficient: Floats
    term_start: Ints
    variable: Ints
    power: Ints
    integer: Bools  # by variable
    defining_row: Ints  # by variable, or -1


class Factors(NamedTuple):
    kind: Ints
    argument: Ints
    result: Ints
    exponent: Floats
    defining: Ints  # by variable: the factor whose result it is, or -1


def integers(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int64)


def starts(lengths: Iterable[int]) -> Ints:
    """Return where each of some runs begins, and where the last one ends."""
    return np.cumsum(integers([0, *lengths]))


def flatten(program: Program) -> tuple[Terms, Factors]:
    bodies = [scaled(program.objective, -1.0), *(row.body for row in program.rows)]
    monomials = [monomial for body in bodies for monomial in body]
    defining_row, defining_factor = np.full((2, len(program.variables)), -1)
    for place, row in enumerate(program.rows, start=1):
        if row.defines >= 0:
            defining_row[row.defines] = place
    results = integers(factor.result for factor in program.factors)
    defining_factor[results] = np.arange(len(results))
    terms = Terms(
        starts(map(len, bodies)),
        np.array([False, *(row.equality for row in program.rows)]),
        np.array([c for body in bodies for c in body.values()], dtype=float),
        starts(map(len, monomials)),
        integers(variable for monomial in monomials for variable, _ in monomial),
        integers(power for monomial in monomials for _, power in monomial),
        np.array([variable.integer for variable in program.variables], dtype=bool),
        defining_row,
    )
    factors = Factors(
        integers(factor.kind for factor in program.factors),
        integers(factor.argument for factor in program.factors),
        results,
        np.array([factor.exponent for factor in program.factors], dtype=float),
        defining_factor,
    )
    return terms, factors


@kernel
def rounding(magnitude: float, count: int) -> float:
    """Bound the rounding error of a sum of ``count`` terms whose sizes add up to ``magnitude``."""
    return (count + 32) * EPSILON * magnitude


@inline
def allowance(magnitude: float, count: int) -> float:
    """Return by how much a row is loosened, so that rounding in its data never excludes a point."""
    return rounding(magnitude, count) + min(1e-11 * magnitude, 1e-9)


@inline
def raised(x: float, power: int) -> float:
    result = 1.0
    for _ in range(power):
        result *= x
    return result


@inline
def _term_without(terms: Terms, term: int, point: Floats, skipped: int) -> float:
    """Return a term's value, but for the power of the variable ``skipped``."""
    value = terms.coefficient[term]
    for entry in range(terms.term_start[term], terms.term_start[term + 1]):
        if terms.variable[entry] != skipped:
            value *= raised(point[terms.variable[entry]], terms.power[entry])
    return value


@kernel
def evaluate(terms: Terms, factors: Factors, point: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the rows' values, the summed sizes of their terms, and their derivatives.

    Each factor follows as the row ``result - f(argument)``. There is a derivative for each power
    in ``terms``, then one for each factor's argument, then one for each factor's result.
    """
    rows, entries, count = len(terms.equality), len(terms.variable), len(factors.kind)
    values, sizes = np.zeros(rows + count), np.zeros(rows + count)
    derivatives = np.zeros(entries + 2 * count)
    for row in range(rows):
        for term in range(terms.row_start[row], terms.row_start[row + 1]):
            value = terms.coefficient[term]
            for entry in range(terms.term_start[term], terms.term_start[term + 1]):
                variable, power = terms.variable[entry], terms.power[entry]
                lowered = raised(point[variable], power - 1)
                derivatives[entry] = power * lowered * _term_without(terms, term, point, variable)
                value *= lowered * point[variable]
            values[row] += value
            sizes[row] += abs(value)
    for k in range(count):
        x, y = point[factors.argument[k]], point[factors.result[k]]
        values[rows + k] = y - height(factors.kind[k], factors.exponent[k], x)
        sizes[rows + k] = abs(y)
        rise = slope(factors.kind[k], factors.exponent[k], x)
        derivatives[entries + k] = (
            -rise if np.isfinite(rise) else -np.sign(factors.exponent[k]) * 1e8
        )
        derivatives[entries + count + k] = 1.0
    return values, sizes, derivatives


@kernel
def complete(terms: Terms, factors: Factors, point: Floats) -> None:
    """Give each auxiliary variable the value that its definition implies."""
    for variable in range(len(point)):
        k, row = factors.defining[variable], terms.defining_row[variable]
        if k >= 0:
            x = point[factors.argument[k]]
            point[variable] = height(factors.kind[k], factors.exponent[k], x)
        elif row >= 0:
            multiplier = rest = 0.0
            for term in range(terms.row_start[row], terms.row_start[row + 1]):
                last = terms.term_start[term + 1] - 1  # the newest variable comes last in a term
                if last >= terms.term_start[term] and terms.variable[last] == variable:
                    multiplier += _term_without(terms, term, point, variable)
                else:
                    rest += _term_without(terms, term, point, variable)
            point[variable] = -rest / multiplier
