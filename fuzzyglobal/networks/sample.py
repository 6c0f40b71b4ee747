"""The standardised rows that a network is fitted to, with their regressors."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np

from fuzzyglobal.arrays import Floats, Ints

RIDGE = 1e-6  # keeps every local fit regular
_WEAK = 1e-3  # mean square below which a combination of regressors counts as not measured
_WEAK_PRECISION = 10.0  # prior precision of its coefficient
_BLOCK = 4096


def count_regressors(inputs: int, degree: int) -> int:
    return comb(inputs + degree, degree)


def regressors_of(inputs: Floats, degree: int) -> Floats:
    """Return 1, the inputs and, for degree 2, their products: a row for each regressor."""
    columns = inputs.T
    parts = [np.ones((1, len(inputs))), columns]
    if degree == 2:
        parts += [column * columns[place:] for place, column in enumerate(columns)]
    return np.ascontiguousarray(np.vstack(parts))


def blocks(rows: int) -> Iterator[slice]:
    """Split rows into runs short enough that work on one run needs little memory."""
    return (slice(start, start + _BLOCK) for start in range(0, rows, _BLOCK))


@dataclass(frozen=True, eq=False)
class Sample:
    """Distinct rows in sorted order. Inputs and target have mean 0 and variance 1."""

    inputs: Floats  # (rows, inputs)
    target: Floats
    weights: Floats  # their mean is 1
    degree: int

    def __len__(self) -> int:
        return len(self.target)

    @cached_property
    def regressors(self) -> Floats:
        return regressors_of(self.inputs, self.degree)

    @cached_property
    def ridge(self) -> Floats:
        """The penalty matrix of a local least-squares fit.

        It is negligible but for combinations of regressors that hardly vary in the data, such as
        the square of an input set to two levels. Noise alone would decide their coefficients.
        """
        values, vectors = np.linalg.eigh(self._gram)
        fitted = vectors @ (vectors.T @ self._moments / (np.abs(values) + RIDGE))
        noise = self.mean_square(self.target - fitted @ self.regressors)
        weak = vectors[:, values < _WEAK * len(self)]
        return RIDGE * np.eye(len(values)) + _WEAK_PRECISION * noise * weak @ weak.T

    @cached_property
    def trend(self) -> Floats:
        """The coefficients of one model of all the rows."""
        return np.linalg.solve(self._gram + self.ridge, self._moments).astype(float)

    @cached_property
    def gaps(self) -> Floats:
        """The width of the gap between values that a point of each input's range lies in."""
        gaps = np.diff(np.sort(self.inputs, axis=0), axis=0)
        return (gaps**2).sum(axis=0) / gaps.sum(axis=0)

    @property
    def can_be_divided(self) -> bool:
        """Say whether there are rows enough to determine two local models."""
        return len(self) >= 2 * len(self.regressors)

    @cached_property
    def _gram(self) -> Floats:
        return (self.regressors * self.weights) @ self.regressors.T

    @cached_property
    def _moments(self) -> Floats:
        return self.regressors @ (self.weights * self.target)

    def mean_square(self, values: Floats) -> float:
        return float(self.weights @ values**2) / len(self)

    def thinned(self, rows: int) -> "Sample":
        """Return at most ``rows`` rows, drawn at random but the same each time."""
        if len(self) <= rows:
            return self
        kept: Ints = np.sort(np.random.default_rng(0).choice(len(self), rows, replace=False))
        weights = self.weights[kept] / self.weights[kept].mean()
        return Sample(self.inputs[kept], self.target[kept], weights, self.degree)
