"""The work on one node: propagate, bound, look for a solution, tighten and split."""

import math
from typing import NamedTuple

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.rlt.branching import Brancher, Split
from fuzzyglobal.rlt.certificates import tighten
from fuzzyglobal.rlt.incumbents import Scout
from fuzzyglobal.rlt.lp import NodeLp
from fuzzyglobal.rlt.propagation import propagate
from fuzzyglobal.rlt.terms import evaluate, rounding
from fuzzyglobal.rlt.tightening import Tightener
from fuzzyglobal.rlt.violations import Diagnosis, diagnose
from fuzzyglobal.rlt.warm import Warm
from fuzzyglobal.search.contract import Node

_MOST_ROUNDS = 200
_ROUNDS = 3  # of cuts below the root, unless they are all that can raise the bound
_STALL = 0.05  # a round that gains less than this share of the gap is the last
_CURE = 0.3  # tangents are worth a round if they promise this share of the gap


class Hint(NamedTuple):
    """What a node inherits: its parent's LP, and the split that made it."""

    warm: Warm
    split: Split
    side: int

    @property
    def nbytes(self) -> int:
        return self.warm.nbytes


class NodeSolver:
    """``discarded`` collects the least bound of the nodes that were too small to split."""

    def __init__(self, lp: NodeLp, brancher: Brancher, scout: Scout) -> None:
        self.lp, self.brancher, self.scout = lp, brancher, scout
        self.tightener = Tightener(lp)
        self.discarded = math.inf
        self._certified = -math.inf  # by the duals of the last LP

    def process(self, node: Node, is_root: bool) -> list[Node]:
        """Return the children that are left, the more promising one last."""
        lp, scout, box, bound, hint = self.lp, self.scout, node.state.copy(), node.bound, node.hint
        warm, passes = hint and hint.warm, 0
        while True:
            own, found = propagate(lp.terms, lp.factors, box, scout.ceiling), None
            if max(bound, own) < scout.ceiling:
                lp.load(box, warm)
                own, found = self._bound(own, is_root)
            if hint and not passes:
                self.brancher.learn(hint.split, hint.side, min(own, scout.ceiling) - node.bound)
            bound = max(bound, own)
            if bound >= scout.ceiling:
                return []
            if found is None:
                return self._unguided(box, bound)
            close = (found.curable + found.lasting) * lp.unit <= scout.tolerated(bound)
            scout.visit(found.x, found.integral, close and found.integral, lp.effort, lp.deadline)
            if bound >= scout.ceiling or not self._tighten_by_duals(found, box):
                return []
            lp.purge()
            warm = lp.warm()
            if close or not self.tightener.is_due(is_root, passes):
                return self._children(box, bound, self._split(box, bound, found), warm)
            if not self.tightener.tighten(box, scout.ceiling):
                return []
            passes += 1

    def _bound(self, best: float, is_root: bool) -> tuple[float, Diagnosis | None]:
        """Solve, and add the rows that cut off the point for as long as that pays."""
        lp, ceiling, last = self.lp, self.scout.ceiling, -math.inf
        for round_ in range(_MOST_ROUNDS + 1):
            self._certified = lp.solve(ceiling)
            best = max(best, self._certified)
            if best >= ceiling or not lp.solved:
                return best, None
            found = diagnose(lp)
            room = min(ceiling - best, max(abs(best), (found.lasting + found.curable) * lp.unit))
            rising = self._certified - last > _STALL * room and (is_root or round_ < _ROUNDS)
            needed = self._needs_cuts(found, best, room)
            if not (rising or needed) or round_ == _MOST_ROUNDS or lp.out_of_time():
                break
            cuts, last = lp.cuts(), self._certified
            if lp.touch.size and (len(cuts) or needed):
                if round_ % 4 == 3:
                    lp.purge()
                cuts = np.concatenate((cuts, lp.tangents()))
            if not len(cuts):
                break
            lp.add(cuts)
        return best, found

    def _needs_cuts(self, found: Diagnosis, bound: float, room: float) -> bool:
        """Tell whether cuts promise more than a split would."""
        curable, lasting = found.curable * self.lp.unit, found.lasting * self.lp.unit
        if curable > _CURE * room:
            return True
        return found.integral and lasting <= max(curable, self.scout.tolerated(bound))

    def _tighten_by_duals(self, found: Diagnosis, box: Floats) -> bool:
        lp = self.lp
        room = (self.scout.ceiling - self._certified) / lp.unit
        parts = lp.layout.columns, lp.frame, lp.terms.integer, lp.reduced, found.prices
        return room == math.inf or tighten(*parts, room, box) < math.inf

    def _split(self, box: Floats, bound: float, found: Diagnosis) -> Split | None:
        """Return None if no split can raise the bound."""
        lp, brancher = self.lp, self.brancher
        if not found.integral:
            return brancher.on_fraction(lp, found.x, found.scores, bound, self.scout.ceiling)
        if self._is_lost_in_rounding(found, bound) or self._is_attained(found, bound):
            return None
        split = brancher.on_violation(box, found.x, found.scores, lp.unit)
        return split or brancher.as_last_resort(box, found.x)

    def _is_lost_in_rounding(self, found: Diagnosis, bound: float) -> bool:
        """Tell whether the gap is as small as an error that would remain on any smaller box."""
        lp = self.lp
        if self.scout.best - bound > 4 * lp.error:
            return False
        size = evaluate(lp.terms, lp.factors, found.x)[1][0]
        return bool(lp.error <= 4 * rounding(size, lp.terms.row_start[1]))

    def _is_attained(self, found: Diagnosis, bound: float) -> bool:
        """Tell whether a point of the program has this bound, though the hook found no solution."""
        near = 0.01 * self.scout.tolerated(bound)
        if self.scout.hook is None or (found.curable + found.lasting) * self.lp.unit > near:
            return False
        solution = self.scout.local.checked(found.x)
        return solution is not None and solution.objective - bound <= near

    def _unguided(self, box: Floats, bound: float) -> list[Node]:
        """Go on from an LP that was not solved."""
        if self.lp.out_of_time():
            return [Node(bound, box)]
        return self._children(
            box, bound, self.brancher.as_last_resort(box, np.zeros(box.shape[1])), None
        )

    def _children(
        self, box: Floats, bound: float, split: Split | None, warm: Warm | None
    ) -> list[Node]:
        if split is None:
            self.discarded = min(self.discarded, bound)
            return []
        j, children = split.variable, []
        lower, upper = box[:, j].tolist()
        ends = (lower, min(split.below, upper)), (max(split.above, lower), upper)
        for side in (1, 0) if split.value - split.below < split.above - split.value else (0, 1):
            if ends[side][0] <= ends[side][1]:
                part = box.copy()
                part[1 - side, j] = ends[side][1 - side]
                children.append(Node(bound, part, warm and Hint(warm, split, side)))
        return children
