"""Choose where to split a node."""

import math
from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.rlt.lp import NodeLp

_FRACTIONAL = 1e-6
_TRIALS = 6  # variables tried out in one node
_RELIABLE = 1  # gains seen on each side, after which a variable is no longer tried out
_PULL = 0.25  # how far a continuous split moves from the LP's point towards the middle
_RESOLUTION = 1e-11  # a range narrower than this share of its ends is not split
_WIDTH = 0.3
_LEARN = 0.5
_PRIOR = 1.0
_MATERIAL = 0.05  # priorities choose among variables with this share of the top score


class Split(NamedTuple):
    """The children have x[variable] <= below and x[variable] >= above."""

    variable: int
    below: float
    above: float
    value: float  # in the LP
    promise: float = 0.0  # the priced violation that it was chosen for


class Brancher:
    """Splits fractional integers by pseudocosts, and other variables by priced violation."""

    def __init__(self, integer: np.ndarray, priorities: Ints, root: Floats) -> None:
        self.integer, self.integers = integer, np.flatnonzero(integer)
        self.priorities = priorities
        self.root_width = np.clip(root[1] - root[0], 1e-300, 1e9)
        self.gains, self.counts, self.yields, self.tries = np.zeros((4, 2, len(integer)))

    def fractional(self, x: Floats) -> Ints:
        values = x[self.integers]
        return self.integers[np.abs(values - np.rint(values)) > _FRACTIONAL]

    def learn(self, split: Split, side: int, gain: float) -> None:
        """Record how much the bound rose in one child of a fractional split."""
        if split.promise > 0 and math.isfinite(gain):
            self.yields[side, split.variable] += min(max(gain / split.promise, 1e-3), 2.0)
            self.tries[side, split.variable] += 1
        distance = split.above - split.value if side else split.value - split.below
        if self.integer[split.variable] and _FRACTIONAL < distance < 1 and math.isfinite(gain):
            self.gains[side, split.variable] += max(gain, 0.0) / distance
            self.counts[side, split.variable] += 1

    def on_integer(
        self, lp: NodeLp, x: Floats, candidates: Ints, bound: float, ceiling: float
    ) -> Split:
        """Try out the promising variables that are still unknown, then take the best estimate."""
        ranks = self.priorities[candidates]
        candidates = candidates[ranks == ranks.max()]
        if len(candidates) > 1:
            scores = self._estimates(x, candidates)
            unknown = self.counts[:, candidates].min(axis=0) < _RELIABLE
            if unknown.any():
                for j in candidates[unknown][np.argsort(-scores[unknown])[:_TRIALS]].tolist():
                    self._try_out(lp, _around(j, x[j]), bound, ceiling)
                scores = self._estimates(x, candidates)
            candidates = candidates[[scores.argmax()]]
        return _around(int(candidates[0]), x[candidates[0]])

    def _estimates(self, x: Floats, candidates: Ints) -> Floats:
        typical = self.gains.sum() / max(self.counts.sum(), 1.0) or 1.0
        counts = self.counts[:, candidates]
        rates = np.where(counts > 0, self.gains[:, candidates] / np.maximum(counts, 1), typical)
        rates, down = np.maximum(rates, 1e-3 * typical), x[candidates] % 1
        return rates[0] * down * rates[1] * (1 - down)

    def _try_out(self, lp: NodeLp, split: Split, bound: float, ceiling: float) -> None:
        j, frame = split.variable, lp.frame
        lower, upper = frame.origin[j] + frame.scale[j] * np.array([frame.low[j], frame.high[j]])
        for side, ends in enumerate(((lower, split.below), (split.above, upper))):
            value = min(lp.trial(j, *ends, ceiling), ceiling)
            self.learn(split, side, value - bound if value < math.inf else lp.unit)

    def on_violation(self, box: Floats, x: Floats, scores: Floats, unit: float) -> Split | None:
        raw = scores
        scores = (
            scores
            * _splittable(box)
            * (np.minimum((box[1] - box[0]) / self.root_width, 1)) ** _WIDTH
        )
        if _LEARN:
            typical = (self.yields.sum() + 1e-3) / (self.tries.sum() + 1e-3)
            scores = (
                scores
                * (((self.yields + _PRIOR * typical) / (self.tries + _PRIOR)).prod(axis=0))
                ** _LEARN
            )
        top = scores.max(initial=0.0)
        if not top > 0:
            return None
        if self.priorities.any():
            ranks = self.priorities[scores >= _MATERIAL * top]
            scores = scores * (self.priorities == ranks.max())
        j = int(scores.argmax())
        return self._at(j, x[j] + _PULL * ((box[0, j] + box[1, j]) / 2 - x[j]), box, x[j])._replace(
            promise=raw[j] * unit
        )

    def on_widest(self, box: Floats, nonlinear: np.ndarray) -> Split | None:
        """Halve the range that has shrunk least, when the LP gives no guidance."""
        width = box[1] - box[0]
        usable = _splittable(box) & (nonlinear | self.integer) & (width < math.inf)
        if not usable.any():
            return None
        j = int(np.where(usable, width / self.root_width, -1.0).argmax())
        middle = (box[0, j] + box[1, j]) / 2
        return self._at(j, middle, box, middle)

    def _at(self, j: int, place: float, box: Floats, value: float) -> Split:
        if not self.integer[j]:
            return Split(j, place, place, value)
        below = min(math.floor(place), box[1, j] - 1)
        return Split(j, below, below + 1, round(value))


def _around(variable: int, value: float) -> Split:
    return Split(variable, math.floor(value), math.floor(value) + 1, value)


def _splittable(box: Floats) -> np.ndarray:
    return box[1] - box[0] > _RESOLUTION * np.abs(box).max(axis=0) + 1e-150
