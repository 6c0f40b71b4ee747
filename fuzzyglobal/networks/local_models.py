"""Local polynomial models by weighted least squares, with their leave-one-out errors."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from scipy.linalg import lapack

from fuzzyglobal.arrays import Floats
from fuzzyglobal.networks.sample import Sample
from fuzzyglobal.networks.validity import Boxes, Ellipsoids

Kind = TypeVar("Kind", Ellipsoids, Boxes)

_LOADING = 1e-12  # share added to a diagonal, so that rounding cannot make it indefinite


@dataclass(frozen=True, eq=False)
class Fit(Generic[Kind]):
    """A network fitted to a sample."""

    validity: Kind
    coefficients: Floats  # (models, regressors)
    effective: Floats  # each model's share of the trace of the smoothing matrix
    residuals: Floats
    held_out: Floats  # each row's residual, had it been left out
    ridge: Floats  # the penalty matrix on one model's coefficients


def loaded(gram: Floats, diagonal: Floats | float) -> Floats:
    """Return a copy of a matrix with something added to its diagonal."""
    copy = gram.copy()
    copy.flat[:: len(copy) + 1] += diagonal
    return copy


def cholesky(gram: Floats) -> Floats:
    """Return the lower Cholesky factor of a penalised Gram matrix, which is overwritten."""
    gram.flat[:: len(gram) + 1] *= 1 + _LOADING * len(gram)
    factor, failure = lapack.dpotrf(gram.T, lower=True, overwrite_a=True)
    if failure:
        raise np.linalg.LinAlgError("A penalised Gram matrix is not positive definite.")
    return factor


def whitener(gram: Floats) -> Floats:
    """Return the lower triangular W for which WᵀW is the inverse of ``gram``."""
    return lapack.dtrtri(cholesky(gram), lower=True, overwrite_c=True)[0]


def weighted_fit(sample: Sample, validity: Floats, pull: float = 0.0) -> tuple[Floats, Floats]:
    """Return one model's coefficients, equation (9), and the whitener of its Gram matrix.

    ``pull`` is the weight of a penalty on their distance from those of the sample's trend.
    """
    weighted = sample.regressors * (validity * sample.weights)
    root = whitener(loaded(weighted @ sample.regressors.T + sample.ridge, pull))
    return root.T @ (root @ (weighted @ sample.target + pull * sample.trend)), root


def fit_locally(validity: Kind, sample: Sample, pull: float = 0.0) -> Fit[Kind]:
    """Fit each model on its own. Leaving a row out divides its error by 1 - leverage."""
    coefficients = np.empty((len(validity), len(sample.regressors)))
    effective = np.empty(len(validity))
    residuals, held_out = np.zeros(len(sample)), np.zeros(len(sample))
    for model, share in enumerate(validity.weights(sample.inputs)):
        coefficients[model], root = weighted_fit(sample, share, pull)
        whitened = root @ sample.regressors
        leverages = share * sample.weights * np.einsum("pn,pn->n", whitened, whitened)
        errors = share * (sample.target - coefficients[model] @ sample.regressors)
        effective[model] = share @ leverages
        residuals += errors
        held_out += left_out(errors, leverages)
    return Fit(validity, coefficients, effective, residuals, held_out, loaded(sample.ridge, pull))


def left_out(errors: Floats, leverages: Floats) -> Floats:
    return errors / np.maximum(1 - leverages, 1e-10)
