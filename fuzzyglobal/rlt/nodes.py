"""The work on one node: propagate, bound, look for a solution, tighten and split."""

import math
from typing import NamedTuple

import numpy as np

from fuzzyglobal import clock
from fuzzyglobal.arrays import Floats
from fuzzyglobal.rlt.branching import Brancher, Split
from fuzzyglobal.rlt.certificates import lagrangian, tighten
from fuzzyglobal.rlt.incumbents import Scout
from fuzzyglobal.rlt.lp import NodeLp
from fuzzyglobal.rlt.propagation import propagate
from fuzzyglobal.rlt.tightening import tighten_by_lps
from fuzzyglobal.rlt.violations import blame
from fuzzyglobal.rlt.warm import Warm
from fuzzyglobal.search.contract import Node
from fuzzyglobal.search.verdict import Tolerance

_MOST_ROUNDS = 200
_ROUNDS = 3
_STALL = 0.05
_CURE = 0.3
_MIX = 0.5
_OBBT = 3
_OBDEPTH = 0
_OBSHARE = 0.2
_OBCAP = 0.03
_AGAIN = 0.8
_RED = 1
_NOTHING = np.zeros(0, dtype=np.int64)


class Hint(NamedTuple):
    """What a node inherits: its parent's LP, and the split that made it."""

    warm: Warm
    split: Split
    side: int
    depth: int

    @property
    def nbytes(self) -> int:
        return self.warm.nbytes


class Reading(NamedTuple):
    """What the last LP of a node says."""

    bound: float  # this LP's own, which its duals certify
    x: Floats
    fractional: np.ndarray
    prices: Floats
    scores: Floats
    violation: float  # priced, in the objective's units


