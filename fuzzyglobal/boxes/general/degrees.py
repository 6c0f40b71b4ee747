"""Enclose the degrees of membership over a box."""

import math
from typing import NamedTuple

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.boxes.batch import Box
from fuzzyglobal.boxes.general.forms import Forms, set_constant
from fuzzyglobal.boxes.general.profiles import RAMP, Line, flat, hump, ramp
from fuzzyglobal.boxes.general.terms import Terms
from fuzzyglobal.boxes.routine import routine

THIN = 1e-7  # a narrower flank may be a step, and dividing by it would lose the digits


class Range(NamedTuple):
    low: float
    high: float


@routine
def enclose_degrees(
    terms: Terms, axes: Ints, free: Ints, box: Box, X: Floats, degrees: Forms, scratch: Floats
) -> None:
    """Fill ``degrees`` for the rows ``X``, of shape (inputs, rows)."""
    for fuzzy_set in range(len(axes)):
        set_constant(degrees, fuzzy_set, 0.0)
    by_distance, by_width = scratch[0], scratch[1]
    for term in range(len(terms.sets)):
        fuzzy_set = terms.sets[term]
        _add_term(terms, term, box, X[axes[fuzzy_set]], degrees, by_distance, by_width)
        for variable in range(len(free)):
            column = free[variable]
            radius = 0.5 * (box.high[column] - box.low[column])
            along, across = terms.distances[term, column], terms.widths[term, column]
            if along != 0.0 or across != 0.0:
                slopes = degrees.slopes[fuzzy_set, variable]
                for row in range(len(slopes)):
                    slopes[row] += radius * (along * by_distance[row] + across * by_width[row])
    if terms.profile == RAMP:
        _join_flanks(terms, degrees)


@routine
def _join_flanks(terms: Terms, degrees: Forms) -> None:
    """One of a set's two flanks is always 1, so the degree is their sum less 1."""
    for fuzzy_set in range(len(degrees.level)):
        excess = -1.0
        for term in range(len(terms.sets)):
            excess += terms.sets[term] == fuzzy_set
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


@routine
def _add_term(
    terms: Terms,
    term: int,
    box: Box,
    x: Floats,
    degrees: Forms,
    by_distance: Floats,
    by_width: Floats,
) -> None:
    """Add profile(z), z = distance / width, but for its slopes, whose two factors are returned.

    1 / width lies within ``sag`` of a line, and the product of the deviations of distance and of
    1 / width from the middles of their ranges is at most that of their radii.
    """
    fuzzy_set, sign, widths = terms.sets[term], terms.signs[term], terms.widths[term]
    shift, width = _range(terms.distances[term], widths, 0.0, box), _range(widths, widths, 0.0, box)
    overshoot = _range(terms.distances[term], widths, 1.0, box)
    profile, power, peaks = terms.profile, terms.powers[term], terms.peaks[term]
    thin = width.low < (THIN if profile == RAMP else 1e-150)
    least, most = (0.0, 0.0) if thin else (1.0 / width.high, 1.0 / width.low)
    inverse, sag = 0.5 * (least + most), 0.5 * (math.sqrt(most) - math.sqrt(least)) ** 2
    crossed = 0.25 * (shift.high - shift.low) * (most - least)
    for row in range(len(x)):
        near, far = sign * x[row] + shift.low, sign * x[row] + shift.high
        start, stop = min(near * least, near * most), max(far * least, far * most)
        if profile != RAMP:
            line = flat(0.0, 1.0) if thin else hump(profile, start, stop, power, peaks)
        elif thin:
            line = _step(near, far, sign * x[row] + overshoot.low)
        else:
            line = flat(0.0, 0.0) if sign * x[row] + overshoot.low > 0.0 else ramp(start, stop)
        distance = 0.5 * (near + far)
        degrees.level[fuzzy_set, row] += line.level + line.slope * distance * (inverse - sag)
        degrees.error[fuzzy_set, row] += line.error + abs(line.slope) * (
            crossed + abs(distance) * sag
        )
        degrees.low[fuzzy_set, row] += line.low
        degrees.high[fuzzy_set, row] += line.high
        by_distance[row] = line.slope * inverse
        by_width[row] = -line.slope * distance * least * most


@routine
def _step(near: float, far: float, overshoot: float) -> Line:
    """Enclose a flank that may be vertical, from the distance and the least distance - width."""
    gone = overshoot > 0.0 or (overshoot == 0.0 and near > 0.0)
    return flat(1.0 if far < 0.0 else 0.0, 0.0 if gone else 1.0)
