"""Look for better systems while the boxes are searched."""

import math

from fuzzyglobal.arrays import Floats
from fuzzyglobal.local.multistart import Multistart
from fuzzyglobal.local.refine import Refiner
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.search.contract import Solution

EARLY = (0.3, 4.0)  # the effort between which a search far from its proof gets most random starts
EARLY_SHARE, LATE_SHARE = 1.0, 0.06
REFINING_SHARE = 0.1


class Scout:
    """Spends a share of the search's nominal effort on local descents."""

    def __init__(self, problem: Problem, seed: int, refiner: str) -> None:
        self._refiner, self._multistart = Refiner(problem, refiner), Multistart(problem, seed)
        size = len(problem.lower)
        self._descent_cost = 1.5e-3 + 4e-9 * len(problem.y) * size * (size + 20)
        self._refinements, self._starts, self._effort = 0, 0.0, 0.0

    def refine(self, point: Floats, rival: float, effort: float, seconds: float) -> Solution | None:
        """Descend from a box's point, unless too many such descents have been in vain."""
        if (self._refinements - 2) * self._descent_cost > REFINING_SHARE * effort:
            return None
        found = self._refiner(point, seconds, rival)
        gained = found is not None and found.objective < rival * (1 - 1e-6)
        self._refinements += not gained
        return found

    def start(self, seconds: float) -> Solution | None:
        return self._multistart.run(1, seconds)

    def explore(self, effort: float, eager: bool, seconds: float) -> Solution | None:
        """Make the random starts that are due after so much effort on boxes."""
        share = EARLY_SHARE if eager and EARLY[0] < effort < EARLY[1] else LATE_SHARE
        self._starts += share * (effort - self._effort) / self._descent_cost
        self._effort, due = effort, math.floor(self._starts) - self._multistart.starts
        return self._multistart.run(due, seconds) if due > 0 else None
