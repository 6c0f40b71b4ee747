"""Move the continuous variables of a point: downhill by SLSQP, and onto the rows by Newton."""

import math
from contextlib import suppress
from functools import partial

import numpy as np

from fuzzyglobal import clock
from fuzzyglobal.arrays import Bools, Floats, Ints
from fuzzyglobal.rlt.feasibility import broken_rows
from fuzzyglobal.rlt.terms import Factors, Terms, evaluate

_MOST_FREE = 150  # variables, in a descent
_MOST_DENSE = 100_000  # entries of a dense Jacobian
_NEWTON_STEPS = 8


class OutOfTime(Exception):
    """The time limit has passed in a step that has no partial result."""


class Walk:
    """Moves ``point`` in place, within ``box``. ``effort`` is roughly the seconds it has taken."""

    def __init__(
        self, terms: Terms, factors: Factors, box: Floats, point: Floats, deadline: float
    ) -> None:
        self.terms, self.factors, self.point, self.deadline = terms, factors, point, deadline
        self.free = np.flatnonzero(box[0] < box[1])
        self.lower, self.upper = box[:, self.free]
        reach = 10 * np.maximum(np.abs(point[self.free]), 1.0)
        self.scale = np.minimum(self.upper - self.lower, reach)
        rows, count = len(terms.equality), len(factors.kind)
        self.equality = np.append(terms.equality, np.ones(count, dtype=bool))
        per_row = np.diff(terms.term_start[terms.row_start])
        of_factors = np.tile(np.arange(rows, rows + count), 2)
        places = np.full(len(point), -1)
        places[self.free] = np.arange(len(self.free))
        columns = places[np.concatenate((terms.variable, factors.argument, factors.result))]
        self._entries = np.flatnonzero(columns >= 0)  # the derivatives by free variables
        self._rows = np.append(np.repeat(np.arange(rows), per_row), of_factors)[self._entries]
        self._columns = columns[self._entries]
        self._shape = len(self.equality), len(self.free)
        self._dense = math.prod(self._shape) <= _MOST_DENSE
        self.effort = 0.0

    def _slopes(self, derivatives: Floats) -> Floats:
        return derivatives[self._entries] * self.scale[self._columns]

    def _matrix(self, slopes: Floats) -> Floats:
        places = self._rows * len(self.free) + self._columns
        return (
            np.bincount(places, slopes, math.prod(self._shape)).astype(float).reshape(self._shape)
        )

    def project(self, least_size: Floats) -> None:
        """Take Newton's shortest steps onto the rows that are broken, or have been."""
        held, inside = self.equality.copy(), np.ones(len(self.free), dtype=bool)
        for _ in range(_NEWTON_STEPS):
            values, sizes, derivatives = evaluate(self.terms, self.factors, self.point)
            broken = broken_rows(self.terms.equality, values, sizes, least_size, 1e-4)
            held |= broken
            slopes = self._slopes(derivatives) * held[self._rows] * inside[self._columns]
            if (
                not broken.any()
                or not slopes.any()
                or not math.isfinite(slopes @ slopes + sizes.sum())
            ):
                return
            norms = np.sqrt(np.bincount(self._rows, slopes**2, len(held)))
            norms[norms == 0] = math.inf
            step = self._shortest_step(slopes / norms[self._rows], -values / norms, held)
            moved = self.point[self.free] + self.scale * step
            self.point[self.free] = np.clip(moved, self.lower, self.upper)
            inside &= self.point[self.free] == moved
            if clock.now() > self.deadline:
                return

    def _shortest_step(self, slopes: Floats, sides: Floats, held: Bools) -> Floats:
        if self._dense:
            self.effort += 1e-4 + 2e-9 * len(self.free) * held.sum() ** 2
            matrix = self._matrix(slopes)[held]
            return np.linalg.lstsq(matrix, sides[held], rcond=1e-10)[0].astype(float)
        from scipy.sparse import csr_array
        from scipy.sparse.linalg import lsqr

        sparse = csr_array((slopes, (self._rows, self._columns)), self._shape)
        step, _, iterations, *_ = lsqr(sparse, sides, atol=1e-10, btol=1e-10, iter_lim=300)
        self.effort += iterations * (5e-5 + 5e-9 * len(slopes))
        return step

    def descend(self) -> None:
        """Run SLSQP on scaled variables and rows, if the program is small enough for it."""
        if not self._dense or len(self.free) > _MOST_FREE:
            return
        from scipy.optimize import Bounds, minimize

        at = _Linearisation(self)
        if not np.isfinite(at.start).all():
            return
        constraints = [
            {"type": kind, "fun": partial(at.values, rows), "jac": partial(at.jacobian, rows)}
            for kind, rows in zip(("eq", "ineq"), self._rows_to_keep(at.start), strict=True)
            if len(rows)
        ]
        with suppress(OutOfTime):
            result = minimize(
                lambda step: -at.values(0, step),
                np.zeros(len(self.free)),
                jac=lambda step: -at.jacobian(0, step),
                bounds=Bounds(*(np.array([self.lower, self.upper]) - at.origin) / self.scale),
                constraints=constraints,
                method="SLSQP",
                options={"maxiter": 50, "ftol": 1e-10},
            )
            at.move(result.x)

    def _rows_to_keep(self, jacobian: Floats) -> tuple[Ints, Ints]:
        """Return independent equalities, and inequalities that can change: SLSQP needs both."""
        from scipy.linalg import qr

        moving = np.bincount(self._rows, minlength=len(self.equality)) > 0
        moving[0] = False
        equalities = np.flatnonzero(self.equality & moving)
        if len(equalities):
            triangle, order = qr(jacobian[equalities].T, mode="r", pivoting=True)
            equalities = equalities[order[: np.count_nonzero(abs(np.diag(triangle)) > 1e-9)]]
        return equalities, np.flatnonzero(~self.equality & moving)

    def linearised(self) -> tuple[Floats, Floats]:
        """Return the rows' values at the point, and their Jacobian in scaled free variables."""
        self.effort += 1e-4 + 1e-9 * len(self.free) ** 2 * (len(self.equality) + 3 * len(self.free))
        values, _, derivatives = evaluate(self.terms, self.factors, self.point)
        return values, self._matrix(self._slopes(derivatives))


class _Linearisation:
    """The rows at a step from the start, each divided by its largest slope at the start."""

    def __init__(self, walk: Walk) -> None:
        self.walk, self.origin, self._key = walk, walk.point[walk.free], b""
        jacobian = walk.linearised()[1]
        norms = np.abs(jacobian).max(axis=1)
        self.norms = np.where(norms > 0, norms, 1.0)
        self.start = jacobian / self.norms[:, None]

    def move(self, step: Floats) -> None:
        walk = self.walk
        if step.tobytes() == self._key:
            return
        if clock.now() > walk.deadline:
            raise OutOfTime
        inside = np.maximum(self.origin + walk.scale * step, walk.lower)
        walk.point[walk.free] = np.minimum(inside, walk.upper)
        values, jacobian = walk.linearised()
        self._values, self._jacobian = values / self.norms, jacobian / self.norms[:, None]
        self._key = step.tobytes()

    def values(self, rows: Ints | int, step: Floats) -> Floats:
        self.move(step)
        return self._values[rows]

    def jacobian(self, rows: Ints | int, step: Floats) -> Floats:
        self.move(step)
        return self._jacobian[rows]
