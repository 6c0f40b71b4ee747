"""A hierarchical network as one function of a parameter vector, and its derivatives.

The first model is valid wherever no other is, so the validities sum to one as they stand and the
output is  x·θ₁ + Σ Φᵢ x·(θᵢ - θ₁).  The vector holds θ₁, the differences, and the free entries of
the maps of all models but the first.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.networks.sample import Sample
from fuzzyglobal.networks.validity import Ellipsoids

_FEW_INPUTS = 10


@dataclass(frozen=True)
class Layout:
    """The places in the vector, and the groups of parameters that share a prior.

    The groups are the degrees of θ₁, then each regressor's differences, then all offsets b,
    then each entry of L. So what one model learns about an input or a term guides the others.
    """

    inputs: int
    regressors: int
    kappa: float

    @property
    def sparse(self) -> bool:
        """With many inputs, ellipsoids keep to the axes and each term of θ₁ is its own group."""
        return self.inputs > _FEW_INPUTS

    @cached_property
    def entries(self) -> tuple[Ints, Ints]:
        """The rows and columns of the free entries of a map."""
        rows, columns = np.triu_indices(self.inputs, m=self.inputs + 1)
        free = (rows == columns) | (columns == self.inputs) | (not self.sparse)
        return rows[free], columns[free]

    @property
    def per_model(self) -> int:
        return self.regressors + len(self.entries[0])

    @property
    def group_count(self) -> int:
        return self.regressors + self.per_model + 1

    @property
    def difference_groups(self) -> Ints:
        return self.regressors + np.arange(self.regressors)

    @property
    def entry_groups(self) -> Ints:
        _, columns = self.entries
        own = np.where(columns == self.inputs, 0, 1 + np.arange(len(columns)))
        return 2 * self.regressors + own

    def groups(self, models: int) -> Ints:
        terms = np.arange(self.regressors)
        first = terms if self.sparse else np.searchsorted([0, self.inputs], terms)
        later = np.concatenate([self.difference_groups, self.entry_groups])
        return np.concatenate([first, np.tile(later, models - 1)])

    def owners(self, models: int) -> Ints:
        """Return the model that each parameter belongs to."""
        return np.repeat(np.arange(models), [self.regressors] + [self.per_model] * (models - 1))

    def pack(self, validity: Ellipsoids, coefficients: Floats) -> Floats:
        later = np.hstack([coefficients[1:] - coefficients[0], validity.maps[1:, *self.entries]])
        return np.concatenate([coefficients[0], later.ravel()])

    def unpack(self, vector: Floats) -> tuple[Ellipsoids, Floats]:
        first, later = vector[: self.regressors], vector[self.regressors :]
        later = later.reshape(-1, self.per_model)
        maps = np.zeros((len(later) + 1, self.inputs, self.inputs + 1))
        maps[1:, *self.entries] = later[:, self.regressors :]
        return Ellipsoids(maps, self.kappa), np.vstack([first, first + later[:, : self.regressors]])

    def residuals(self, vector: Floats, sample: Sample) -> Floats:
        validity, coefficients = self.unpack(vector)
        outputs = coefficients @ sample.regressors
        return sample.target - np.einsum("mn,mn->n", validity.weights(sample.inputs), outputs)

    def jacobian(self, vector: Floats, sample: Sample, rows: slice) -> Floats:
        """Return the output's derivatives, a row for each parameter, times the root weights.

        Model k turns the output f of the models before it into f + g (yₖ - f), with g its bell.
        Later models only scale that change, so the derivative by log g is Φₖ (yₖ - f).
        """
        validity, coefficients = self.unpack(vector)
        inputs, regressors = sample.inputs[rows], sample.regressors[:, rows]
        roots = np.sqrt(sample.weights[rows])
        coordinates = validity.coordinates(inputs)
        exponents = validity.exponents(coordinates)
        steepness = -2 * self.kappa * exponents ** (1 - 1 / self.kappa)
        shares, outputs = validity.weights(inputs) * roots, coefficients @ regressors
        axes, columns = self.entries
        factors = np.vstack([inputs.T, np.ones(len(inputs))])[columns]
        jacobian = np.empty((len(vector), len(inputs)))
        jacobian[: self.regressors] = regressors * roots
        later = jacobian[self.regressors :].reshape(-1, self.per_model, len(inputs))
        before = outputs[0]
        for model, part in enumerate(later, 1):
            change = outputs[model] - before
            slopes = coordinates[model] * (shares[model] * change * steepness[model])
            np.multiply(regressors, shares[model], out=part[: self.regressors])
            np.multiply(slopes[axes], factors, out=part[self.regressors :])
            before = before + np.exp(-exponents[model]) * change
        return jacobian