class NodeSolver:
    """``discarded`` collects the least bound of all that has been dropped."""

    def __init__(
        self, lp: NodeLp, brancher: Brancher, scout: Scout, step: tuple[float, float]
    ) -> None:
        self.lp, self.brancher, self.scout = lp, brancher, scout
        self.base, self.step = step
        self.tolerance, self.discarded = Tolerance(), math.inf
        self.tightening = 0.0  # the effort spent on LPs that bound variables
        self.nonlinear = np.flatnonzero(lp.layout.columns.nonlinear)

    @property
    def cutoff(self) -> float:
        return self.tolerance.cutoff(self.scout.best)

    @property
    def ceiling(self) -> float:
        """No objective lies between this and the cutoff."""
        cutoff = self.cutoff
        if not self.step or math.isinf(cutoff):
            return cutoff
        steps = math.ceil((cutoff - self.base) / self.step - 1e-7) - 1
        return min(cutoff, self.base + self.step * (steps + 1e-3))

    def process(self, node: Node, is_root: bool) -> list[Node]:
        """Return the children that are left, the more promising one last."""
        lp, box, bound, hint = self.lp, node.state.copy(), node.bound, node.hint
        warm, depth = (hint.warm, hint.depth) if hint else (None, 0 if is_root else 99)
        passes = (
            _OBBT if is_root else int(depth <= _OBDEPTH and self.tightening < _OBSHARE * lp.effort)
        )
        while True:
            bound = max(bound, propagate(lp.terms, lp.factors, box, self.ceiling))
            if bound >= self.ceiling:
                return []
            lp.load(box, warm)
            own, reading = self._bound(is_root)
            if hint:
                self.brancher.learn(hint.split, hint.side, min(own, self.ceiling) - node.bound)
            bound, hint = max(bound, own), None
            if bound >= self.ceiling:
                return []
            if reading is None:
                return self._unguided(box, bound)
            close = reading.violation <= self._tolerated(bound) and not len(reading.fractional)
            self.scout.visit(reading.x, not len(reading.fractional), close, lp.deadline)
            if bound >= self.ceiling or not self._tighten(reading, box):
                return []
            lp.purge()
            warm = lp.warm()
            if passes == 0 or not len(self.nonlinear) or clock.now() > lp.deadline:
                return self._children(box, bound, reading, warm, depth)
            before = box[1, self.nonlinear] - box[0, self.nonlinear]
            lp.cap_objective(self.ceiling)
            effort = lp.effort
            feasible = tighten_by_lps(
                lp, box, self.nonlinear, _OBCAP + _OBSHARE * effort - self.tightening
            )
            self.tightening += lp.effort - effort
            if not feasible:
                return []
            after = box[1, self.nonlinear] - box[0, self.nonlinear]
            kept = np.mean((after + 1e-300) / (before + 1e-300))
            passes = passes - 1 if kept < _AGAIN and self.tightening < _OBCAP else 0

    def _tolerated(self, bound: float) -> float:
        return max(self.tolerance.relative * abs(bound), self.tolerance.absolute)

    def _bound(self, thorough: bool) -> tuple[float, Reading | None]:
        """Solve, and add the rows that cut off the point for as long as that pays."""
        lp, best, ceiling = self.lp, -math.inf, self.ceiling
        for round_ in range(_MOST_ROUNDS):
            bound = lp.solve(ceiling)
            gain, best = bound - best, max(best, bound)
            if best >= ceiling or not lp.solved:
                return best, None
            prices = lagrangian(lp.pool, lp.frame, lp.rows, lp.duals)
            scores, curable = blame(
                lp.factors, lp.pool, lp.layout.columns, lp.frame, lp.point, prices, _MIX
            )
            x = lp.position()
            fractional = self.brancher.fractional(x) if len(self.brancher.integers) else _NOTHING
            curable, lasting = curable * lp.unit, float(scores.sum()) * lp.unit
            reading = Reading(bound, x, fractional, prices, scores, curable + lasting)
            if clock.now() > lp.deadline or round_ == _MOST_ROUNDS - 1:
                break
            room = min(ceiling - best, max(abs(best), lasting + curable))
            rising = gain > _STALL * room and (thorough or round_ < _ROUNDS)
            convex = not len(fractional) and curable > max(lasting, 0.1 * self._tolerated(best))
            stuck = not len(fractional) and lasting <= self._tolerated(best)
            wanted = convex or stuck or curable > _CURE * room
            if not (rising or wanted):
                break
            cuts = lp.cuts()
            if not (len(cuts) or wanted):
                break
            if round_ % 4 == 3:
                lp.purge()
            if lp.touch.size:
                cuts = np.concatenate((cuts, lp.tangents()))
            if not len(cuts):
                break
            lp.add(cuts)
        return best, reading

    def _tighten(self, reading: Reading, box: Floats) -> bool:
        lp = self.lp
        room = (self.ceiling - reading.bound) / lp.unit
        if room == math.inf or not _RED:
            return True
        columns, integer = lp.layout.columns, lp.terms.integer
        return tighten(columns, lp.frame, integer, lp.reduced, reading.prices, room, box) < math.inf

    def _children(
        self, box: Floats, bound: float, reading: Reading, warm: Warm, depth: int
    ) -> list[Node]:
        lp, brancher = self.lp, self.brancher
        if len(reading.fractional):
            split = brancher.on_integer(lp, reading.x, reading.fractional, bound, self.ceiling)
        elif self.scout.best - bound <= 4 * lp.error or self._is_exact(reading):
            split = None
        else:
            split = brancher.on_violation(box, np.clip(reading.x, *box), reading.scores, lp.unit)
            split = split or brancher.on_widest(box, lp.layout.columns.nonlinear)
        return self._split(box, bound, split, warm, depth)

    def _is_exact(self, reading: Reading) -> bool:
        """Tell whether a point of the program attains the bound, so that no split can raise it."""
        if self.scout.hook is None or reading.violation > 1e-3 * self._tolerated(reading.bound):
            return False
        found = self.scout.local.checked(reading.x)
        return found is not None and found.objective - reading.bound <= 1e-2 * self._tolerated(
            reading.bound
        )

    def _unguided(self, box: Floats, bound: float) -> list[Node]:
        """Go on from an LP that was not solved."""
        if clock.now() > self.lp.deadline:
            return [Node(bound, box)]
        split = self.brancher.on_widest(box, self.lp.layout.columns.nonlinear)
        return self._split(box, bound, split, None, 99)

    def _split(
        self, box: Floats, bound: float, split: Split | None, warm: Warm | None, depth: int
    ) -> list[Node]:
        if split is None:
            self.discarded = min(self.discarded, bound)
            return []
        j, children = split.variable, []
        for side in (1, 0) if split.value - split.below < split.above - split.value else (0, 1):
            part = box.copy()
            part[1 - side, j] = max(split.above, box[0, j]) if side else min(split.below, box[1, j])
            if part[0, j] <= part[1, j]:
                children.append(Node(bound, part, warm and Hint(warm, split, side, depth + 1)))
        return children
