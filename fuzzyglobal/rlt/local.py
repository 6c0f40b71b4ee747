"""Find feasible points near the LP's points: round, descend, and project onto the rows."""

import math
from contextlib import suppress

import numpy as np

from fuzzyglobal import clock
from fuzzyglobal.arrays import Bools, Floats, Ints
from fuzzyglobal.jit import kernel
from fuzzyglobal.rlt.propagation import propagate
from fuzzyglobal.rlt.terms import Factors, Terms, complete, evaluate
from fuzzyglobal.search.contract import Solution

RELATIVE_TOLERANCE = 1e-8  # a row may be missed by this share of the summed sizes of its terms,
ABSOLUTE_TOLERANCE = 1e-6  # and by no more than this, beyond rounding
_MOST_DENSE = 150  # variables for which dense linear algebra is quick
_NEWTON_STEPS = 8


class OutOfTime(Exception):
    """The time limit has passed in a step that has no partial result."""


@kernel
def _broken(equality: Bools, values: Floats, sizes: Floats, share: float) -> Bools:
    """Tell which rows miss by more than a share of their tolerance."""
    broken = np.zeros(len(values), np.bool_)
    for row in range(1, len(values)):
        room = share * min(RELATIVE_TOLERANCE * sizes[row], ABSOLUTE_TOLERANCE) + 4e-15 * sizes[row]
        missed = abs(values[row]) if row >= len(equality) or equality[row] else -values[row]
        broken[row] = not missed <= room < math.inf
    return broken


@kernel
def _objective_if_feasible(
    terms: Terms, factors: Factors, box: Floats, least_size: Floats, point: Floats
) -> float:
    """Clip, round and complete the point. Return its objective, or NaN if it breaks a row."""
    for j in range(len(point)):
        inside = min(max(point[j], box[0, j]), box[1, j])
        point[j] = np.rint(inside) + 0.0 if terms.integer[j] else inside
    complete(terms, factors, point)
    values, sizes, _ = evaluate(terms, factors, point)
    for row in range(len(sizes)):
        sizes[row] += least_size[row]
    for broken in _broken(terms.equality, values, sizes, 1.0):
        if broken:
            return math.nan
    return 0.0 - values[0]


