"""When a point counts as feasible, and moves that keep it so."""

import math

import numpy as np

from fuzzyglobal.arrays import Bools, Floats
from fuzzyglobal.jit import kernel
from fuzzyglobal.rlt.terms import Factors, Terms, complete, evaluate

RELATIVE_TOLERANCE = 1e-8  # a row may be missed by this share of the summed sizes of its terms,
ABSOLUTE_TOLERANCE = 1e-6  # and by no more than this, beyond rounding


def least_sizes(terms: Terms, factors: Factors, box: Floats) -> Floats:
    """Return a small size for each row, so that one whose terms all vanish has a tolerance."""
    reach = np.minimum(np.abs(box).max(axis=0), 1.0)
    return 1e-3 * np.fmin(evaluate(terms, factors, reach)[1], 1.0)


@kernel
def broken_rows(
    equality: Bools, values: Floats, sizes: Floats, least_size: Floats, share: float
) -> Bools:
    """Tell which of the rows from ``evaluate`` miss by more than a share of their tolerance."""
    broken = np.zeros(len(values), np.bool_)
    for row in range(1, len(values)):
        room = min(RELATIVE_TOLERANCE * (sizes[row] + least_size[row]), ABSOLUTE_TOLERANCE)
        missed = abs(values[row]) if row >= len(equality) or equality[row] else -values[row]
        broken[row] = not missed <= share * room + 4e-15 * sizes[row] < math.inf
    return broken


@kernel
def objective_if_feasible(
    terms: Terms, factors: Factors, box: Floats, least_size: Floats, point: Floats
) -> float:
    """Clip, round and complete the point. Return its objective, or infinity if it breaks a row."""
    for j in range(len(point)):
        inside = min(max(point[j], box[0, j]), box[1, j])
        point[j] = np.rint(inside) + 0.0 if terms.integer[j] else inside
    complete(terms, factors, point)
    values, sizes, _ = evaluate(terms, factors, point)
    for broken in broken_rows(terms.equality, values, sizes, least_size, np.float64(1.0)):
        if broken:
            return math.inf
    return 0.0 - values[0] if math.isfinite(values[0]) else math.inf


@kernel
def step_integers(
    terms: Terms, factors: Factors, box: Floats, least_size: Floats, point: Floats, most: int
) -> tuple[Floats, int]:
    """Move one integer by one for as long as that improves the point, in ``most`` trials or fewer.

    Return the best point and the number of trials.
    """
    best, trials, idle, j = objective_if_feasible(terms, factors, box, least_size, point), 0, 0, 0
    while idle < len(point) and trials < most:
        idle, j = idle + 1, (j + 1) % len(point)
        for step in (-1.0, 1.0):
            if terms.integer[j] and box[0, j] <= point[j] + step <= box[1, j]:
                trial, trials = point.copy(), trials + 1
                trial[j] += step
                objective = objective_if_feasible(terms, factors, box, least_size, trial)
                if objective < best:
                    point, best, idle = trial, objective, 0
    return point, trials
