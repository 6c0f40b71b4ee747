"""Choose where to split a node."""

import math
from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Bools, Floats, Ints
from fuzzyglobal.jit import inline, kernel, subroutine
from fuzzyglobal.rlt.lp import NodeLp

FRACTIONAL = 1e-6
_TRIALS = 6  # integers tried out in one node
_PULL = 0.3  # how far a continuous split moves from the LP's point towards the middle
_RESOLUTION = 1e-11  # a range narrower than this share of its ends is not split
_FAVOUR = 2.0  # a variable's score is multiplied by this for each step up in priority


class Split(NamedTuple):
    """The children have x[variable] <= below and x[variable] >= above."""

    variable: int
    below: float
    above: float
    value: float  # in the LP
    promise: float = 0.0  # the priced violation that it was chosen for, unless it is fractional


class Record(NamedTuple):
    """Sums of what splits have gained, and their counts, by side and variable."""

    sums: Floats
    counts: Floats

    def note(self, side: int, variable: int, gain: float) -> None:
        self.sums[side, variable] += gain
        self.counts[side, variable] += 1


class Brancher:
    """Splits fractional integers by pseudocosts, and other variables by priced violation."""

    def __init__(self, integer: Bools, nonlinear: Bools, priorities: Ints, root: Floats) -> None:
        self.integer, self.nonlinear = integer, nonlinear
        self.ranks = np.unique(priorities, return_inverse=True)[1].astype(np.int64)
        self.root_width = np.clip(root[1] - root[0], 1e-300, 1e9)
        self.favour = _FAVOUR ** np.minimum(self.ranks, 30)
        self.pseudocosts = Record(*np.zeros((2, 2, len(integer))))  # gain per unit of distance
        self.yields = Record(*np.zeros((2, 2, len(integer))))  # gain per unit of promise

    def learn(self, split: Split, side: int, gain: float) -> None:
        """Record how much the bound rose in one child."""
        if not math.isfinite(gain):
            return
        distance = split.above - split.value if side else split.value - split.below
        if split.promise > 0:
            self.yields.note(side, split.variable, min(max(gain / split.promise, 1e-3), 2.0))
        elif self.integer[split.variable] and FRACTIONAL < distance < 1:
            self.pseudocosts.note(side, split.variable, max(gain, 0.0) / distance)

    def on_fraction(
        self, lp: NodeLp, x: Floats, scores: Floats, bound: float, ceiling: float
    ) -> Split:
        """Try out the promising integers that are still unknown, then take the best estimate.

        An integer that is also to blame for violated products counts up to six times as much.
        """
        estimates, unknown = _estimates(self.pseudocosts, self.integer, self.ranks, x)
        if unknown.any() and np.count_nonzero(estimates) > 1:
            candidates = np.flatnonzero(unknown)
            for j in candidates[np.argsort(-estimates[candidates])[:_TRIALS]].tolist():
                self._try_out(lp, _around(j, x[j]), bound, ceiling)
            estimates, _ = _estimates(self.pseudocosts, self.integer, self.ranks, x)
        if (top := (scores * (estimates > 0)).max()) > 0:
            estimates *= 0.2 + scores / top
        j = int(estimates.argmax())
        return _around(j, float(x[j]))

    def _try_out(self, lp: NodeLp, split: Split, bound: float, ceiling: float) -> None:
        for side, ends in enumerate(((-math.inf, split.below), (split.above, math.inf))):
            value = min(lp.trial(split.variable, *ends, ceiling), ceiling)
            self.learn(split, side, value - bound if value < math.inf else lp.unit)

    def on_violation(self, box: Floats, x: Floats, scores: Floats, unit: float) -> Split | None:
        j = _most_to_blame(self.yields, self.favour, self.root_width, box, scores)
        if j < 0:
            return None
        lower, upper = box[:, j].tolist()
        value = min(max(float(x[j]), lower), upper)
        place = value + _PULL * ((lower + upper) / 2 - value)
        return self._at(j, place, upper, value, float(scores[j]) * unit)

    def as_last_resort(self, box: Floats, x: Floats) -> Split | None:
        """Split an integer that is not quite whole, or else the range that has shrunk least."""
        width = box[1] - box[0]
        leaks = np.abs(x - np.rint(x)) * (self.integer & (box[0] < x) & (x < box[1]))
        if leaks.max(initial=0.0) > 1e-14:
            return _around(int(leaks.argmax()), float(x[leaks.argmax()]))
        usable = _splittable(box) & (self.nonlinear | self.integer)
        if not usable.any():
            return None
        j = int(np.where(usable, width / self.root_width, -1.0).argmax())
        middle = float(box[:, j].mean())
        return self._at(j, middle, box[1, j], middle, 0.0)

    def _at(self, j: int, place: float, upper: float, value: float, promise: float) -> Split:
        if not self.integer[j]:
            return Split(j, place, place, value, promise)
        below = min(math.floor(place), upper - 1)
        return Split(j, below, below + 1, round(value), promise)


def _around(variable: int, value: float) -> Split:
    return Split(variable, math.floor(value), math.floor(value) + 1, value)


@kernel
def _splittable(box: Floats) -> Bools:
    """Tell which ranges are finite, and wide enough to split."""
    result = np.empty(box.shape[1], np.bool_)
    for j in range(len(result)):
        lower, upper = box[0, j], box[1, j]
        result[j] = upper - lower > _RESOLUTION * (abs(lower) + abs(upper)) + 1e-150
    return result


@inline
def is_fractional(value: float) -> bool:
    return abs(value - np.rint(value)) > FRACTIONAL


@subroutine
def _mean(record: Record) -> float:
    total = count = 0.0
    for side in range(2):
        for j in range(record.sums.shape[1]):
            total, count = total + record.sums[side, j], count + record.counts[side, j]
    return total / count if total > 0 else 1.0


@kernel
def _estimates(record: Record, integer: Bools, ranks: Ints, x: Floats) -> tuple[Floats, Bools]:
    """Score the fractional integers of the top rank, and tell which have a side never seen."""
    estimates, unknown = np.zeros(len(x)), np.zeros(len(x), np.bool_)
    top, typical = 0, _mean(record)
    for j in range(len(x)):
        if integer[j] and is_fractional(x[j]):
            top = max(top, ranks[j])
    for j in range(len(x)):
        if integer[j] and ranks[j] == top and is_fractional(x[j]):
            estimates[j] = x[j] % 1 * (1 - x[j] % 1)
            for side in range(2):
                count = record.counts[side, j]
                rate = record.sums[side, j] / count / typical if count > 0 else 1.0
                estimates[j] *= max(rate, 1e-3)
                unknown[j] |= count == 0
    return estimates, unknown


@kernel
def _most_to_blame(
    yields: Record, favour: Floats, root_width: Floats, box: Floats, scores: Floats
) -> int:
    """Weigh each score by how wide the variable still is, and by what its splits have yielded."""
    best, top, typical, splittable = -1, 0.0, _mean(yields), _splittable(box)
    for j, score in enumerate(scores):
        if score > 0 and splittable[j]:
            weight = min((box[1, j] - box[0, j]) / root_width[j], 1.0)
            for side in range(2):
                weight *= (yields.sums[side, j] + typical) / (yields.counts[side, j] + 1)
            score *= favour[j] * math.sqrt(weight)
            if score > top:
                best, top = j, score
    return best
