"""Choose inputs, counts of sets and the order, where the user names none.

With evenly spaced sets a system is linear in its consequents, so one factorisation gives its
leave-one-out error. A greedy search over structures minimises that error. It proves nothing.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from fuzzyglobal.arrays import Floats

MOST_RULES = 64
MOST_SETS = 8
MOST_PARAMETERS = 160
MOST_INPUTS = 24
MOST_ROWS = 2000  # a sample of this size judges the structures
RIDGE = 1e-7
LEAST_GAIN = 0.01
EXACT = 1e-9  # as a share of the target's variance


class Size(NamedTuple):
    sets: tuple[int, ...]  # 0 leaves an input out; 1 keeps it in the linear consequents alone
    order: int

    @property
    def used(self) -> list[int]:
        return [axis for axis, count in enumerate(self.sets) if count]

    @property
    def rules(self) -> int:
        return math.prod(filter(None, self.sets))

    @property
    def parameters(self) -> int:
        return self.rules * (1 + self.order * len(self.used))

    def with_sets(self, axis: int, count: int) -> "Size":
        return self._replace(sets=(*self.sets[:axis], count, *self.sets[axis + 1 :]))


def choose_size(X: Floats, y: Floats, weights: Floats, orders: Sequence[int]) -> Size:
    """Return the structure that promises the best predictions. Some input of ``X`` must vary."""
    search = _Search(X, y, weights)
    found = []
    for order in orders:
        empty = Size((0,) * X.shape[1], order)
        full = Size(tuple((2 - order) * (axis in search.axes) for axis in range(X.shape[1])), order)
        starts = [empty, full] if search.score(full) < math.inf else [empty]
        found += [search.divided(search.prune(search.grow(start))) for start in starts]
    return min(found, key=lambda size: search.score(size) + _handicap(size))


def _handicap(size: Size) -> float:
    """Several linear consequents are harder to read and to prove than constant ones."""
    return 5 * LEAST_GAIN * (size.order == 1 and size.rules > 1)


class _Search:
    def __init__(self, X: Floats, y: Floats, weights: Floats) -> None:
        spans = np.ptp(X, axis=0)
        rows = np.random.default_rng(0).permutation(len(y))[:MOST_ROWS]
        self._X = (X[rows] - X.min(axis=0)) / np.where(spans > 0, spans, 1)
        self._roots = np.sqrt(weights[rows] / weights[rows].sum())
        centered = self._roots * (y[rows] - self._roots**2 @ y[rows])
        self._y = centered / (np.linalg.norm(centered) or 1)
        self._levels = [len(np.unique(column)) for column in self._X.T]
        self.score = cache(self._score)
        empty = Size((0,) * X.shape[1], 0)
        self.axes = sorted(
            np.flatnonzero(spans).tolist(),
            key=lambda axis: min(self.score(empty.with_sets(axis, count)) for count in (2, 4)),
        )[:MOST_INPUTS]

    def grow(self, size: Size) -> Size:
        """Take the best step while it pays."""
        while True:
            best = min(self._steps(size), key=self.score, default=size)
            if not self.score(best) < self.score(size) - LEAST_GAIN:
                return size
            size = best

    def prune(self, size: Size) -> Size:
        for axis in reversed(self.axes):
            size = min(size.with_sets(axis, 0), size, key=self.score)
        return size

    def divided(self, size: Size) -> Size:
        """A constant is no fuzzy system."""
        if size.parameters > 1:
            return size
        return min((size.with_sets(axis, 2) for axis in self.axes), key=self.score)

    def _steps(self, size: Size) -> Iterator[Size]:
        """One more set may gain nothing where two or three do, as on a sine."""
        reach = MOST_SETS if len(self.axes) <= 2 else 3
        for axis in self.axes:
            least = max(size.sets[axis] + 1, 2 - size.order)
            for count in range(least, min(least + reach - 1, MOST_SETS, self._levels[axis]) + 1):
                yield size.with_sets(axis, count)

    def _score(self, size: Size) -> float:
        """The logarithm of the leave-one-out error, plus a charge for what the search picks."""
        rows = len(self._y)
        if size.rules > MOST_RULES or size.parameters > min(MOST_PARAMETERS, max(rows / 2, 2)):
            return math.inf
        basis = self._basis(size)
        factor = np.linalg.cholesky(basis.T @ basis + RIDGE * np.eye(size.parameters))
        whitened = solve_triangular(factor, basis.T, lower=True, check_finite=False)
        residuals = self._y - (whitened @ self._y) @ whitened
        left_out = residuals / np.maximum(1 - (whitened**2).sum(axis=0), RIDGE)
        centers = sum(max(count - 2, 0) for count in size.sets)
        return math.log(left_out @ left_out + EXACT) + (size.parameters + 2 * centers) / rows

    def _basis(self, size: Size) -> Floats:
        X = self._X
        factors = [
            np.maximum(1 - abs(X[:, [axis]] * (count - 1) - np.arange(count)), 0)
            for axis, count in enumerate(size.sets)
            if count > 1
        ]
        if size.order:
            factors.append(np.column_stack([np.ones(len(X)), X[:, size.used] - 0.5]))
        basis = self._roots[:, None]
        for factor in factors:
            basis = (basis[:, :, None] * factor[:, None, :]).reshape(len(X), -1)
        return basis
