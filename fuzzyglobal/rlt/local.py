"""Find feasible points near the LP's points: round, descend, and project onto the rows."""

import math

import numpy as np

from fuzzyglobal import clock
from fuzzyglobal.arrays import Floats
from fuzzyglobal.rlt.descent import Walk
from fuzzyglobal.rlt.feasibility import least_sizes, objective_if_feasible, step_integers
from fuzzyglobal.rlt.propagation import propagate
from fuzzyglobal.rlt.terms import Factors, Terms
from fuzzyglobal.search.contract import Solution

_STEPPING = 0.01  # the most effort that one round of integer steps may take


class LocalSolver:
    """Works within ``box``, the bounds that the program states."""

    def __init__(self, terms: Terms, factors: Factors, box: Floats) -> None:
        self.terms, self.factors, self.box = terms, factors, box
        self.effort = 0.0  # roughly seconds, counted without a clock
        self._integers = np.flatnonzero(terms.integer)
        self._least_size = least_sizes(terms, factors, box)
        self._pass_effort = 1e-6 + 2e-8 * len(terms.variable)  # of one pass over the terms

    def checked(self, point: Floats) -> Solution | None:
        """Return the point, with its integers rounded, if it is feasible."""
        point = point.copy()
        objective = objective_if_feasible(
            self.terms, self.factors, self.box, self._least_size, point
        )
        return Solution(objective, point) if objective < math.inf else None

    def search(self, start: Floats, deadline: float, descend: bool) -> Solution | None:
        """Return a feasible point near ``start``: a local optimum, if ``descend``."""
        self.effort += 2e-4
        if (whole := self._rounded(start, deadline)) is None:
            return None
        box = np.where(self.terms.integer, whole, self.box)
        point = np.clip(start, *box)
        if (box[0] < box[1]).any():
            walk = Walk(self.terms, self.factors, box, point, deadline)
            with np.errstate(all="ignore"):
                if descend:
                    walk.descend()
                walk.project(self._least_size)
            self.effort += walk.effort
        if descend and len(self._integers) and self.checked(point):
            parts = self.terms, self.factors, self.box, self._least_size
            point, trials = step_integers(*parts, point, int(_STEPPING / self._pass_effort))
            self.effort += trials * self._pass_effort
        return self.checked(point)

    def _rounded(self, start: Floats, deadline: float) -> Floats | None:
        """Return a box in which the integers are fixed, and which propagation does not empty.

        If plain rounding fails they are fixed one by one, the nearest to whole first.
        """
        box, integers = self.box.copy(), self._integers
        box[:, integers] = np.clip(np.rint(start[integers]), *box[:, integers])
        if not len(integers) or self._may_hold(box):
            return box
        box, fractions = self.box, np.abs(start - np.rint(start))[integers]
        for j in integers[np.argsort(fractions, kind="stable")].tolist():
            if box[0, j] < box[1, j]:
                if (fixed := self._fixed(box, j, start[j])) is None or clock.now() > deadline:
                    return None
                box = fixed
        return box

    def _fixed(self, box: Floats, j: int, wanted: float) -> Floats | None:
        nearest = min(max(round(wanted), box[0, j]), box[1, j])
        for value in nearest, nearest + (1 if wanted > nearest or nearest == box[0, j] else -1):
            trial = box.copy()
            trial[:, j] = min(value, box[1, j])
            if self._may_hold(trial):
                return trial
        return None

    def _may_hold(self, box: Floats) -> bool:
        self.effort += 1e-5 + 3 * self._pass_effort
        return propagate(self.terms, self.factors, box, math.inf) < math.inf
