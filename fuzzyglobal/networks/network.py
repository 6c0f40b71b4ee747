"""A fitted local model network, which takes and gives values in the user's units."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fuzzyglobal.arrays import Floats
from fuzzyglobal.networks.sample import blocks, regressors_of
from fuzzyglobal.networks.scaling import INPUT_MARGIN, OUTPUT_MARGIN, Scaling
from fuzzyglobal.networks.statistics import Statistics
from fuzzyglobal.networks.validity import Validity


@dataclass(frozen=True, eq=False)
class Network:
    """Local polynomials in the standardised inputs, blended by validity functions."""

    input_names: tuple[str, ...]
    target_name: str
    inputs: Scaling
    target: Scaling
    degree: int
    validity: Validity
    coefficients: Floats  # (models, regressors)
    statistics: Statistics
    centers: Floats  # the mean of the training inputs under each validity, in the user's units

    def __len__(self) -> int:
        return len(self.coefficients)

    @property
    def noise(self) -> Floats:
        """The standard deviation of the noise under each local model."""
        return self.target.deviation * np.sqrt(self.statistics.noise)

    def shares(self, X: Floats) -> Floats:
        """Return the validities, a column for each local model."""
        return _in_blocks(lambda rows: self.validity.weights(self._standardise(rows)).T, X)

    def predict(self, X: Floats) -> Floats:
        def outputs(rows: Floats) -> Floats:
            shares, regressors = self._terms(rows)
            return np.einsum("mn,mn->n", shares, self.coefficients @ regressors)

        return self._restore(_in_blocks(outputs, X))

    def interval(self, X: Floats, confidence: float) -> tuple[Floats, Floats]:
        def margins(rows: Floats) -> Floats:
            return self.statistics.margins(*self._terms(rows), self.inputs.excess(rows), confidence)

        outputs, reach = self.predict(X), self.target.deviation * _in_blocks(margins, X)
        return outputs - reach, outputs + reach

    def local_intervals(self, X: Floats, confidence: float) -> tuple[Floats, Floats]:
        """Return each local model's own prediction interval, a column for each."""
        regressors = regressors_of(self._standardise(X), self.degree)
        outputs = self._restore((self.coefficients @ regressors).T)
        margins = self.statistics.local_margins(regressors, self.inputs.excess(X), confidence)
        reach = self.target.deviation * margins.T
        return outputs - reach, outputs + reach

    def _standardise(self, X: Floats) -> Floats:
        return self.inputs.standardise(self.inputs.clip(X, INPUT_MARGIN))

    def _terms(self, X: Floats) -> tuple[Floats, Floats]:
        inputs = self._standardise(X)
        return self.validity.weights(inputs), regressors_of(inputs, self.degree)

    def _restore(self, outputs: Floats) -> Floats:
        return self.target.clip(self.target.mean + self.target.deviation * outputs, OUTPUT_MARGIN)


def _in_blocks(function: Callable[[Floats], Floats], X: Floats) -> Floats:
    return np.concatenate([function(X[rows]) for rows in blocks(len(X))])
