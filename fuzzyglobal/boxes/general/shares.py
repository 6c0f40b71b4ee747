"""Enclose the rules' strengths, and their shares of the total, from the degrees.

Each step is a function of two quantities. It is replaced by a plane, with the exact range of the
difference over the rectangle of their ranges.
"""

import math
from typing import NamedTuple

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.boxes.general.forms import Forms, add, mix_slopes, set_zero
from fuzzyglobal.boxes.routine import outline, routine
from fuzzyglobal.jit import leaf

FAINT = 1e-140  # the square of a smaller total would underflow


class Plane(NamedTuple):
    """f(a, b) is within ``error`` of level + first · a + second · b, and in ``low`` to ``high``."""

    level: float
    first: float
    second: float
    error: float
    low: float
    high: float


@leaf
def _product(a_low: float, a_high: float, b_low: float, b_high: float) -> Plane:
    a, b = 0.5 * (a_low + a_high), 0.5 * (b_low + b_high)
    return Plane(-a * b, b, a, (a_high - a) * (b_high - b), a_low * b_low, a_high * b_high)


@leaf
def _minimum(a_low: float, a_high: float, b_low: float, b_high: float) -> Plane:
    """min(a, b) = a - max(a - b, 0), which departs most from its chord at a = b."""
    over, under = max(a_high - b_low, 0.0), max(b_high - a_low, 0.0)
    second = over / (over + under) if over > 0.0 else 0.0
    error = 0.5 * second * under
    return Plane(-error, 1.0 - second, second, error, min(a_low, b_low), min(a_high, b_high))


@leaf
def _share(a_low: float, a_high: float, b_low: float, b_high: float) -> Plane:
    """a / (a + b) is concave in a and convex in b.

    So it is farthest above a plane at an end of b's range, and farthest below at an end of a's.
    """
    low = a_low / (a_low + b_high) if b_high > 0.0 else 1.0
    high = a_high / (a_high + b_low) if a_high > 0.0 else 0.0
    low = min(low, high)
    both_low, both_high = a_low + b_low, a_high + b_high
    more_a, more_b = 1.0 / (a_high + b_low), 1.0 / (a_low + b_high)
    less, more = 1.0 / both_low, 1.0 / both_high
    first = 0.5 * (b_low * less * more_a + b_high * more * more_b) + 1e-30 * more
    second = 0.5 * (a_low * less * more_b + a_high * more * more_a) + 1e-30 * more
    above = max(
        _farthest(a_low, a_high, b_low, first, second),
        _farthest(a_low, a_high, b_high, first, second),
    )
    below = 1.0 - max(
        _farthest(b_low, b_high, a_low, second, first),
        _farthest(b_low, b_high, a_high, second, first),
    )
    if both_low > FAINT and above - below < high - low:
        return Plane(0.5 * (above + below), first, -second, 0.5 * abs(above - below), low, high)
    return Plane(0.5 * (low + high), 0.0, 0.0, 0.5 * (high - low), low, high)


@leaf
def _farthest(a_low: float, a_high: float, b: float, rise: float, fall: float) -> float:
    """The maximum over a of a / (a + b) - rise · a + fall · b."""
    a = min(max(math.sqrt(b / rise) - b, a_low), a_high)
    return a / (a + b) - rise * a + fall * b


@outline
def enclose_strengths(
    rules: Ints, minimum: bool, degrees: Forms, strengths: Forms, scratch: Floats
) -> None:
    for rule in range(len(rules)):
        set_zero(strengths, rule)
        add(strengths, rule, degrees, rules[rule, 0])
        for axis in range(1, rules.shape[1]):
            _conjoin(strengths, rule, degrees, rules[rule, axis], minimum, scratch)


@routine
def add_up(strengths: Forms, total: Forms) -> None:
    set_zero(total, 0)
    for rule in range(len(strengths.level)):
        add(total, 0, strengths, rule)


@routine
def _conjoin(
    strengths: Forms, rule: int, degrees: Forms, fuzzy_set: int, minimum: bool, scratch: Floats
) -> None:
    level, error = strengths.level[rule], strengths.error[rule]
    low, high, own, theirs = strengths.low[rule], strengths.high[rule], scratch[0], scratch[1]
    for row in range(len(level)):
        ends = (low[row], high[row], degrees.low[fuzzy_set, row], degrees.high[fuzzy_set, row])
        plane = _minimum(*ends) if minimum else _product(*ends)
        own[row], theirs[row] = plane.first, plane.second
        level[row] = (
            plane.level + own[row] * level[row] + theirs[row] * degrees.level[fuzzy_set, row]
        )
        error[row] = (
            plane.error + own[row] * error[row] + theirs[row] * degrees.error[fuzzy_set, row]
        )
        low[row], high[row] = plane.low, plane.high
    mix_slopes(strengths.slopes[rule], own, degrees.slopes[fuzzy_set], theirs)


@routine
def normalise(strengths: Forms, total: Forms, scratch: Floats) -> None:
    """Turn each strength into its share of the total."""
    own, theirs = scratch[0], scratch[1]
    for rule in range(len(strengths.level)):
        level, error = strengths.level[rule], strengths.error[rule]
        low, high = strengths.low[rule], strengths.high[rule]
        for row in range(len(level)):
            rest_low = max(total.low[0, row] * (1.0 - 4e-16) - low[row], 0.0)
            rest_high = total.high[0, row] * (1.0 + 4e-16) - high[row]
            plane = _share(low[row], high[row], rest_low, rest_high)
            own[row], theirs[row] = plane.first - plane.second, plane.second
            level[row] = plane.level + own[row] * level[row] + theirs[row] * total.level[0, row]
            rest_error = total.error[0, row] - error[row]
            error[row] = plane.error + plane.first * error[row] - plane.second * rest_error
        mix_slopes(strengths.slopes[rule], own, total.slopes[0], theirs)
