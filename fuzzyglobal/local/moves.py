"""Moves that carry a local optimum into another basin."""

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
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

    def fresh(self) -> Floats:
        """Return sets that owe nothing to earlier starts."""
        starts, generator = self.starts, self.generator
        if generator.random() < 0.5:
            return starts.scattered(generator)
        return starts.shaken(starts.even, generator, generator.uniform(0.3, 1.5))

    def near(self, point: Floats, best: Floats, landscape: Landscape) -> Floats:
        """Return the point after one move, which may borrow from the ``best`` point."""
        generator, moved = self.generator, point.copy()
        axis = self.axes[generator.integers(len(self.axes))]
        columns, choice = self.starts.columns[axis], generator.random()
        if choice < 0.45:
            self._relocate(moved, columns, self._needy_place(point, axis, landscape))
        elif choice < 0.6:
            chosen = self._movable_set(columns)
            moved[chosen] = self.fresh()[chosen]
        elif choice < 0.8:
            borrow = choice < 0.65 and len(self.axes) > 1 and best is not point
            moved[columns] = (best if borrow else self.fresh())[columns]
        else:
            shaken = self.starts.shaken(point, generator, generator.uniform(0.05, 0.6))
            changed = columns if choice < 0.9 else slice(None)
            moved[changed] = shaken[changed]
        return self.starts.in_order(moved)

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
