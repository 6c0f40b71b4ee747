"""Shrink a box by minimising and maximising its variables over the LP."""

import math

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.rlt.lp import NodeLp

_AT_BOUND = 0.02  # an end that some LP point comes this close to, in t, is not worth an LP
_AGAIN = 0.2  # the root gets another pass if the last one removed this share of its ranges
_ALLOWANCE = 0.03  # effort that tightening may always take
_SHARE = 0.1  # of all the LPs' effort, that it may take beyond that


def tighten_by_lps(lp: NodeLp, box: Floats, variables: Ints, effort: float = math.inf) -> bool:
    """Shrink the box that the LP was loaded with. Return False if it proves to be empty."""
    frame = lp.frame
    ends = np.array([frame.low[variables], frame.high[variables]])
    open_ends = np.ones(ends.shape, dtype=bool)
    limit = lp.effort + effort
    while lp.effort < limit and not lp.out_of_time():
        distance = np.abs(ends - lp.point[variables])
        if lp.solved:
            open_ends &= distance > _AT_BOUND
        if not open_ends.any():
            break
        candidates = np.flatnonzero(open_ends)  # the nearest end takes the fewest pivots
        side, place = divmod(int(candidates[distance.ravel()[candidates].argmin()]), len(variables))
        open_ends[side, place] = False
        j, sign = int(variables[place]), 1.0 - 2 * side
        bound = lp.extreme(j, sign)
        if lp.solved and len(cuts := lp.cuts()):
            lp.add(cuts)
            bound = max(bound, lp.extreme(j, sign))
        if lp.terms.integer[j] and math.isfinite(bound):
            bound = math.ceil(bound - 1e-7)
        box[side, j] = sign * max(sign * box[side, j], bound)
        if bound == math.inf or box[0, j] > box[1, j]:
            return False
    return True


class Tightener:
    """Tightens the root, and later nodes whenever its share of the effort allows."""

    def __init__(self, lp: NodeLp) -> None:
        self.lp, self.variables = lp, np.flatnonzero(lp.layout.columns.nonlinear)
        self.spent = 0.0  # effort
        self.lost = 1.0  # the mean share of the ranges that the last pass removed

    def is_due(self, is_root: bool, passes: int) -> bool:
        """Tell whether a node that has had some passes should have another."""
        if not len(self.variables) or self.lp.out_of_time():
            return False
        if passes:
            return is_root and self.lost > _AGAIN and self.spent < _ALLOWANCE
        return is_root or self.spent < _SHARE * self.lp.effort

    def tighten(self, box: Floats, ceiling: float) -> bool:
        """Shrink the box of the LP just solved. Return False if it proves to be empty."""
        lp, effort = self.lp, self.lp.effort
        before = box[1] - box[0]
        worthwhile = before > lp.terms.integer  # two whole values are left to branching
        variables = self.variables[worthwhile[self.variables]]
        lp.cap_objective(ceiling)
        feasible = tighten_by_lps(lp, box, variables, _ALLOWANCE + _SHARE * effort)
        kept = (box[1, variables] - box[0, variables]) / before[variables]
        self.lost = 1 - float(kept.mean()) if len(kept) else 0.0
        self.spent += lp.effort - effort
        return feasible
