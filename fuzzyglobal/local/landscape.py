"""A problem's error, its derivatives and its limits, as the local methods use them."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

import numpy as np

from fuzzyglobal import clock
from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.local.patches import Patches
from fuzzyglobal.local.quadratic import Limits, clip, factorise, minimise
from fuzzyglobal.problem.limits import TOLERANCE
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.search.contract import Solution
from fuzzyglobal.search.interrupts import interrupted
from fuzzyglobal.systems.derivatives import EQUATION, FIRING, OUTPUT, linearise
from fuzzyglobal.systems.inference import evaluate
from fuzzyglobal.systems.structure import Structure

SLACK = TOLERANCE / 20  # by how much a point may miss a limit here
EXACT = 1e-24  # of the target's variance: nothing but rounding is left
LIFTS = 8  # Newton steps that may be spent on restoring the firing floor


class OutOfTimeError(Exception):
    """The deadline has passed, or the user has interrupted the search."""


class Rows(NamedTuple):
    """The error is ``offset + Σ (scales · residual)²``."""

    X: Floats
    y: Floats
    scales: Floats
    offset: float


class Part(NamedTuple):
    """The parameters that a step moves."""

    columns: Ints
    size: int
    with_residual: Ints  # the columns, then the one that stands for the residual
    in_sets: Floats  # 1 for a set's parameter, 0 for a consequent's


class Model(NamedTuple):
    """After a step the error is about ``error + 2 gradient·step + step·curvature·step``."""

    error: float  # infinite where a row fires too little
    gradient: Floats
    curvature: Floats


class Landscape:
    """A least-squares problem over a system's parameters.

    A pass over the rows raises ``OutOfTimeError`` once ``deadline`` has passed. An error of at most
    ``exact`` cannot be improved.
    """

    def __init__(
        self, structure: Structure, rows: Rows, limits: Limits, equation: bool, min_firing: float
    ) -> None:
        self.structure, self.rows, self.limits = structure, rows, limits
        self.equation, self.min_firing = equation, min_firing
        self.quantity = EQUATION if equation else OUTPUT
        self.exact = EXACT + rows.offset * (1 + 1e-15)
        self.deadline = math.inf
        self._floor = min_firing * (1 - SLACK)
        self._ridge = 1e-17 * (min_firing**2 if equation else 1.0)
        self._all = np.arange(len(limits.lower) + 1)
        free = np.flatnonzero(limits.lower < limits.upper)
        self.free, self.nothing = self.part(free), self.part(free[:0])
        self.sets = self.part(free[free < structure.antecedents])
        self.consequents = self.part(free[free >= structure.antecedents])

    @classmethod
    def of(cls, problem: Problem) -> "Landscape":
        rows = Rows(problem.X, problem.y, np.sqrt(problem.weights), problem.offset)
        limits = Limits(problem.lower, problem.upper, *problem.constraints[:2])
        return cls(problem.structure, rows, limits, problem.equation, problem.min_firing)

    def with_rows(self, rows: Rows) -> "Landscape":
        return Landscape(self.structure, rows, self.limits, self.equation, self.min_firing)

    def part(self, columns: Ints) -> Part:
        in_sets = (columns < self.structure.antecedents).astype(float)
        return Part(columns, len(columns), np.append(columns, len(self.limits.lower)), in_sets)

    def allow(self, seconds: float | None) -> None:
        """Set the deadline so far from now."""
        self.deadline = math.inf if seconds is None else clock.now() + seconds

    @property
    def seconds_left(self) -> float:
        return max(self.deadline - clock.now(), 0.0)

    def check_clock(self) -> None:
        if clock.now() > self.deadline or interrupted():
            raise OutOfTimeError

    @cached_property
    def _patches(self) -> Patches:
        return Patches(self.structure, *self.rows[:3])

    def _tables(self, point: Floats, part: Part) -> Iterator[tuple[Floats | None, Ints | None]]:
        """Yield each piece's derivatives and residuals, or None if a row fires too little.

        With them come their places among the part's, unless none is left out.
        """
        patches, whole = self._patches, (self.structure, point, part.with_residual, None)
        systems = patches.excerpts(point, part.with_residual) if patches.local else repeat(whole)
        for rows, (structure, parameters, columns, places) in zip(
            patches.pieces, systems, strict=False
        ):
            self.check_clock()
            table = np.empty((len(columns), len(rows[1])))
            least = linearise(structure, parameters, *rows, self.quantity, columns, table)
            yield table if least >= self._floor else None, places

    def slope(self, point: Floats, part: Part) -> tuple[float, Floats]:
        """Return the error, and half its gradient."""
        sums = np.zeros(part.size + 1)
        for table, places in self._tables(point, part):
            if table is None:
                return math.inf, sums[:-1]
            if places is None:
                sums += table.dot(table[-1])
            else:
                sums[places] += table.dot(table[-1])
        return self._whole(sums.item(-1)), sums[:-1]

    def error(self, point: Floats) -> float:
        return self.slope(point, self.nothing)[0]

    def model(self, point: Floats, part: Part) -> Model:
        """Return the Gauss-Newton model, which is exact in the consequents."""
        sums = np.zeros((part.size + 1, part.size + 1))
        for table, places in self._tables(point, part):
            if table is None:
                return Model(math.inf, sums[-1, :-1], sums[:-1, :-1])
            if places is None:
                sums += table.dot(table.T)
            else:
                sums[places[:, None], places] += table.dot(table.T)
        return Model(self._whole(sums.item(-1)), sums[-1, :-1], sums[:-1, :-1])

    def _whole(self, squares: float) -> float:
        return self.rows.offset + squares if squares < math.inf else math.inf

    def step(
        self, point: Floats, part: Part, model: Model, damping: float, limits: Limits
    ) -> Floats | None:
        """Return the point within ``limits`` that minimises the model, with the sets damped."""
        factor = factorise(model.curvature, damping * part.in_sets, self._ridge)
        moved = np.empty(len(point))
        miss = minimise(factor, model.gradient, part.columns, limits, point, moved)
        return moved if miss <= SLACK else self.project(moved)

    def project(self, point: Floats, limits: Limits | None = None) -> Floats | None:
        """Return the nearest point within the bounds and the linear constraints."""
        limits, nearest, part = limits or self.limits, point.copy(), self.free
        miss = clip(limits, nearest)
        if SLACK < miss < math.inf:
            start = np.where(limits.lower < limits.upper, point, nearest)
            miss = minimise(*self._distance, part.columns, limits, start, nearest)
        return nearest if miss <= SLACK else None

    @cached_property
    def _distance(self) -> tuple[Floats, Floats]:
        return np.eye(self.free.size), np.zeros(self.free.size)

    def totals(self, point: Floats) -> Floats:
        """Return each row's summed firing strength."""
        self.check_clock()
        return evaluate(self.structure, point, self.rows.X).totals

    def firing_limits(self, point: Floats, margin: float = SLACK) -> Limits:
        """Return the limits with the weakest rows' firing floor, linearised at ``point``."""
        X, count = self.rows.X, 4 * self.sets.size + 1
        if count < len(X):
            X = X[self.totals(point).argpartition(count)[:count]]
        table, scales = np.empty((len(self._all), len(X))), np.full(len(X), 1 / self.min_firing)
        linearise(self.structure, point, X, scales, scales, FIRING, self._all, table)
        lower, upper, matrix, floors = self.limits
        rows = np.empty((len(matrix) + len(X), len(point)))
        rows[: len(matrix)], rows[len(matrix) :] = matrix, table[:-1].T
        firing = point.dot(table[:-1]) - table[-1] + (1 + margin)
        return Limits(lower, upper, rows, np.concatenate((floors, firing)))

    def limits_at(self, point: Floats) -> Limits:
        """Return the limits, with the linearised firing floor if a row is close to it."""
        close = self.min_firing and self.totals(point).min() < 2 * self.min_firing
        return self.firing_limits(point) if close else self.limits

    def lift(self, point: Floats) -> Floats | None:
        """Return a near point at which each row fires enough, if Newton's method finds one."""
        for _ in range(LIFTS if self.min_firing else 0):
            least = self.totals(point).min()
            if least >= self._floor:
                return point
            lifted = self.project(point, self.firing_limits(point)) if least > 0 else None
            if lifted is None:
                break
            point = lifted
        return None

    def fit_consequents(self, point: Floats) -> Solution:
        """Return the point with the best consequents for its sets, and the error they predict."""
        part = self.consequents
        model = self.model(point, part)
        if model.error < math.inf and part.size:
            fitted = self.step(point, part, model, 0.0, self.limits)
            if (
                fitted is not None
                and (gain := model_gain(model, (fitted - point)[part.columns])) > 0
            ):
                return Solution(max(model.error - gain, 0.0), fitted)
        return Solution(model.error, point)


def rows_by_weight(weights: Floats, count: int, generator: np.random.Generator) -> Ints:
    """Draw so many rows, in order. Each comes as often as it weighs, up to rounding."""
    marks = (np.arange(count) + generator.random(count)) / count
    return weights.cumsum()[:-1].searchsorted(marks)


def model_gain(model: Model, step: Floats) -> float:
    """Return the fall in error that the model predicts."""
    return -float(step.dot(model.curvature.dot(step)) + 2 * step.dot(model.gradient))
