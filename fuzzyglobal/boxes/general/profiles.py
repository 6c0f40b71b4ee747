"""Lines that enclose the one-variable profiles of the shapes over a range of z."""

import math
from typing import NamedTuple

from fuzzyglobal.arrays import Floats
from fuzzyglobal.boxes.routine import routine

RAMP, GAUSSIAN, BELL = range(3)
UNDERFLOW = 1e-300


class Line(NamedTuple):
    """A function lies within ``error`` of ``level + slope · z``, and in ``low`` to ``high``."""

    level: float
    slope: float
    error: float
    low: float
    high: float


def curvature_peaks(profile: int, power: float) -> list[tuple[float, float]]:
    """Return four pairs (|z|, second derivative) that include all of its turning points."""
    if profile != BELL:
        return [(0.0, -1.0), (math.sqrt(3), 2 * math.exp(-1.5))] * 2
    at_zero = [-math.inf, math.inf] if power < 2 else [-2.0 if power == 2 else 0.0] * 2
    peaks = [(0.0, value) for value in at_zero]
    a, b, c = (power + 1) * (power + 2), 4 * (power**2 - 1), (power - 1) * (power - 2)
    for sign in (-1, 1):
        p = (b + sign * math.sqrt(max(b * b - 4 * a * c, 0.0))) / (2 * a)  # |z| to the power
        if p > 0:
            z = p ** (1 / power)
            peaks.append((z, power * p * ((power + 1) * p - power + 1) / (z * z * (1 + p) ** 3)))
    return (peaks + peaks)[:4]


@routine
def flat(low: float, high: float) -> Line:
    return Line(0.5 * (low + high), 0.0, 0.5 * (high - low), low, high)


@routine
def ramp(start: float, stop: float) -> Line:
    """Enclose 1 - clip(z, 0, 1), which departs most from its chord at its two corners."""
    high, low = 1.0 - min(max(start, 0.0), 1.0), 1.0 - min(max(stop, 0.0), 1.0)
    slope = (low - high) / max(stop - start, UNDERFLOW)
    above = slope * min(start, 0.0)
    below = slope * min(1.0 - stop, 0.0)
    return Line(
        high - slope * start + 0.5 * (above - below), slope, 0.5 * (above + below), low, high
    )


@routine
def _smooth(profile: int, z: float, power: float) -> tuple[float, float]:
    """Return the value and the second derivative of exp(-z² / 2) or of 1 / (1 + |z|^power)."""
    square = z * z
    if profile == GAUSSIAN:
        value = math.exp(-0.5 * square)
        return value, (square - 1.0) * value
    p = min(square * square if power == 4.0 else abs(z) ** power, 1e300)
    value = 1.0 / (1.0 + p)
    bend = power * (p * value) * ((power + 1.0) * (p * value) - (power - 1.0) * value) * value
    return value, bend / max(square, UNDERFLOW)


@routine
def hump(profile: int, start: float, stop: float, power: float, peaks: Floats) -> Line:
    """Enclose a Gaussian or a bell. With f'' ≤ M, f ≥ chord - M · width² / 8, and so for above."""
    first, first_bend = _smooth(profile, start, power)
    last, last_bend = _smooth(profile, stop, power)
    nearest, farthest = max(max(start, -stop), 0.0), max(stop, -start)
    least, most = min(min(first_bend, last_bend), 0.0), max(max(first_bend, last_bend), 0.0)
    for peak in range(len(peaks)):
        if nearest <= peaks[peak, 0] <= farthest:
            least, most = min(least, peaks[peak, 1]), max(most, peaks[peak, 1])
    low = max(min(first, last) - UNDERFLOW, 0.0)
    high = 1.0 if nearest == 0.0 else max(first, last) + UNDERFLOW
    width = stop - start
    above, below = -0.125 * least * width * width, 0.125 * most * width * width
    if not 0.0 < above + below < high - low:
        return flat(low, high)
    slope, error = (last - first) / width, 0.5 * (above + below) + UNDERFLOW
    return Line(first - slope * start + 0.5 * (above - below), slope, error, low, high)
