"""Where a new local model goes, and which rows it takes (section 3.2 of the paper)."""

from collections.abc import Iterator

import numpy as np

from fuzzyglobal.arrays import Floats, Ints
from fuzzyglobal.networks.local_models import whitener
from fuzzyglobal.networks.sample import Sample
from fuzzyglobal.networks.statistics import t_factor

SPARE_ROWS = 5  # in the first set beyond the number of regressors, to estimate the noise from
_PACE = 10  # each step adds a row and a tenth of the set, so growth takes linear time
_ROUNDING = 1e-14  # variance of errors that are no sign of a bad fit
_ROUNDNESS = 0.05  # share of the mean variance added to each axis, for flat sets of rows
_EDGE_VALIDITY = 0.9


def placements(
    sample: Sample, residuals: Floats, confidence: float, count: int
) -> Iterator[Floats]:
    """Yield the inputs of the rows grown around the worst point, then around others apart."""
    sizes = sample.weights * residuals**2
    apart = max(len(sample.regressors), len(sample) // (2 * count))
    for _ in range(count):
        worst = int(sizes.argmax())
        if sizes[worst] == 0:
            return
        rows = grow(sample, worst, confidence)
        sizes[rows[:apart]] = 0
        yield sample.inputs[rows]


def grow(sample: Sample, start: int, confidence: float) -> Ints:
    """Return the rows nearest to ``start`` that one local model explains, nearest first.

    Rows are added by recursive least squares, in information form, for as long as the share
    ``confidence`` of them lies within the model's prediction interval of that level.
    """
    distances = ((sample.inputs - sample.inputs[start]) ** 2).sum(axis=1)
    order = np.argsort(distances, kind="stable")
    roots = np.sqrt(sample.weights[order])
    regressors, target = sample.regressors.T[order] * roots[:, None], sample.target[order] * roots
    gram, moments = sample.ridge.copy(), np.zeros(len(sample.ridge))
    accepted, size = 0, _first_size(sample.inputs[order], len(gram))
    while accepted < len(order):
        added = regressors[accepted:size]
        gram += added.T @ added
        moments += target[accepted:size] @ added
        root = whitener(gram.copy())
        errors = target[:size] - regressors[:size] @ (root.T @ (root @ moments))
        freedom = max(size - len(gram) + np.vdot(root @ sample.ridge, root), 1.0)
        if _outside(errors, regressors[:size], root, freedom, confidence) > (1 - confidence) * size:
            return order[: accepted or size]
        accepted, size = size, min(size + 1 + size // _PACE, len(order))
    return order


def _first_size(inputs: Floats, regressors: int) -> int:
    """Count the rows that hold as many distinct points as there are regressors, and some spare."""
    points = 1 + np.cumsum((inputs[1:] != inputs[:-1]).any(axis=1))
    size = max(int(np.searchsorted(points, regressors)) + 2, regressors + SPARE_ROWS)
    return min(size, len(inputs))


def _outside(
    errors: Floats, regressors: Floats, root: Floats, freedom: float, confidence: float
) -> int:
    """Count the rows outside the prediction interval of equation (13)."""
    squares = errors**2
    limit = t_factor(freedom, confidence) ** 2 * (squares.sum() / freedom + _ROUNDING)
    doubtful = squares > limit
    leverages = ((regressors[doubtful] @ root.T) ** 2).sum(axis=1)
    return int(np.count_nonzero(squares[doubtful] > limit * (1 + leverages)))


def shape_of(points: Floats, blur: Floats | float = 0.0) -> Floats:
    """Return an upper triangular L for which LᵀL is the inverse covariance of the points.

    ``blur`` is added to the variance of each input.
    """
    centered = points - points.mean(axis=0)
    covariance = centered.T @ centered / len(points)
    floor = _ROUNDNESS * np.trace(covariance) / max(len(covariance), 1) + 1e-12
    precision = np.linalg.inv(covariance + (floor + blur) * np.eye(len(covariance)))
    return np.linalg.cholesky(precision).T


def enclosing(points: Floats, shape: Floats, exponent: float = 1.0) -> Floats:
    """Return the map [L b] about the points' mean whose largest |L u + b|² is ``exponent``."""
    center = points.mean(axis=0)
    farthest = (((points - center) @ shape.T) ** 2).sum(axis=1).max()
    axes = shape * np.sqrt(exponent / max(farthest, 1e-12))
    return np.column_stack([axes, -axes @ center])


def ellipsoid_of(points: Floats, sample: Sample, kappa: float) -> Floats:
    """Equations (6) and (7): the bell about the points' mean that is 0.9 at the farthest one.

    Each point stands for the gap to the next value, so that models on levels reach one another.
    """
    shape = shape_of(points, sample.gaps**2 / 12)
    return enclosing(points, shape, (-np.log(_EDGE_VALIDITY)) ** (1 / kappa))
