"""Starting points, and the repair that brings any vector into the family."""

from functools import cached_property

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.local.landscape import Landscape
from fuzzyglobal.problem.problem import Problem
from fuzzyglobal.problem.resolve import even_grid, even_spacing

HAVEN_DRAWS = 300
FAR = 1e9  # a scaled consequent beyond this is junk, which would cost the fit its precision


class Starts:
    """Makes members of a problem's family.

    Attributes:
        columns: For each input, where its sets' parameters are in the vector: (sets, size).
        even: Evenly spread sets that cross at one half, within the bounds, and level consequents.
    """

    def __init__(self, problem: Problem, landscape: Landscape) -> None:
        self.problem, self.landscape = problem, landscape
        self.columns = [problem.set_columns(axis) for axis in range(len(problem.design.sets))]
        even, self._spacings = np.zeros((2, len(problem.lower)))
        for columns in self.columns:
            self._spacings[columns] = even_spacing(len(columns))
            even[columns[:, 0]] = even_grid(len(columns))
            if problem.shape.reach is not None:
                even[columns[:, 1:]] = self._even_widths(len(columns))
        self.even = np.clip(even, problem.lower, problem.upper)

    def _even_widths(self, sets: int) -> Floats:
        shape = self.problem.shape
        assert shape.reach is not None
        middles = np.array([sum(parameter.default) / 2 for parameter in shape.parameters])
        return middles * even_spacing(sets) / 2 / (middles @ shape.reach(0.5, 2.0).left)

    def repair(self, parameters: Floats, landscape: Landscape | None = None) -> Floats | None:
        """Return a member of the family near any vector, or None if none is found."""
        landscape, problem = landscape or self.landscape, self.problem
        point = np.where(np.abs(parameters) < FAR, parameters, self.even)
        near = landscape.project(point)
        if near is None or not problem.min_firing:
            return near
        lifted = landscape.lift(near)
        if lifted is not None or self._haven is None:
            return lifted
        sets = slice(problem.structure.antecedents)
        for share in (0.1, 0.2, 0.3, 0.5, 0.7):
            near[sets] += share * (self._haven - near)[sets]
            if (lifted := landscape.lift(near)) is not None:
                return lifted
        near[sets] = self._haven[sets]
        return near

    @cached_property
    def _haven(self) -> Floats | None:
        """A member of the family with the widest sets, for points at which a row does not fire."""
        generator, point = np.random.default_rng(0), self.even.copy()
        widths = np.concatenate([columns[:, 1:].ravel() for columns in self.columns])
        nearest, least_silent = point, np.inf
        for _ in range(HAVEN_DRAWS):
            point[widths] = self.problem.upper[widths]
            if (near := self.landscape.project(point)) is None:
                return None
            if (lifted := self.landscape.lift(near)) is not None:
                return lifted
            silent = float((self.landscape.totals(near) < self.problem.min_firing).sum())
            if silent <= least_silent:
                nearest, least_silent = near, silent
            drawn = self.scattered(generator)
            point = np.where(generator.random(len(drawn)) < generator.random(), drawn, nearest)
        return None

    def scattered(self, generator: np.random.Generator) -> Floats:
        """Return sets drawn evenly from their bounds."""
        point, count = self.even.copy(), self.problem.structure.antecedents
        point[:count] = generator.uniform(self.problem.lower[:count], self.problem.upper[:count])
        return self.in_order(point)

    def shaken(self, points: Floats, generator: np.random.Generator, reach: float) -> Floats:
        """Return points with each set's parameters moved by up to ``reach`` even spacings."""
        most = reach * self._spacings
        low = np.maximum(points - most, self.problem.lower)
        high = np.minimum(points + most, self.problem.upper)
        return self.in_order(low + (high - low) * generator.random(points.shape))

    def in_order(self, points: Floats) -> Floats:
        """Sort each input's sets by their centers, in place, if the design orders them."""
        if self.problem.design.ordered:
            rows = points.reshape(-1, points.shape[-1])
            each = np.arange(len(rows))[:, None, None]
            for columns in self.columns:
                rows[:, columns] = rows[each, columns[rows[:, columns[:, 0]].argsort()]]
        return points

    def draws(self, generator: np.random.Generator, count: int) -> Floats:
        """Return points about the even one, as in the thesis's (5.29). They may need repair."""
        points = self.shaken(np.tile(self.even, (count, 1)), generator, 0.6)
        first = self.problem.structure.antecedents
        noise = generator.uniform(-0.2, 0.2, points[:, first:].shape)
        points[:, first:] += noise * np.ptp(self.problem.y)
        return points


def even_start(problem: Problem) -> Floats | None:
    """Return the member of the family nearest to even sets and level consequents."""
    starts = Starts(problem, Landscape.of(problem))
    return starts.repair(starts.even)


def draw_start(problem: Problem, generator: np.random.Generator) -> Floats | None:
    """Return a random member of the family, or None if none is found."""
    starts = Starts(problem, Landscape.of(problem))
    return starts.repair(starts.draws(generator, 1)[0])
