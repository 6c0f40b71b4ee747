"""Shrink a box by minimising and maximising its variables over the LP."""

import math

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.rlt.lp import NodeLp

_AT_BOUND = 0.02  # an end that some LP point comes this close to, in t, is not worth an LP
_ROUNDS = 1
_AGAIN = 0.2
_ALLOWANCE = 0.03
_SHARE = 0.2
_PAYS = 2.0
_PROBE = 0.0
_PASSES = 1
_MEMORY = 0.1


def tighten_by_lps(
    lp: NodeLp, box: Floats, variables: Ints, effort: float = math.inf
) -> bool:
    """Shrink the box that the LP was loaded with. Return False if it proves to be empty."""
    chosen, frame = variables, lp.frame
    ends = np.array([frame.low[chosen], frame.high[chosen]])
    open_ends = np.ones(ends.shape, dtype=bool)
    limit = lp.effort + effort
    while lp.effort < limit and not lp.out_of_time():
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


class Tightener:
    """Tightens the root, and other nodes for as long as that removes enough of their boxes."""

    def __init__(self, lp: NodeLp) -> None:
        self.lp, self.variables = lp, np.flatnonzero(lp.layout.columns.nonlinear)
        self.spent = 0.0  # effort
        self.lost = 1.0  # the mean share of the ranges that the last pass removed
        self.usual = 0.0  # its running mean below the root
        self.log = []

    def is_due(self, is_root: bool, passes: int) -> bool:
        """Tell whether a node that has had some passes should have another."""
        if not len(self.variables) or self.lp.out_of_time():
            return False
        if is_root:
            return not passes or (self.lost > _AGAIN and self.spent < _ALLOWANCE)
        if self.usual > _PAYS:
            return passes < _PASSES and (not passes or self.lost > _AGAIN)
        return not passes and self.spent < _PROBE * self.lp.effort

    def tighten(self, box: Floats, ceiling: float) -> bool:
        """Shrink the box of the LP just solved. Return False if it proves to be empty."""
        lp, variables, effort = self.lp, self.variables, self.lp.effort
        before = box[1, variables] - box[0, variables]
        lp.cap_objective(ceiling)
        feasible = tighten_by_lps(lp, box, variables, _ALLOWANCE + _SHARE * effort)
        after = box[1, variables] - box[0, variables]
        lost = np.sum((before - after) / np.maximum(before, 1e-300)) / max(np.count_nonzero(before), 1)
        self.lost = float(lost) if feasible else 1.0
        self.usual += _MEMORY * (self.lost - self.usual)
        self.spent += lp.effort - effort
        self.log.append(self.lost)
        return feasible
