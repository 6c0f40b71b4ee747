"""Find gross outliers, which would draw a local model to themselves or flatten the scaling."""

import numpy as np

from fuzzyglobal.arrays import Bools, Floats
from fuzzyglobal.networks.sample import RIDGE, regressors_of
from fuzzyglobal.networks.scaling import Scaling

_FEWEST_ROWS = 20
_MOST_SUSPECTS = 200
_SUSPECT_SHARE = 0.03
_NEIGHBOURS = 12
_INPUT_GAP = 10.0  # lengths of the range of all other rows
_LOCAL_FACTOR = 6.0  # times the spread among the neighbours
_GLOBAL_FACTOR = 6.0  # median absolute deviations, or four standard deviations of normal noise
_ROUNDING = 1e-4  # of the target's standard deviation


def gross_outliers(X: Floats, y: Floats, degree: int) -> Bools:
    """Mark rows with an input far from all others, or a target that no neighbour bears out."""
    marked = np.zeros(len(y), dtype=bool)
    if len(y) < _FEWEST_ROWS:
        return marked
    marked |= _remote(X)
    for trend in (0, degree):  # a huge outlier must go first, since it bends the trend
        kept = np.flatnonzero(~marked)
        if len(kept) < _FEWEST_ROWS or np.ptp(y[kept]) == 0:
            break
        inputs = Scaling.of(X[kept], np.ones(len(kept))).standardise(X[kept])
        marked[kept] = _isolated(inputs, _detrended(inputs, y[kept], trend))
    return marked


def _suspects(rows: int) -> int:
    return min(1 + int(_SUSPECT_SHARE * rows), _MOST_SUSPECTS)


def _remote(X: Floats) -> Bools:
    """Mark the few rows, if any, that a wide gap parts from the rest in some input."""
    most = _suspects(len(X) // 3)  # a rare but real level of an input must stay
    ordered = np.sort(X, axis=0)
    marked = np.zeros(len(X), dtype=bool)
    for sign, values in ((1, ordered), (-1, -ordered[::-1])):
        for count in range(1, most + 1):
            edge = values[-count - 1]
            length = edge - values[most]
            parted = (length > 0) & (values[-count] - edge > _INPUT_GAP * length)
            marked |= (sign * X[:, parted] > edge[parted]).any(axis=1)
    return marked


def _detrended(inputs: Floats, y: Floats, degree: int) -> Floats:
    values = (y - np.median(y)) / np.ptp(y)
    values /= values.std()
    if degree == 0:
        return values
    regressors = regressors_of(inputs, degree)
    gram = regressors @ regressors.T + RIDGE * np.eye(len(regressors))
    return values - np.linalg.solve(gram, regressors @ values) @ regressors


def _isolated(inputs: Floats, values: Floats) -> Bools:
    sizes = np.abs(values - np.median(values))
    least = max(_GLOBAL_FACTOR * np.median(sizes), _ROUNDING)
    marked = np.zeros(len(values), dtype=bool)
    for row in np.argsort(-sizes, kind="stable")[: _suspects(len(values))]:
        if sizes[row] <= least:
            break
        distances = ((inputs - inputs[row]) ** 2).sum(axis=1)
        distances[row] = np.inf
        distances[marked] = np.inf
        near = np.argpartition(distances, range(_NEIGHBOURS))[:_NEIGHBOURS]
        level = np.median(values[near])
        deviations = np.abs(values[near] - level)
        # One more outlier among the neighbours hides nothing, but a close one shows a real peak.
        spread = max(np.sort(deviations)[-2], deviations[:2].max())
        marked[row] = abs(values[row] - level) > max(_LOCAL_FACTOR * spread, least)
    return marked
