"""Lines that enclose functions of one variable over a range.

Flanks are enclosed as they are. Gaussians and bells are enclosed as logarithms, which bend less.
"""

import math
from typing import NamedTuple

from fuzzyglobal.boxes.general.elementary import exp, log
from fuzzyglobal.jit import leaf

RAMP, GAUSSIAN, BELL = range(3)
UNDERFLOW = 1e-300


class Line(NamedTuple):
    """A function lies within ``error`` of ``level + slope · z``, and in ``low`` to ``high``."""

    level: float
    slope: float
    error: float
    low: float
    high: float


class Bell(NamedTuple):
    """The power of |z| in a bell, and the places and values of its logarithm's extreme bends."""

    power: float
    dip_at: float
    dip: float
    peak_at: float
    peak: float


def bell_of(power: float) -> Bell:
    """With p = |z|^power, the second derivative turns at the roots of a quadratic in p.

    Below a power of 2 it is unbounded at 0, and up to a power of 1 there is a cusp.
    """
    a, c = 2 / power, (1 - 2 / power) * (power - 1)
    b = 2 * power - 1 - (1 - 2 / power) * (power - 2)
    root = math.sqrt(max(b * b - 4 * a * c, 0.0))
    low, high = (max(b + side, 0.0) / (2 * a) for side in (-root, root))

    def turn(p: float) -> tuple[float, float]:
        z = p ** (1 / power)
        return z, power * p * (p + 1 - power) / (z * (1 + p)) ** 2

    dip = turn(low) if power > 2 and low > 0 else (0.0, -2.0 if power >= 2 else -math.inf)
    return Bell(power, *dip, *(turn(high) if power > 1 else (0.0, math.inf)))


@leaf
def flat(low: float, high: float) -> Line:
    return Line(0.5 * (low + high), 0.0, 0.5 * (high - low), low, high)


@leaf
def _about_chord(
    through: float, slope: float, above: float, below: float, low: float, high: float
) -> Line:
    """Return the line in the middle of a band about a chord, or the range if that is narrower."""
    if above + below < high - low:
        return Line(through + 0.5 * (above - below), slope, 0.5 * (above + below), low, high)
    return flat(low, high)


@leaf
def ramp(start: float, stop: float) -> Line:
    """Enclose 1 - clip(z, 0, 1), which departs most from its chord at its two corners."""
    high, low = 1.0 - min(max(start, 0.0), 1.0), 1.0 - min(max(stop, 0.0), 1.0)
    slope = (low - high) / max(stop - start, UNDERFLOW)
    above, below = slope * min(start, 0.0), slope * min(1.0 - stop, 0.0)
    return _about_chord(high - slope * start, slope, above, below, low, high)


@leaf
def log_gaussian(start: float, stop: float) -> Line:
    nearest, farthest = max(max(start, -stop), 0.0), max(stop, -start)
    low, high, sag = -0.5 * farthest * farthest, -0.5 * nearest * nearest, (stop - start) ** 2 / 8
    return _about_chord(0.5 * start * stop, -0.5 * (start + stop), sag, 0.0, low, high)


@leaf
def _log_bell_at(z: float, power: float) -> tuple[float, float]:
    """Return -log(1 + |z|^power) and its second derivative."""
    exponent = power * log(max(abs(z), 1e-100))
    small = exp(-abs(exponent))
    value, part = max(exponent, 0.0) + log(1.0 + small), 1.0 / (1.0 + small)
    rest, degree = (part, small * part) if exponent > 0.0 else (small * part, part)
    return -value, power * rest * (1.0 - power * degree) / max(z * z, 1e-200)


@leaf
def log_bell(start: float, stop: float, bell: Bell) -> Line:
    """With f'' ≤ M, f ≥ chord - M · width² / 8, and likewise from above."""
    first, first_bend = _log_bell_at(start, bell.power)
    last, last_bend = _log_bell_at(stop, bell.power)
    nearest, farthest = max(max(start, -stop), 0.0), max(stop, -start)
    dip = bell.dip if (nearest <= bell.dip_at) & (bell.dip_at <= farthest) else 0.0
    peak = bell.peak if (nearest <= bell.peak_at) & (bell.peak_at <= farthest) else 0.0
    width = max(stop - start, UNDERFLOW)
    above = -0.125 * min(min(first_bend, last_bend), dip) * width * width
    below = 0.125 * max(max(first_bend, last_bend), peak) * width * width
    slope, high = (last - first) / width, 0.0 if nearest == 0.0 else max(first, last)
    return _about_chord(first - slope * start, slope, above, below, min(first, last), high)


@leaf
def exponential(start: float, stop: float) -> Line:
    """exp is convex, and farthest below its chord where it has the chord's slope."""
    low, high = exp(start), exp(stop) + UNDERFLOW
    slope = (high - low) / max(stop - start, UNDERFLOW)
    turn = min(max(log(slope), start), stop)
    below = max(high + slope * (turn - stop) - exp(turn), 0.0)
    return _about_chord(high - slope * stop, slope, 0.0, below, low, high)


@leaf
def logistic(start: float, stop: float, low: float, high: float) -> Line:
    """1 / (1 + exp(-u)), given at the ends, is farthest from its chord where it has its slope."""
    slope = (high - low) / max(stop - start, UNDERFLOW)
    top = 0.5 + math.sqrt(max(0.25 - slope, 0.0))
    turn, through = log(top * top / slope), low - slope * start
    above = top - through - slope * turn if (start < turn) & (turn < stop) else 0.0
    below = through - slope * turn - (1.0 - top) if (start < -turn) & (-turn < stop) else 0.0
    return _about_chord(through, slope, max(above, 0.0), max(below, 0.0), low, high)
