"""From enclosed logarithms of degrees to the degrees, or to their shares of an input's total."""

import math

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.boxes.general.elementary import exp, log
from fuzzyglobal.boxes.general.forms import Forms, add_product, fill, multiply
from fuzzyglobal.boxes.general.profiles import UNDERFLOW, exponential, flat, logistic
from fuzzyglobal.boxes.routine import outline, routine

DEEPEST = 600.0  # below the largest logarithm; exp stays exact that far down
WIDEST_GAP = 5.0
TOP, LEAST, MOST, MIDDLE, SPREAD, GAP, SLOPE, SHARE = range(8)  # rows of the scratch


@routine
def exponentiate(logs: Forms, degrees: Forms, scratch: Floats) -> None:
    slope = scratch[SLOPE]
    for own in range(len(logs.level)):
        for row in range(len(slope)):
            line = exponential(logs.low[own, row], logs.high[own, row])
            degrees.level[own, row] = line.level + line.slope * logs.level[own, row]
            degrees.error[own, row] = line.error + line.slope * logs.error[own, row]
            degrees.low[own, row], degrees.high[own, row], slope[row] = line[3], line[4], line[1]
        for variable in range(logs.slopes.shape[1]):
            multiply(slope, logs.slopes[own, variable], degrees.slopes[own, variable])


@outline
def share_out(firsts: Ints, logs: Forms, powers: Forms, shares: Forms, scratch: Floats) -> None:
    """Enclose each set's share: the logistic function of its logarithm less log Σ exp(the rest).

    ``firsts`` says where each input's sets start. ``powers`` is scratch.
    """
    for axis in range(len(firsts) - 1):
        first, stop = firsts[axis], firsts[axis + 1]
        _raise_to_powers(first, stop, logs, powers, scratch[TOP])
        for own in range(first, stop):
            _sum_rest(first, stop, own, logs, powers, scratch)
            _enclose_share(own, logs, shares, scratch)
            _subtract_rest(first, stop, own, logs, powers, shares, scratch)


@routine
def _raise_to_powers(first: int, stop: int, logs: Forms, powers: Forms, top: Floats) -> None:
    """Take exp of each range's ends and of a point c near its middle, relative to the largest.

    ``powers.error`` gets c.
    """
    fill(top, -math.inf)
    for own in range(first, stop):
        for row in range(len(top)):
            top[row] = max(top[row], logs.high[own, row])
    for own in range(first, stop):
        for row in range(len(top)):
            low, high = logs.low[own, row] - top[row], logs.high[own, row] - top[row]
            middle = max(0.5 * (low + high), -DEEPEST)
            powers.low[own, row], powers.high[own, row] = exp(low), exp(high) + UNDERFLOW
            powers.level[own, row], powers.error[own, row] = exp(middle), middle + top[row]


@routine
def _sum_rest(first: int, stop: int, own: int, logs: Forms, powers: Forms, scratch: Floats) -> None:
    """log Σ exp is at least its tangent at c, whose slopes p sum to one.

    It exceeds it by at most the gap Σ p (exp(d) - 1 - d), where d is a logarithm's deviation from
    c less the mean deviation.
    """
    least, most, middle = scratch[LEAST], scratch[MOST], scratch[MIDDLE]
    spread, gap = scratch[SPREAD], scratch[GAP]
    for place in range(LEAST, GAP + 1):
        fill(scratch[place], 0.0)
    for other in range(first, stop):
        for row in range(len(gap) if other != own else 0):
            least[row] += powers.low[other, row]
            most[row] += powers.high[other, row]
            middle[row] += powers.level[other, row]
            spread[row] += powers.level[other, row] * (
                powers.error[other, row] - logs.low[other, row]
            )
    for other in range(first, stop if stop - first > 2 else first):
        for row in range(len(gap) if other != own else 0):
            part, mean = powers.level[other, row] / middle[row], spread[row] / middle[row]
            center = powers.error[other, row]
            farthest = (1.0 - 2.0 * part) * (center - logs.low[other, row]) + mean
            rise = min(farthest, max(logs.high[other, row] - center, 0.0) + mean)
            gap[row] += part * max(exp(rise) - 1.0 - rise, 0.5 * farthest * farthest)


@routine
def _take_logarithms(totals: Floats, top: Floats) -> None:
    for row in range(len(totals)):
        totals[row] = log(totals[row]) + top[row]


@routine
def _enclose_share(own: int, logs: Forms, shares: Forms, scratch: Floats) -> None:
    """Enclose a share, with the rest of the logarithms at c."""
    slope, level, error, low, high = (
        scratch[SLOPE],
        shares.level[own],
        shares.error[own],
        shares.low[own],
        shares.high[own],
    )
    start, stop, rest = scratch[MOST], scratch[LEAST], scratch[SPREAD]
    for row in range(len(rest)):
        rest[row] = scratch[MIDDLE, row]
    for totals in (start, stop, rest):
        _take_logarithms(totals, scratch[TOP])
    for ends, rests, values in ((logs.low[own], start, low), (logs.high[own], stop, high)):
        for row in range(len(rests)):
            rests[row] = ends[row] - rests[row]
            values[row] = 1.0 / (1.0 + exp(-rests[row]))
    for row in range(len(slope)):
        level[row], slope[row], error[row], _, _ = logistic(
            start[row], stop[row], low[row], high[row]
        )
    for row in range(len(slope)):
        gap, plain = 0.5 * scratch[GAP, row], flat(low[row], high[row])
        whole = error[row] + slope[row] * (logs.error[own, row] + gap)
        usable = (gap < WIDEST_GAP) & (slope[row] > 0.0) & (whole < plain.error)
        odds = logs.level[own, row] - rest[row] - gap
        level[row] = level[row] + slope[row] * odds if usable else plain.level
        error[row], slope[row] = (whole, slope[row]) if usable else (plain.error, 0.0)


@routine
def _subtract_rest(
    first: int, stop: int, own: int, logs: Forms, powers: Forms, shares: Forms, scratch: Floats
) -> None:
    """Move the rest of the logarithms from c along the tangent."""
    slope, part, level, error = scratch[SLOPE], scratch[SHARE], shares.level[own], shares.error[own]
    for variable in range(logs.slopes.shape[1]):
        multiply(slope, logs.slopes[own, variable], shares.slopes[own, variable])
    for other in range(first, stop):
        if other != own:
            for row in range(len(slope)):
                part[row] = -slope[row] * powers.level[other, row] / scratch[MIDDLE, row]
                level[row] += part[row] * (logs.level[other, row] - powers.error[other, row])
                error[row] -= part[row] * logs.error[other, row]
            for variable in range(logs.slopes.shape[1]):
                add_product(shares.slopes[own, variable], part, logs.slopes[other, variable])
