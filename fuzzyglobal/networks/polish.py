"""Fit all coefficients and validity functions together, under priors learnt from the data.

Levenberg-Marquardt steps lower the penalised error. Between rounds of them, MacKay's evidence
rule re-estimates the noise and the precision of each group of parameters, which switches off the
inputs and terms that the data do not support.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.networks.joint import Layout
from fuzzyglobal.networks.local_models import Fit, cholesky, left_out, loaded, whitener
from fuzzyglobal.networks.sample import Sample, blocks
from fuzzyglobal.networks.validity import Ellipsoids

_ROUNDS, _STEPS_PER_ROUND, _TRIALS_PER_STEP = 4, 3, 8
_CAUTION = 2.0  # the evidence rule ignores that the models were placed by looking at the data
_PRIOR_COUNT, _PRIOR_VARIANCE = 0.03, 0.1  # a faint hyperprior lets a group come back to life
_LEAST_NOISE = 1e-12


class Priors(NamedTuple):
    noise: float  # variance
    precisions: Floats  # of each group

    @classmethod
    def vague(cls, layout: Layout) -> "Priors":
        return cls(0.1, np.ones(layout.group_count))

    def loosened(self, tightest: float) -> "Priors":
        return Priors(self.noise, np.minimum(self.precisions, tightest))

    def penalties(self, groups: Ints) -> Floats:
        return _CAUTION * self.noise * self.precisions[groups]


@dataclass(frozen=True, eq=False)
class JointFit(Fit[Ellipsoids]):
    priors: Priors
    root: Floats  # whitens the penalised Gauss-Newton matrix


class _Point(NamedTuple):
    """A parameter vector with its residuals and its Gauss-Newton model."""

    vector: Floats
    residuals: Floats
    gram: Floats
    gradient: Floats


def polish(layout: Layout, vector: Floats, priors: Priors, sample: Sample) -> JointFit:
    groups = layout.groups(len(layout.unpack(vector)[0]))
    point = _linearise(layout, vector, layout.residuals(vector, sample), sample)
    damping = min(1.0, 100 * priors.noise) if len(vector) > layout.regressors else 0.0
    for count in range(_ROUNDS):
        if count:
            priors = _reestimate(point, priors, groups, sample)
        for _ in range(_STEPS_PER_ROUND):
            point, damping = _step(layout, point, priors.penalties(groups), damping, sample)
    return _finish(layout, point, priors, sample)


def _linearise(layout: Layout, vector: Floats, residuals: Floats, sample: Sample) -> _Point:
    gram, gradient = np.zeros((len(vector), len(vector))), np.zeros(len(vector))
    errors = np.sqrt(sample.weights) * residuals
    for rows in blocks(len(sample)):
        jacobian = layout.jacobian(vector, sample, rows)
        gram += jacobian @ jacobian.T
        gradient += jacobian @ errors[rows]
    return _Point(vector, residuals, gram, gradient)


def _step(
    layout: Layout, point: _Point, penalties: Floats, damping: float, sample: Sample
) -> tuple[_Point, float]:
    """Take one step that lowers the penalised error, or stay where none is to be had."""
    cost = sample.weights @ point.residuals**2 + penalties @ point.vector**2
    slope = point.gradient - penalties * point.vector
    for _ in range(_TRIALS_PER_STEP):
        factor = cholesky(loaded(point.gram, penalties + damping))
        step = lapack.dpotrs(factor, slope, lower=True)[0]
        if step @ slope <= 1e-9 * cost:
            break
        vector = point.vector + step
        residuals = layout.residuals(vector, sample)
        if sample.weights @ residuals**2 + penalties @ vector**2 < cost:
            return _linearise(layout, vector, residuals, sample), damping / 3
        damping = 4 * damping + 1e-9
    return point, damping


def _determined(root: Floats, penalties: Floats) -> Floats:
    """Return how far the data, and not the prior, decide each parameter: from 0 to 1."""
    return np.clip(1 - penalties * np.einsum("ij,ij->j", root, root), 0.0, 1.0)


def _reestimate(point: _Point, priors: Priors, groups: Ints, sample: Sample) -> Priors:
    penalties = priors.penalties(groups)
    determined = _determined(whitener(loaded(point.gram, penalties)), penalties)
    noise = sample.weights @ point.residuals**2 / max(len(sample) - determined.sum(), 1.0)
    counts = np.bincount(groups, determined, len(priors.precisions)) + _PRIOR_COUNT
    squares = np.bincount(groups, point.vector**2, len(counts)) + _PRIOR_COUNT * _PRIOR_VARIANCE
    return Priors(max(float(noise), _LEAST_NOISE), counts / squares)


def whitened(root: Floats, jacobian: Floats) -> Floats:
    """Return ``root @ jacobian`` for a lower triangular root, overwriting the Jacobian."""
    return blas.dtrmm(1.0, root, jacobian.T, side=1, lower=1, trans_a=1, overwrite_b=1).T


def _finish(layout: Layout, point: _Point, priors: Priors, sample: Sample) -> JointFit:
    """Leave each row out of the linearised fit, so that the validity functions refit too."""
    validity, coefficients = layout.unpack(point.vector)
    penalties = priors.penalties(layout.groups(len(validity)))
    root = whitener(loaded(point.gram, penalties))
    leverages = np.empty(len(sample))
    for rows in blocks(len(sample)):
        columns = whitened(root, layout.jacobian(point.vector, sample, rows))
        leverages[rows] = np.einsum("pn,pn->n", columns, columns)
    owners = layout.owners(len(validity))
    effective = np.bincount(owners, _determined(root, penalties)).astype(float)
    effective[0] = max(effective[0], 1.0)  # the first model also carries the target's mean
    held_out = left_out(point.residuals, leverages)
    ridge = np.diag(penalties[owners == owners[-1]][: layout.regressors])
    return JointFit(
        validity, coefficients, effective, point.residuals, held_out, ridge, priors, root
    )
