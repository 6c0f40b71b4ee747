"""Shrink a box by minimising and maximising its variables over the LP."""

import math
from collections.abc import Sequence

import numpy as np

from fuzzyglobal import clock
from fuzzyglobal.arrays import Floats
from fuzzyglobal.rlt.lp import NodeLp

_AT_BOUND = 0.02  # an end that some LP point comes this close to, in t, is not worth an LP
_ROUNDS = 1


def tighten_by_lps(
    lp: NodeLp, box: Floats, variables: Sequence[int], effort: float = math.inf
) -> bool:
    """Shrink the box that the LP was loaded with. Return False if it proves to be empty."""
    chosen, frame = np.array(variables), lp.frame
    ends = np.array([frame.low[chosen], frame.high[chosen]])
    open_ends = np.ones(ends.shape, dtype=bool)
    limit = lp.effort + effort
    while lp.effort < limit and clock.now() < lp.deadline:
        distance = np.abs(ends - lp.point[chosen])
        if lp.solved:
            open_ends &= distance > _AT_BOUND
        if not open_ends.any():
            break
        candidates = np.flatnonzero(open_ends)  # the nearest end takes the fewest pivots
        side, place = divmod(int(candidates[distance.ravel()[candidates].argmin()]), len(chosen))
        open_ends[side, place] = False
        j, sign = int(chosen[place]), 1.0 - 2 * side
        bound = lp.extreme(j, sign)
        for _ in range(_ROUNDS):
            if not lp.solved or not len(cuts := lp.cuts()):
                break
            lp.add(cuts)
            bound = max(bound, lp.extreme(j, sign))
        if lp.terms.integer[j] and math.isfinite(bound):
            bound = math.ceil(bound - 1e-7)
        box[side, j] = sign * max(sign * box[side, j], bound)
        if bound == math.inf or box[0, j] > box[1, j]:
            return False
    return True
