"""Shrink a box by interval arithmetic on the rows. A box is (lower bounds, upper bounds)."""

import math

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.jit import inline, kernel, subroutine
from fuzzyglobal.rlt.curves import image, preimage
from fuzzyglobal.rlt.terms import Factors, Terms, allowance, raised, rounding

_SWEEPS = 12
_WORTH_A_SWEEP = 0.05  # the share of a variable's width whose loss calls for another sweep
_PAD = 1e-13  # covers the relative error of pow, exp and log
_HUGE = 1e100  # a derived bound past this is dropped, before its powers overflow

Interval = tuple[float, float]


@inline
def _product(a: float, b: float) -> float:
    return 0.0 if a == 0 or b == 0 else a * b


@subroutine
def _times_power(low: float, high: float, lower: float, upper: float, power: int) -> Interval:
    """Multiply [low, high] by the range of x**power over [lower, upper]."""
    first, last = raised(lower, power), raised(upper, power)
    if power % 2 == 0 and lower < 0 < upper:
        first, last = 0.0, max(first, last)
    a, b = _product(low, first), _product(low, last)
    c, d = _product(high, first), _product(high, last)
    return min(min(a, b), min(c, d)), max(max(a, b), max(c, d))


@inline
def _term_range(terms: Terms, term: int, box: Floats, skipped: int) -> Interval:
    low = high = terms.coefficient[term]
    for entry in range(terms.term_start[term], terms.term_start[term + 1]):
        if entry != skipped:
            j = terms.variable[entry]
            low, high = _times_power(low, high, box[0, j], box[1, j], terms.power[entry])
    return low, high


@subroutine
def _quotient(low: float, high: float, least: float, most: float) -> Interval:
    """Enclose every x for which x * d lies in [low, high] for some d in [least, most]."""
    if least < 0 < most or least == most == 0:
        return -math.inf, math.inf
    if least < 0:
        low, high, least, most = -high, -low, -most, -least
    lower = low / most if low > 0 else low / least if least > 0 else -math.inf
    upper = high / most if high < 0 else high / least if least > 0 else math.inf
    return lower, upper


@subroutine
def _root(low: float, high: float, power: int, lower: float, upper: float) -> Interval:
    """Enclose every x in [lower, upper] whose power lies in [low, high]."""
    if power == 1:
        return low, high
    first = math.copysign(abs(low) ** (1 / power), low)
    last = math.copysign(abs(high) ** (1 / power), high)
    if power % 2 == 1:
        return first, last
    last, hole = max(last, 0.0), first * (1 - _PAD)
    return first if hole > 0 and lower > -hole else -last, (
        -first if hole > 0 and upper < hole else last
    )


@subroutine
def narrow(box: Floats, j: int, integer: bool, low: float, high: float) -> float:
    """Intersect a variable's range with [low, high], and return the share of it that is lost.

    The share is infinite if nothing is left.
    """
    lower, upper = box[0, j], box[1, j]
    low, high = low - _PAD * abs(low), high + _PAD * abs(high)
    if integer:
        low, high = np.ceil(low - 1e-7), np.floor(high + 1e-7)
    low = low if low > lower and low > -_HUGE else lower
    high = high if high < upper and high < _HUGE else upper
    if low > high:
        return math.inf
    if low == lower and high == upper:
        return 0.0
    box[0, j], box[1, j] = low, high
    return 1 - (high - low) / (upper - lower) if upper - lower < math.inf else 1.0


@inline
def _narrow_term(terms: Terms, term: int, box: Floats, low: float, high: float) -> float:
    """Narrow the variables of a term that must lie in [low, high]."""
    lost = 0.0
    for entry in range(terms.term_start[term], terms.term_start[term + 1]):
        j = terms.variable[entry]
        least, most = _term_range(terms, term, box, entry)
        first, last = _quotient(low, high, least, most)
        first, last = _root(first, last, terms.power[entry], box[0, j], box[1, j])
        lost = max(lost, narrow(box, j, terms.integer[j], first, last))
    return lost


@inline
def _narrow_side(
    terms: Terms, row: int, box: Floats, ranges: Floats, sign: float, spare: float
) -> float:
    """Use sign * row + spare >= 0: a term is at least minus the most that the others can give."""
    first, last = terms.row_start[row], terms.row_start[row + 1]
    top, total, magnitude, endless = int(sign > 0), spare, abs(spare), 0
    for term in range(first, last):
        if math.isfinite(ranges[top, term]):
            total += sign * ranges[top, term]
            magnitude += abs(ranges[top, term])
        else:
            endless += 1
    total += allowance(magnitude, last - first)
    if endless > 1:
        return 0.0
    if endless == 0 and total < 0:
        return math.inf
    lost = 0.0
    for term in range(first, last):
        finite = math.isfinite(ranges[top, term])
        least = (sign * ranges[top, term] if finite else 0.0) - total
        if (endless == 0 or not finite) and least > sign * ranges[1 - top, term]:
            low, high = (least, math.inf) if sign > 0 else (-math.inf, -least)
            lost = max(lost, _narrow_term(terms, term, box, low, high))
    return lost


@inline
def _narrow_factor(terms: Terms, factors: Factors, k: int, box: Floats) -> float:
    kind, exponent, x, y = (
        factors.kind[k],
        factors.exponent[k],
        factors.argument[k],
        factors.result[k],
    )
    low, high = box[0, y], box[1, y]
    low, high = preimage(kind, exponent, low - _PAD * abs(low), high + _PAD * abs(high))
    lost = narrow(box, x, terms.integer[x], low, high)
    if lost < math.inf:
        low, high = image(kind, exponent, box[0, x], box[1, x])
        lost = max(lost, narrow(box, y, terms.integer[y], low, high))
    return lost


@kernel
def propagate(terms: Terms, factors: Factors, box: Floats, ceiling: float) -> float:
    """Shrink the box around its feasible points whose objective is at most ``ceiling``.

    Return a lower bound on their objective, which is infinite if there are none.
    """
    ranges = np.empty((2, len(terms.coefficient)))
    for _ in range(_SWEEPS):
        lost = 0.0
        for k in range(len(factors.kind)):
            lost = max(lost, _narrow_factor(terms, factors, k, box))
        for row in range(len(terms.equality) - 1, -1, -1):
            for term in range(terms.row_start[row], terms.row_start[row + 1]):
                ranges[0, term], ranges[1, term] = _term_range(terms, term, box, -1)
            spare = ceiling if row == 0 else 0.0
            for side in range(int(spare < math.inf) + int(terms.equality[row])):
                lost = max(lost, _narrow_side(terms, row, box, ranges, 1.0 - 2 * side, spare))
            if lost == math.inf:
                return math.inf
        if lost < _WORTH_A_SWEEP:
            break
    floor = magnitude = 0.0
    for term in range(terms.row_start[1]):
        floor -= ranges[1, term]
        magnitude += abs(ranges[1, term])
    floor -= rounding(magnitude, terms.row_start[1])
    return floor if floor < math.inf else -math.inf
