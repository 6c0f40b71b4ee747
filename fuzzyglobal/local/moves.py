"""Moves that carry a local optimum into another basin."""

from functools import partial

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.local.grids import AxisSearch, is_separable
from fuzzyglobal.local.landscape import Landscape
from fuzzyglobal.local.starts import Starts
from fuzzyglobal.problem.resolve import even_spacing
from fuzzyglobal.systems.inference import evaluate


class Moves:
    """Random changes to a point's sets. What they return may need repair."""

    def __init__(self, starts: Starts, generator: np.random.Generator) -> None:
        self.starts, self.generator = starts, generator
        self.free = starts.problem.lower < starts.problem.upper
        self.axes = [
            axis for axis, columns in enumerate(starts.columns) if self.free[columns].any()
        ]
        separable = is_separable(starts.problem)
        self.searches = {axis: AxisSearch(starts.problem, axis) for axis in self.axes if separable}

    def opening(self, landscape: Landscape) -> Floats:
        """Return a chain's first point. On a grid, half of them come from each input alone."""
        point = self._fresh()
        if self.searches and self.generator.random() < 0.5:
            for axis in self.axes:
                self._search_axis(point, axis, landscape)
        return point

    def near(self, point: Floats, best: Floats, landscape: Landscape) -> Floats:
        """Return the point after one move, which may borrow an input's sets from ``best``."""
        generator, moved = self.generator, point.copy()
        axis = self.axes[generator.integers(len(self.axes))]
        columns, choice = self.starts.columns[axis], generator.random()
        if self.searches and generator.random() < 0.3:
            self._search_axis(moved, axis, landscape)
        elif choice < 0.35:
            self._relocate(moved, columns, self._needy_place(point, axis, landscape))
        elif choice < 0.4 and len(self.axes) > 1 and not np.array_equal(best, point):
            moved[columns] = best[columns]
        elif choice < 0.5:
            moved = self._shaken(point)
        else:
            return self._varied(columns, point)
        return self.starts.in_order(moved)

    def _fresh(self) -> Floats:
        starts, generator = self.starts, self.generator
        if generator.random() < 0.5:
            return starts.scattered(generator)
        return starts.shaken(starts.even, generator, generator.uniform(0.3, 1.5))

    def _shaken(self, point: Floats) -> Floats:
        return self.starts.shaken(point, self.generator, self.generator.uniform(0.05, 0.6))

    def _varied(self, columns: Ints, point: Floats) -> Floats:
        """Return the point with one input's sets shaken or drawn afresh, or with one moved."""
        moved, choice = point.copy(), self.generator.random()
        if choice < 0.2:
            self._relocate(moved, columns, self.generator.random())
        elif choice < 0.45:
            chosen = self._movable_set(columns)
            moved[chosen] = self._fresh()[chosen]
        else:
            moved[columns] = (self._fresh() if choice < 0.75 else self._shaken(point))[columns]
        return self.starts.in_order(moved)

    def _search_axis(self, point: Floats, axis: int, landscape: Landscape) -> None:
        vary = partial(self._varied, self.starts.columns[axis])
        self.searches[axis].improve(point, vary, landscape.deadline)

    def _movable_set(self, columns: Ints) -> Ints:
        movable = columns[self.free[columns].any(axis=1)]
        return movable[self.generator.integers(len(movable))]

    def _relocate(self, point: Floats, columns: Ints, place: float) -> None:
        """Take a set from where it is and put it at ``place``, as wide as one of its fellows."""
        chosen = self._movable_set(columns)
        point[chosen] = point[self._movable_set(columns)]
        point[chosen[0]] = place

    def _needy_place(self, point: Floats, axis: int, landscape: Landscape) -> float:
        """Return a place on an input near a row drawn by its share of the error."""
        X, y, scales, _ = landscape.rows
        misses = np.abs((evaluate(landscape.structure, point, X).outputs - y) * scales).cumsum()
        row = min(misses.searchsorted(self.generator.random() * misses[-1]), len(y) - 1)
        spacing = even_spacing(len(self.starts.columns[axis]))
        return X[row, axis] + 0.15 * spacing * self.generator.standard_normal()