class LocalSolver:
    """Works within ``box``, which bounds the program's variables."""

    def __init__(self, terms: Terms, factors: Factors, box: Floats) -> None:
        self.terms, self.factors, self.box = terms, factors, box
        rows, count = len(terms.equality), len(factors.kind)
        per_row = np.diff(terms.term_start[terms.row_start])
        of_factors = np.tile(np.arange(rows, rows + count), 2)
        self._entry_row = np.append(np.repeat(np.arange(rows), per_row), of_factors)
        self._entry_variable = np.concatenate((terms.variable, factors.argument, factors.result))
        self._equality = np.append(terms.equality, np.ones(count, dtype=bool))
        self.effort = 0.0  # roughly seconds, counted without a clock
        self._integers = np.flatnonzero(terms.integer)
        reach = np.minimum(np.abs(box).max(axis=0), 1.0)
        self._least_size = 1e-3 * np.fmin(evaluate(terms, factors, reach)[1], 1.0)

    def checked(self, point: Floats) -> Solution | None:
        """Return the point, with its integers rounded, if it is feasible."""
        point = point.copy()
        objective = _objective_if_feasible(self.terms, self.factors, self.box, self._least_size, point)
        return Solution(objective, point) if math.isfinite(objective) else None

    def search(self, start: Floats, deadline: float, descend: bool) -> Solution | None:
        """Return a feasible point near ``start``: a local optimum, if ``descend``."""
        self.effort += 3e-4
        box = self._rounded(start, deadline)
        if box is None:
            return None
        point, free = np.clip(start, *box), np.flatnonzero(box[0] < box[1])
        width = box[1, free] - box[0, free]
        scale = np.minimum(width, 10 * np.maximum(np.abs(point[free]), 1.0))
        with np.errstate(all="ignore"):
            if descend and 0 < len(free) <= _MOST_DENSE:
                self._descend(point, box, free, scale, deadline)
            if len(free):
                self._project(point, box, free, scale)
            return self.checked(point)

    def _rounded(self, start: Floats, deadline: float) -> Floats | None:
        """Fix the integers, the nearest to whole first, and follow what each implies."""
        box, integers = self.box.copy(), self._integers
        wanted = np.round(start[integers])
        order = np.argsort(np.abs(start[integers] - wanted), kind="stable")
        box[:, integers] = np.clip(wanted, *box[:, integers])
        if not len(integers) or propagate(self.terms, self.factors, box, math.inf) < math.inf:
            return self._fixed_only(box)
        box = self.box.copy()
        for j in integers[order]:
            if box[0, j] == box[1, j]:
                continue
            nearest = np.clip(np.round(start[j]), *box[:, j])
            for value in nearest, np.clip(nearest + (1 if start[j] > nearest else -1), *box[:, j]):
                trial = box.copy()
                trial[:, j] = value
                self.effort += 1e-5 + 5e-8 * len(self.terms.variable)
                if propagate(self.terms, self.factors, trial, math.inf) < math.inf:
                    break
            else:
                return None
            if clock.now() > deadline:
                return None
            box = trial
        return self._fixed_only(box)

    def _fixed_only(self, implied: Floats) -> Floats:
        """Implied bounds are a little loose, so a point on one would miss the row behind it."""
        return np.where(self.terms.integer, implied, self.box)

    def _jacobian(self, derivatives: Floats, free: Ints, scale: Floats, rows: Ints) -> Floats:
        row_place = np.full(len(self._equality), len(rows))
        row_place[rows] = np.arange(len(rows))
        column_place = np.full(self.box.shape[1], len(free))
        column_place[free] = np.arange(len(free))
        shape = len(rows) + 1, len(free) + 1
        places = row_place[self._entry_row] * shape[1] + column_place[self._entry_variable]
        matrix = np.bincount(places, derivatives, math.prod(shape)).reshape(shape)[:-1, :-1]
        return matrix * scale

    def _project(self, point: Floats, box: Floats, free: Ints, scale: Floats) -> None:
        """Take Newton's shortest steps onto the rows that are broken, or have been."""
        held = self._equality.copy()
        for _ in range(_NEWTON_STEPS):
            values, sizes, derivatives = evaluate(self.terms, self.factors, point)
            broken = _broken(self._equality, values, sizes + self._least_size, 1e-4)
            if not broken.any() or not math.isfinite(sizes.sum()):
                return
            held |= broken
            rows = np.flatnonzero(held)
            if len(rows) * len(free) > 1e6:
                return
            matrix = self._jacobian(derivatives, free, scale, rows)
            norms = np.maximum(np.linalg.norm(matrix, axis=1), 1e-300)
            step = np.linalg.lstsq(matrix / norms[:, None], -values[rows] / norms, rcond=1e-10)[0]
            moved = point[free] + scale * step
            point[free] = np.clip(moved, *box[:, free])
            inside = point[free] == moved
            free, scale = free[inside], scale[inside]
            if not len(free):
                return

    def _descend(
        self, point: Floats, box: Floats, free: Ints, scale: Floats, deadline: float
    ) -> None:
        """Run SLSQP on scaled variables and rows, moving ``point``."""
        from scipy.linalg import qr
        from scipy.optimize import Bounds, minimize

        origin, everything = point[free], np.arange(len(self._equality))
        matrix = self._jacobian(
            evaluate(self.terms, self.factors, point)[2], free, scale, everything
        )
        norms = np.abs(matrix).max(axis=1)
        norms[norms == 0] = 1.0
        moving = np.zeros(len(everything), dtype=bool)
        moving[self._entry_row[np.isin(self._entry_variable, free)]] = True
        equalities = np.flatnonzero(self._equality & moving)
        inequalities = np.flatnonzero((~self._equality & moving)[1:]) + 1
        if len(equalities):  # SLSQP fails on equalities that depend on each other
            triangle, order = qr((matrix / norms[:, None])[equalities].T, mode="r", pivoting=True)
            equalities = equalities[order[: np.count_nonzero(abs(np.diag(triangle)) > 1e-9)]]
        known: dict[bytes, tuple[Floats, Floats]] = {}

        def at(step: Floats) -> tuple[Floats, Floats]:
            if (key := step.tobytes()) not in known:
                if clock.now() > deadline:
                    raise OutOfTime
                known.clear()
                self.effort += 1e-4 + 1e-9 * len(free) ** 2 * (len(everything) + 3 * len(free))
                point[free] = np.clip(origin + scale * step, *box[:, free])
                values, _, derivatives = evaluate(self.terms, self.factors, point)
                jacobian = self._jacobian(derivatives, free, scale, everything)
                known[key] = values / norms, jacobian / norms[:, None]
            return known[key]

        constraints = [
            {
                "type": kind,
                "fun": lambda s, r=rows: at(s)[0][r],
                "jac": lambda s, r=rows: at(s)[1][r],
            }
            for kind, rows in (("eq", equalities), ("ineq", inequalities))
            if len(rows)
        ]
        with suppress(OutOfTime):
            result = minimize(
                lambda step: -at(step)[0][0],
                np.zeros(len(free)),
                jac=lambda step: -at(step)[1][0],
                bounds=Bounds(*(box[:, free] - origin) / scale),
                constraints=constraints,
                method="SLSQP",
                options={"maxiter": 50, "ftol": 1e-9},
            )
            at(result.x)
