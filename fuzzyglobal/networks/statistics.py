"""The variance of a new measurement about a network's output: equations (10) to (14)."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import stdtrit

from fuzzyglobal.arrays import Floats
from fuzzyglobal.networks.local_models import Fit, whitener
from fuzzyglobal.networks.options import check_confidence
from fuzzyglobal.networks.sample import Sample

_POOLED_ROWS = 20.0  # a model's noise is estimated as if it had these rows of the average besides
_WIDEST = 9.0  # variances of the target; outputs are limited, so their error is too


@dataclass(frozen=True, eq=False)
class Statistics:
    """What is known about each local model, in standardised units."""

    covariances: Floats  # of the coefficients, per unit of noise variance
    noise: Floats  # variances
    rows: Floats  # summed validity over the training rows
    effective: Floats  # numbers of parameters

    @classmethod
    def of(cls, fit: Fit, shares: Floats, sample: Sample) -> Self:
        """Estimate each model's noise from the network's leave-one-out errors where it is valid."""
        covariances = np.array([_covariance(sample, share, fit.ridge) for share in shares])
        spread = (shares**2 * _spreads(covariances, sample.regressors)).sum(axis=0)
        squares = sample.weights * np.minimum(fit.held_out**2 / (1 + spread), _WIDEST)
        noise = shares @ squares + _POOLED_ROWS * squares.mean()
        noise /= shares @ sample.weights + _POOLED_ROWS
        return cls(covariances, noise, shares.sum(axis=1), fit.effective)

    def local_margins(self, regressors: Floats, excess: Floats, confidence: float) -> Floats:
        """Return the half width of each local model's own prediction interval, equation (13)."""
        variances = self.noise[:, None] + self._model_variances(regressors).clip(max=_WIDEST)
        freedom = _freedom(self.rows, self.effective)[:, None]
        return t_factor(freedom, confidence) * np.sqrt(variances + excess)

    def margins(
        self, shares: Floats, regressors: Floats, excess: Floats, confidence: float
    ) -> Floats:
        """Return the half width of the network's prediction interval.

        The models' variances add as in equation (14), but the noise is counted once: weighting
        it by Φ² too would halve it wherever two models overlap.
        """
        models = (shares**2 * self._model_variances(regressors)).sum(axis=0)
        variances = self.noise @ shares + models.clip(max=_WIDEST) + excess
        freedom = _freedom(self.rows.sum(), self.effective.sum())
        return t_factor(freedom, confidence) * np.sqrt(variances)

    def _model_variances(self, regressors: Floats) -> Floats:
        return self.noise[:, None] * _spreads(self.covariances, regressors)


def t_factor(freedom: Any, confidence: float) -> Any:
    """Return the half width, in standard errors, of Student's interval of this level."""
    return -stdtrit(freedom, (1 - check_confidence(confidence)) / 2)


def _freedom(rows: Any, effective: Any) -> Any:
    """Rows less parameters. Even where the two are equal, left-out errors tell of the noise."""
    return np.maximum(rows - effective, np.maximum(rows / 4, 1.0))


def _covariance(sample: Sample, share: Floats, ridge: Floats) -> Floats:
    """Equation (11), plus the prior's variance where the ridge stands in for data."""
    weighted = sample.regressors * (share * sample.weights)
    root = whitener(weighted @ sample.regressors.T + ridge)
    inverse = root.T @ root
    gains = inverse @ weighted
    return gains @ gains.T + inverse @ ridge @ inverse


def _spreads(covariances: Floats, regressors: Floats) -> Floats:
    spreads = [np.einsum("pn,pn->n", each @ regressors, regressors) for each in covariances]
    return np.maximum(spreads, 0.0)
