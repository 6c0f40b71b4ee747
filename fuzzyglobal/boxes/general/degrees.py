"""Enclose the degrees of membership over a box: for Gaussians and bells, their logarithms."""

import math
from typing import NamedTuple

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.boxes.batch import Box
from fuzzyglobal.boxes.general.forms import Forms, add_multiple, set_zero
from fuzzyglobal.boxes.general.profiles import (
    GAUSSIAN,
    RAMP,
    Bell,
    Line,
    flat,
    log_bell,
    log_gaussian,
    ramp,
)
from fuzzyglobal.boxes.general.terms import Terms
from fuzzyglobal.boxes.routine import routine
from fuzzyglobal.jit import leaf

THIN = 1e-7  # a narrower flank may be a step, and dividing by it would lose the digits
LEVEL, SLOPE, ERROR, LOW, HIGH = range(5)  # rows of the scratch, as in a Line


class Range(NamedTuple):
    low: float
    high: float


@routine
def enclose_degrees(
    terms: Terms, axes: Ints, free: Ints, box: Box, X: Floats, degrees: Forms, lines: Floats
) -> None:
    """Fill ``degrees`` for the rows ``X``, of shape (inputs, rows)."""
    for fuzzy_set in range(len(axes)):
        set_zero(degrees, fuzzy_set)
    for term in range(len(terms.sets)):
        fuzzy_set, sign, widths = terms.sets[term], terms.signs[term], terms.widths[term]
        shift = _range(terms.distances[term], widths, 0.0, box)
        width, x = _range(widths, widths, 0.0, box), X[axes[fuzzy_set]]
        inverse = Range(1.0 / width.high, 1.0 / width.low)
        if terms.profile != RAMP:
            _enclose_hump(terms.profile, terms.bells[term], x, shift, inverse, lines)
        else:
            inverse = Range(0.0, 0.0) if width.low < THIN else inverse
            overshoot = _range(terms.distances[term], widths, 1.0, box).low
            _enclose_flank(sign, x, shift, inverse, overshoot, lines)
        _add_term(sign, x, shift, inverse, lines, degrees, fuzzy_set)
        for variable in range(len(free)):
            column, slopes = free[variable], degrees.slopes[fuzzy_set, variable]
            radius = 0.5 * (box.high[column] - box.low[column])
            if terms.distances[term, column] != 0.0 or widths[column] != 0.0:
                add_multiple(slopes, lines[LOW], radius * terms.distances[term, column])
                add_multiple(slopes, lines[HIGH], radius * widths[column])
    if terms.profile == RAMP:
        _join_flanks(terms.sets, degrees)


@routine
def _join_flanks(sets: Ints, degrees: Forms) -> None:
    """One of a set's two flanks is always 1, so the degree is their sum less 1."""
    for fuzzy_set in range(len(degrees.level)):
        excess = -1.0
        for term in range(len(sets)):
            excess += sets[term] == fuzzy_set
        level, low, high = degrees.level[fuzzy_set], degrees.low[fuzzy_set], degrees.high[fuzzy_set]
        for row in range(len(level)):
            level[row] -= excess
            low[row], high[row] = max(low[row] - excess, 0.0), max(high[row] - excess, 0.0)


@routine
def _range(coefficients: Floats, less: Floats, times: float, box: Box) -> Range:
    """The range of (coefficients - times · less) · parameters."""
    low = high = 0.0
    for column in range(len(coefficients)):
        coefficient = coefficients[column] - times * less[column]
        first, second = coefficient * box.low[column], coefficient * box.high[column]
        low, high = low + min(first, second), high + max(first, second)
    return Range(low, high)


@leaf
def _ratio(x: float, shift: Range, inverse: Range) -> Range:
    """The range of z = (x + shift) · inverse."""
    near, far = x + shift.low, x + shift.high
    return Range(
        min(near * inverse.low, near * inverse.high), max(far * inverse.low, far * inverse.high)
    )


@leaf
def _store(lines: Floats, row: int, line: Line) -> None:
    lines[LEVEL, row], lines[SLOPE, row], lines[ERROR, row], lines[LOW, row], lines[HIGH, row] = (
        line
    )


@routine
def _enclose_hump(
    profile: int, bell: Floats, x: Floats, shift: Range, inverse: Range, lines: Floats
) -> None:
    if profile == GAUSSIAN:
        for row in range(len(x)):
            _store(lines, row, log_gaussian(*_ratio(x[row], shift, inverse)))
    else:
        shape = Bell(bell[0], bell[1], bell[2], bell[3], bell[4])
        for row in range(len(x)):
            start, stop = _ratio(x[row], shift, inverse)
            _store(lines, row, log_bell(start, stop, shape))


@routine
def _enclose_flank(
    sign: float, x: Floats, shift: Range, inverse: Range, overshoot: float, lines: Floats
) -> None:
    """``overshoot`` is the least of distance - width at x = 0. A thin flank has no ``inverse``.

    It may be a step, which takes its value from the right.
    """
    for row in range(len(x)):
        at = sign * x[row]
        line = ramp(*_ratio(at, shift, inverse))
        past, near, far, is_right = at + overshoot, at + shift.low, at + shift.high, sign > 0.0
        gone = (past > 0.0) | ((past == 0.0) & (is_right | (near > 0.0)))
        whole = (far < 0.0) | ((far == 0.0) & (not is_right))
        step = flat(1.0 if whole else 0.0, 0.0 if gone else 1.0)
        _store(lines, row, step if gone | (inverse.high == 0.0) else line)


@routine
def _add_term(
    sign: float,
    x: Floats,
    shift: Range,
    inverse: Range,
    lines: Floats,
    degrees: Forms,
    fuzzy_set: int,
) -> None:
    """Add the lines in z = distance / width. Leave their slopes by those two in LOW and HIGH.

    1 / width lies within ``sag`` of a line, and the product of the deviations of distance and of
    1 / width from the middles of their ranges is at most that of their radii.
    """
    least, most = inverse
    middle, sag = 0.5 * (least + most), 0.5 * (math.sqrt(most) - math.sqrt(least)) ** 2
    crossed = 0.25 * (shift.high - shift.low) * (most - least)
    add_multiple(degrees.low[fuzzy_set], lines[LOW], 1.0)
    add_multiple(degrees.high[fuzzy_set], lines[HIGH], 1.0)
    level, error = degrees.level[fuzzy_set], degrees.error[fuzzy_set]
    for row in range(len(x)):
        distance, slope = sign * x[row] + 0.5 * (shift.low + shift.high), lines[SLOPE, row]
        level[row] += lines[LEVEL, row] + slope * distance * (middle - sag)
        error[row] += lines[ERROR, row] + abs(slope) * (crossed + abs(distance) * sag)
        lines[LOW, row], lines[HIGH, row] = slope * middle, -slope * distance * least * most
